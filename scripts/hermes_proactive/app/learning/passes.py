"""A pass commits whole, with its ledger entry, so one that is cut short is simply due again."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

from hermes_proactive.app.learning import offers, week
from hermes_proactive.app.learning.projection import project
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.learning import MeetingTime, Pass, PassName, Progress
from hermes_proactive.rules.learning import dates, people
from hermes_proactive.rules.schedule import DAY


def _monday(day: date) -> date:
    return day - DAY * day.weekday()


def _name(done: Progress | None, today: date) -> PassName:
    if done is None or _monday(done.day) != _monday(today):
        return "weekly"
    return "micro" if done.day == today else "night"


def _read_mail(study: Study, name: PassName, done: Progress | None) -> None:
    owner, since = (
        study.runtime.owner,
        None if name == "micro" else study.now - 90 * DAY,
    )
    letters = study.store.letters.added_after(done.last_letter if done else 0, since)
    for kept in letters:
        about, sources = (
            (kept.letter.envelope.message_id,),
            tuple(sorted({copy.source for copy in kept.copies})),
        )
        for claim in dates.claims_in(kept.letter, owner, study.schedule):
            if not study.claims.get(claim.key):
                known = study.people.get(claim.person.email)
                person = known.address if known and known.known else claim.person
                study.save(replace(claim, person=person, about=about, sources=sources))
    if name != "micro":
        study.habits.clear()
        if study.now - study.started >= DAY * study.settings.dream.settling_days:
            for habit in people.find_habits(
                (kept.letter for kept in letters), study.circles, owner, study.schedule
            ):
                study.habits.put(f"{habit.side}:{habit.person.email}", habit)


def _tidy(study: Study) -> None:
    connected = {health.key for health in study.store.health.all()}
    for claim in study.claims.all():
        past = isinstance(claim, MeetingTime) and claim.confirmed < study.now - DAY
        if past or (claim.sources and connected.isdisjoint(claim.sources) and not claim.decided_at):
            study.claims.delete(claim.key)


def run_pass(runtime: Runtime, *, dry_run: bool = False) -> Pass | None:
    """Run what is due, if anything is. One pass makes up for any number missed."""
    store, now = runtime.store, runtime.clock()
    progress, ledger = store.dream_progress, store.dream_log
    done, reached = progress.get(), store.progress(runtime.schedule.day(now))
    if reached == done:
        return None
    with runtime.changing(), store.savepoint(keep=not dry_run):
        study, name = Study(runtime), _name(done, reached.day)
        _read_mail(study, name, done)
        _tidy(study)
        offers.reconsider(study)
        if name == "weekly" or store.items.open("week"):
            week.look_back(study, _monday(study.today))
        entry = Pass(now.astimezone(runtime.settings.zone), name, tuple(study.changes))
        if name != "micro" or entry.changes:
            ledger.put(f"{now} {reached}", entry, now)
        progress.put("", reached)
    return entry


def micro(runtime: Runtime) -> None:
    """After a sync. It catches up the night too, so that the first digest after a sleep has its items."""
    if runtime.settings.dream.project:
        run_due(runtime)
    else:
        run_pass(runtime)


def run_due(runtime: Runtime) -> None:
    run_pass(runtime)
    with suppress(Problem):  # `memory` reports it
        project(runtime, patient=True)
