"""Set every weight and waiting time, and find the claims that they suggest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hermes_proactive.app.learning.study import Study, episodes
from hermes_proactive.model.learning import Claim, Habit, Mute, Priority
from hermes_proactive.model.people import Person
from hermes_proactive.rules.learning import trust
from hermes_proactive.rules.learning.trust import Verdict
from hermes_proactive.rules.schedule import DAY

QUICK_START, PRIORITY_FLOOR = 1.1, 1.3
LONGEST_WAIT = 10  # working days


def weigh(study: Study, claims: Sequence[Claim]) -> Iterator[Claim]:
    judged = (
        trust.judge(item, said, study.now)
        for item, said in episodes(study.store, study.now - 60 * DAY)
    )
    verdicts = sorted(filter(None, judged), key=lambda verdict: verdict.at)
    _weigh_kinds(study, verdicts)
    pardons = {
        e: c.decided_at
        for c in claims
        if isinstance(c, Mute) and c.state == "dropped"
        for e in c.addresses
    }
    priorities = {
        study.circles.of(c.person) for c in claims if isinstance(c, Priority) and c.state == "kept"
    }
    habits = {(habit.side, study.circles.of(habit.person)): habit for habit in study.habits.all()}
    by_circle, by_name = defaultdict(list), defaultdict(list)
    for verdict in verdicts:
        if (sender := verdict.item.person) and verdict.reflects_on_sender(
            pardons.get(sender.email)
        ):
            person, circle = (
                study.people.setdefault(sender.email, Person(sender)),
                study.circles.of(sender),
            )
            by_circle[circle].append(verdict)
            if not (person.muted or circle in priorities or sender.email in pardons):
                by_name[study.namesakes.of(sender)].append(verdict)
    favourites = {}
    for person in study.people.values():
        circle = study.circles.of(person.address)
        mine, theirs = habits.get(("owner", circle)), habits.get(("person", circle))
        quick = mine is not None and mine.days == 1
        weight = _weigh_person(
            study, person, by_circle[circle], theirs, quick=quick, priority=circle in priorities
        )
        unwanted = person.muted or (
            weight < 1 and any(verdict.name == "dropped" for verdict in by_circle[circle])
        )
        if mine and quick and not unwanted:
            favourites[f"matters:{circle[0]}"] = mine
    yield from filter(
        None,
        (trust.to_mute(own, study.circles, study.settings.dream.drops) for own in by_name.values()),
    )
    for key, habit in sorted(favourites.items(), key=lambda pair: (-len(pair[1].answers), pair[0]))[
        :3
    ]:
        yield Priority(
            key=key, person=habit.person, seen_at=habit.last_at, about=habit.answers, confidence=0.7
        )


def _weigh_kinds(study: Study, verdicts: Sequence[Verdict]) -> None:
    shelf, weights = study.store.weights, {}
    before = shelf.get() or {}
    for kind in sorted({verdict.item.kind for verdict in verdicts}):
        own = [verdict for verdict in verdicts if verdict.item.kind == kind]
        weights[kind] = trust.weight(own, study.now, pace=0.5)
        if weights[kind] != before.get(kind, 1):
            study.changes.append(f"{kind} counts {weights[kind]:.0%}: {trust.tally(own)}")
    shelf.put("", weights)


def _weigh_person(
    study: Study,
    before: Person,
    verdicts: Sequence[Verdict],
    theirs: Habit | None,
    *,
    quick: bool,
    priority: bool,
) -> float:
    weight = trust.sender_weight(
        verdicts, study.now, QUICK_START if quick else 1, study.settings.dream.drops
    )
    reasons = [trust.tally(verdicts)]
    if quick:
        reasons.append("you answer quickly")
    if priority:
        weight = max(weight, PRIORITY_FLOOR)
        reasons.append("a priority")
    person = replace(before, weight=weight, usual_days=None, waiting_days=None)
    if theirs:
        person = replace(
            person, usual_days=theirs.days, waiting_days=min(theirs.days + 1, LONGEST_WAIT)
        )
        reasons.append(f"answers in {theirs.days} d")
    if person != before:
        study.store.people.put(person.address.email, person)
        study.changes.append(f"{person.address.email} counts {weight:.0%}: {', '.join(reasons)}")
    return weight
