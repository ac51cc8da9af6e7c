"""Keep the items in line with the claims: a question for each open one, an occasion or reminder for each fact."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.learning.weighing import weigh
from hermes_proactive.app.world.calendar import events_after
from hermes_proactive.app.world.items import record_found
from hermes_proactive.model.details import EventDetails, Reminder
from hermes_proactive.model.due import Due
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Birthday, Claim, MeetingTime, MonthDay
from hermes_proactive.rules.learning import dates
from hermes_proactive.rules.learning.claims import FAINT, as_item, facts, strength
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.rules.situations.calendar import calendar_items
from hermes_proactive.rules.situations.events import attends


def reconsider(study: Study) -> None:
    store, now, claims = study.store, study.now, study.claims.all()
    slots = events_after(store, now - 7 * DAY)
    occasions = [
        item
        for item in calendar_items(slots, (), study.schedule, now - 7 * DAY)
        if item.kind == "occasion"
    ]
    events = [slot.event for slot in slots if attends(slot.event) and slot.event.start > now]
    ahead = [claim for claim in claims if isinstance(claim, MeetingTime) and claim.confirmed > now]
    found = [
        *dates.birthdays(claims, study.circles, occasions, now),
        *dates.meetings(
            [(claim, _evidence(study, claim)) for claim in ahead], study.namesakes, events
        ),
        *weigh(study, claims),
    ]
    wanted = {claim.key for claim in found if _offer(study, claim)}
    for fact in facts(claims, study.circles):
        if effect := _effect(study, fact, occasions):
            wanted.add(effect.key)
            if record_found(store, effect, now, "dream"):
                study.changes.append(
                    f"Raise for {fact.person.email}, as you kept it: {effect.title}"
                )
    for item in store.items.open("memory", "occasion", "reminder"):
        if (item.kind == "memory" or item.key.startswith("learned:")) and item.key not in wanted:
            store.items.save(item.closed("expired", "dream", now), "dream", "expired", now)
            study.changes.append(f"Close item {item.number}: out of date")


def _evidence(study: Study, claim: Claim) -> dates.Evidence:
    """From its mail, while that is held. A stranger is not quoted."""
    kept = study.store.letters.get(claim.about[0]) if claim.sources else None
    if kept is None:
        return dates.Evidence()
    letter, person = kept.letter, study.people.get(claim.person.email)
    quote = (
        letter.meeting.quote
        if letter.meeting and isinstance(claim, MeetingTime)
        else letter.birthday_wish
    )
    by_owner = letter.envelope.sender.email != claim.person.email
    return dates.Evidence(
        letter.envelope.subject, quote if person and person.known else "", by_owner
    )


def _offer(study: Study, claim: Claim) -> bool:
    """Whether it is on offer, which it stays until it has had its one turn in a digest."""
    stored, item = study.claims.get(claim.key), study.store.items.by_key(claim.key)
    if stored and stored.state != "open":
        return False
    if item and item.state == "expired" and study.store.outbox.was_said(item.id):
        claim = replace(claim, state="unanswered")
    if claim != stored:
        study.save(claim)
    if claim.state != "open" or strength(claim, study.now) < FAINT:
        return False
    offer, evidence = as_item(claim, study.schedule), _evidence(study, claim)
    end = offer.expires_at or (item.expires_at if item and item.is_open else study.now + 14 * DAY)
    offer = replace(
        offer,
        subject=evidence.subject,
        quote=evidence.quote,
        by_owner=evidence.by_owner,
    )
    if record_found(study.store, replace(offer, expires_at=end), study.now, "dream"):
        study.changes.append(f"Ask about {claim.person.email}: {study.say(claim)}")
    return True


def _effect(study: Study, fact: Claim, occasions: Sequence[Item]) -> Item | None:
    timing = study.settings.timing
    item = Item(
        key=f"learned:{fact.key}",
        kind="reminder",
        opened_at=study.now,
        person=fact.person,
        about=fact.about,
    )
    if isinstance(fact, MeetingTime) and fact.confirmed > study.now:
        start = fact.confirmed - minutes(timing.prep_minutes)
        return replace(
            item, about=(*fact.about, fact.uid), reminder=Reminder(text=study.say(fact), at=start)
        )
    if isinstance(fact, Birthday):
        day = dates.next_birthday(fact.day, study.today)
        wished = day == study.schedule.day(fact.seen_at)
        in_calendar = MonthDay.of(day) in dates.calendar_days(fact.person, occasions)
        if (day - study.today).days <= timing.occasion_days and not (wished or in_calendar):
            title, end = study.say(fact, "title"), study.schedule.at(day + DAY)
            return replace(
                item,
                key=f"{item.key}:{day}",
                kind="occasion",
                event=EventDetails(title=title),
                due=Due(day),
                expires_at=end,
            )
    return None
