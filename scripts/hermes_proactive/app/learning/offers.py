"""Keep the items in line with the claims.

An open claim has a `memory` item that asks about it. A kept one may have an occasion or a reminder.
"""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.learning.weighing import weigh
from hermes_proactive.app.messages.gather import event_title
from hermes_proactive.app.world.calendar import events_after
from hermes_proactive.app.world.items import record_found
from hermes_proactive.model.details import EventDetails, Reminder
from hermes_proactive.model.due import Due
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.learning import Birthday, Claim, ClaimState, MeetingTime, MonthDay
from hermes_proactive.rules.learning.birthdays import birthdays_to_ask, calendar_days, next_birthday
from hermes_proactive.rules.learning.claims import FAINT, as_item, facts, strength
from hermes_proactive.rules.learning.evidence import Evidence, evidence_in
from hermes_proactive.rules.learning.meetings import meetings_to_ask
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.rules.situations.calendar import occasion_items
from hermes_proactive.rules.situations.events import attends

OFFERED_FOR = 14 * DAY
CALENDAR_LOOK_BACK = 7 * DAY  # a wish may come a few days after the calendar's birthday
_FROM_A_FACT = "learned:"  # begins the key of an item that a kept claim has raised


def reconsider(study: Study) -> None:
    """Open the items that the claims call for, and close those that they no longer do."""
    claims = study.claims.all()
    occasions, events = _read_calendar(study)
    questions = [
        *birthdays_to_ask(claims, study.circles, occasions, study.now),
        *meetings_to_ask(_meetings_ahead(study, claims), study.namesakes, events),
        *weigh(study, claims),
    ]

    wanted = set()
    for claim in questions:
        if _offer(study, claim):
            wanted.add(claim.key)
    for fact in facts(claims, study.circles):
        item = _item_for_fact(study, fact, occasions)
        if item is None:
            continue
        wanted.add(item.key)
        if record_found(study.store, item, study.now, Actor.DREAM):
            study.changes.append(f"Raise for {fact.person.email}, as you kept it: {item.title}")
    _close_all_but(study, wanted)


def _read_calendar(study: Study) -> tuple[list[Item], list[Event]]:
    """The calendar's occasions, and the events ahead that the owner attends."""
    since = study.now - CALENDAR_LOOK_BACK
    calendar = events_after(study.store, since)
    occasions = occasion_items(calendar, study.schedule, since)
    events = []
    for merged in calendar:
        if attends(merged.event) and merged.event.start > study.now:
            title = event_title(study.voice, study.store, merged.event)
            events.append(replace(merged.event, title=title))
    return occasions, events


def _meetings_ahead(study: Study, claims: Sequence[Claim]) -> list[tuple[MeetingTime, Evidence]]:
    meetings = []
    for claim in claims:
        if isinstance(claim, MeetingTime) and claim.confirmed > study.now:
            meetings.append((claim, _evidence(study, claim)))
    return meetings


def _evidence(study: Study, claim: Claim) -> Evidence:
    """What the claim's mail said, for as long as that mail is held."""
    if not claim.sources:
        return Evidence()
    stored = study.store.letters.get(claim.about[0])
    if stored is None:
        return Evidence()
    return evidence_in(stored.letter, claim, study.people.get(claim.person.email))


def _offer(study: Study, claim: Claim) -> bool:
    """Store a claim and ask about it. Returns whether it is on offer.

    It stays on offer until it has had its one turn in a digest.
    """
    stored = study.claims.get(claim.key)
    if stored and stored.state != ClaimState.OPEN:
        return False
    item = study.store.items.by_key(claim.key)
    if item and item.state == ItemState.EXPIRED and study.store.outbox.was_said(item.id):
        claim = replace(claim, state=ClaimState.UNANSWERED)
    if claim != stored:
        study.save(claim)
    if claim.state != ClaimState.OPEN or strength(claim, study.now) < FAINT:
        return False

    if record_found(study.store, _question(study, claim, item), study.now, Actor.DREAM):
        study.changes.append(f"Ask about {claim.person.email}: {study.say(claim)}")
    return True


def _question(study: Study, claim: Claim, stored: Item | None) -> Item:
    """The claim's `memory` item, with its evidence and an end. Asking again does not extend it."""
    evidence = _evidence(study, claim)
    item = as_item(claim, study.schedule)
    item = replace(item, quote=evidence.quote, by_owner=evidence.by_owner)
    if not item.title:
        item = replace(item, subject=evidence.subject)
    if item.expires_at:
        return item
    if stored and stored.is_open:
        return replace(item, expires_at=stored.expires_at)
    return replace(item, expires_at=study.now + OFFERED_FOR)


def _item_for_fact(study: Study, fact: Claim, occasions: Sequence[Item]) -> Item | None:
    if isinstance(fact, MeetingTime):
        return _meeting_reminder(study, fact)
    if isinstance(fact, Birthday):
        return _birthday_occasion(study, fact, occasions)
    return None


def _meeting_reminder(study: Study, fact: MeetingTime) -> Item | None:
    if fact.confirmed <= study.now:
        return None
    remind_at = fact.confirmed - minutes(study.settings.timing.prep_minutes)
    return Item(
        key=f"{_FROM_A_FACT}{fact.key}",
        kind=Kind.REMINDER,
        opened_at=study.now,
        person=fact.person,
        about=(*fact.about, fact.uid),
        reminder=Reminder(text=study.say(fact), at=remind_at),
    )


def _birthday_occasion(study: Study, fact: Birthday, occasions: Sequence[Item]) -> Item | None:
    """An occasion once the day is near, unless the calendar has it or the wish was just sent."""
    day = next_birthday(fact.day, study.today)
    is_near = (day - study.today).days <= study.settings.timing.occasion_days
    was_wished = day == study.schedule.day(fact.seen_at)
    is_in_calendar = MonthDay.of(day) in calendar_days(fact.person, occasions)
    if not is_near or was_wished or is_in_calendar:
        return None
    return Item(
        key=f"{_FROM_A_FACT}{fact.key}:{day}",
        kind=Kind.OCCASION,
        opened_at=study.now,
        person=fact.person,
        about=fact.about,
        event=EventDetails(title=study.say(fact, "title")),
        due=Due(day),
        expires_at=study.schedule.at(day + DAY),
    )


def _close_all_but(study: Study, wanted_keys: set[str]) -> None:
    """Close the other items that learning has opened."""
    for item in study.store.items.open(Kind.MEMORY, Kind.OCCASION, Kind.REMINDER):
        is_from_learning = item.kind == Kind.MEMORY or item.key.startswith(_FROM_A_FACT)
        if is_from_learning and item.key not in wanted_keys:
            expired = item.closed(ItemState.EXPIRED, Actor.DREAM, study.now)
            study.store.items.save(expired, Actor.DREAM, "expired", study.now)
            study.changes.append(f"Close item {item.number}: out of date")
