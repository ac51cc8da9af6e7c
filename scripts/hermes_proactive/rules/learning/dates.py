"""Birthdays and meeting times from mail, held against the calendar. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Birthday, Claim, MeetingTime, MonthDay
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.learning.claims import facts
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.reading.people import named
from hermes_proactive.rules.schedule import DAY, Schedule

_VAGUE = r"['’]s\b|\b(?:with|the|and|call|meeting|avec|birthday|b-?day|anniversaire)\b|님|생[일신]|的?生日"
_PASSED_ON = re.compile(r"(?i)\b(?:wish|tell) (?:your|him|her|them)\b")


class Evidence(NamedTuple):
    subject: str = ""
    quote: str = ""
    by_owner: bool = False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}|[가-힣一-鿿]{2}", re.sub(_VAGUE, " ", text.casefold())))


def claims_in(letter: Letter, owner: Owner, schedule: Schedule) -> Iterator[Claim]:
    """Anyone's mail can confirm a meeting; only the owner's can show a birthday."""
    mail, mine = letter.envelope, letter.envelope.sender.email in owner.addresses
    others = [
        person
        for person in (mail.to if mine else [mail.sender])
        if person.email not in owner.addresses
    ]
    if letter.meeting and others:
        key = f"meeting:{mail.message_id}"
        yield MeetingTime(
            key=key, person=others[0], seen_at=mail.sent_at, confirmed=letter.meeting.at
        )
    if mine and letter.birthday_wish and not _PASSED_ON.search(letter.birthday_wish):
        meant = named(tuple(re.findall(r"\w+", letter.birthday_wish.casefold())), others) or others
        if len(meant) == 1:
            yield _birthday(meant[0], MonthDay.of(schedule.day(mail.sent_at)), mail.sent_at, 0.8)


def _birthday(person: Address, day: MonthDay, seen_at: datetime, confidence: float) -> Birthday:
    key = f"birthday:{person.email}:{day}"
    return Birthday(key=key, person=person, day=day, seen_at=seen_at, confidence=confidence)


def calendar_days(person: Address, occasions: Sequence[Item]) -> list[MonthDay]:
    """The calendar's birthdays that bear this person's name and no other."""
    name = (person.name or person.email).casefold()
    words = _words(name)
    if not name.isascii():
        words |= _words(name[1:])  # a Korean or Chinese given name
    return [
        MonthDay.of(item.due.day)
        for item in occasions
        if item.due and set() < _words(item.title) <= words
    ]


def _is_decided(wish: Birthday, theirs: Sequence[Birthday]) -> bool:
    """A date was kept after this wish, or the wish only follows up one that was dropped."""
    return any(
        (other.state == "kept" and other.decided_at and wish.seen_at < other.decided_at)
        or (other.state == "dropped" and other.seen_at <= wish.seen_at <= other.seen_at + 7 * DAY)
        for other in theirs
    )


def birthdays(
    claims: Sequence[Claim], circles: Circles, occasions: Sequence[Item], now: datetime
) -> Iterator[Claim]:
    """Each person's newest date, beside any other that is known."""
    by_person = defaultdict(list)
    for claim in claims:
        if isinstance(claim, Birthday):
            by_person[circles.of(claim.person)].append(claim)
    for theirs in by_person.values():
        known, candidates = calendar_days(theirs[-1].person, occasions), []
        for fact in facts(theirs, circles):
            assert isinstance(fact, Birthday)
            candidates = [
                _birthday(fact.person, day, now, 1)
                for day in known
                if day not in (fact.day, fact.rival)
            ]
            known = [fact.day]
        candidates += [
            wish
            for wish in theirs
            if wish.state == "open" and wish.about and not _is_decided(wish, theirs)
        ]
        if candidates:
            *earlier, newest = candidates
            rivals = known or [other.day for other in earlier if other.day != newest.day]
            if newest.day in known:
                yield replace(newest, state="moot")
            else:
                yield replace(newest, rival=rivals[-1] if rivals else None)


def next_birthday(birthday: MonthDay, today: date) -> date:
    """29 February is the 28th in other years."""
    year = today.year if birthday >= MonthDay.of(today) else today.year + 1
    day = date(year, birthday.month, 1) + DAY * (birthday.day - 1)
    return day if day.month == birthday.month else day - DAY


def _likeness(claim: MeetingTime, mail: Evidence, event: Event, namesakes: Circles) -> int:
    """0 if the mail does not mean this event. The further apart the times, the more must fit."""
    title, hours = _words(event.title), abs(event.start - claim.confirmed).total_seconds() / 3600
    guests = [namesakes.of(person) for person in (*event.guests, event.organizer) if person]
    same_person = namesakes.of(claim.person) in guests or bool(title & _words(claim.person.name))
    same_topic = 2 * len(title & _words(f"{mail.subject} {mail.quote}")) > len(title) and (
        same_person or not guests
    )
    reach = 96 if same_person and same_topic and not event.occurrence else 10 if same_topic else 3
    return same_person + same_topic if hours < reach else 0


def meetings(
    mails: Sequence[tuple[MeetingTime, Evidence]], namesakes: Circles, events: Sequence[Event]
) -> Iterator[Claim]:
    """The last word on an event counts. A mail that once agreed is done with, whatever is moved later."""
    spoken_for = []
    for claim, mail in reversed(mails):
        fits = [
            (event, fit) for event in events if (fit := _likeness(claim, mail, event, namesakes))
        ]
        if fits:
            event, _ = max(fits, key=lambda pair: (pair[0].start == claim.confirmed, pair[1]))
            if event.start == claim.confirmed or event in spoken_for:
                yield replace(claim, state="moot")
            else:
                yield replace(claim, booked=event.start, uid=event.uid, title=event.title)
            spoken_for.append(event)
