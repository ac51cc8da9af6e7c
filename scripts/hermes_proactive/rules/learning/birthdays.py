"""Birthdays from the owner's wishes, held against the calendar and against each other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.languages import pattern_for_any
from hermes_proactive.model.learning import Birthday, Claim, ClaimState, MonthDay
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.learning.claims import facts
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.learning.vocabulary import telling_words
from hermes_proactive.rules.reading.dates import find_when
from hermes_proactive.rules.schedule import DAY

FOLLOW_UP = 7 * DAY  # a wish this soon after another is about the same birthday
_LEAP_YEAR = 2028
_LONGEST_TYPED_DAY = 200  # characters

# "1990-" in "1990-03-09".
_LEADING_YEAR = r"\d{4}-"

# Any other year: ", 1990" in "March 9, 1990".
_OTHER_YEAR = rf"[/.,]? ?\d{{4}}(?![\d-]){pattern_for_any('learning', 'year_endings')}?"


def calendar_days(person: Address, occasions: Sequence[Item]) -> list[MonthDay]:
    """The calendar's birthdays that bear this person's name and no other."""
    name = (person.name or person.email).casefold()
    name_words = telling_words(name)
    if not name.isascii():
        name_words |= telling_words(name[1:])  # a given name after a one-letter family name
    days = []
    for occasion in occasions:
        title_words = telling_words(occasion.title)
        if occasion.due and title_words and title_words <= name_words:
            days.append(MonthDay.of(occasion.due.day))
    return days


def birthdays_to_ask(
    claims: Sequence[Claim], circles: Circles, occasions: Sequence[Item], now: datetime
) -> Iterator[Claim]:
    """Each person's newest date, beside any other that is known for them."""
    by_person = defaultdict(list)
    for claim in claims:
        if isinstance(claim, Birthday):
            by_person[circles.of(claim.person)].append(claim)
    for theirs in by_person.values():
        question = _question(theirs, circles, occasions, now)
        if question:
            yield question


def _question(
    theirs: Sequence[Birthday], circles: Circles, occasions: Sequence[Item], now: datetime
) -> Birthday | None:
    """What there is to ask about one person's birthday. It is moot if the day is known."""
    known = calendar_days(theirs[-1].person, occasions)
    candidates = []
    for fact in facts(theirs, circles):  # one at most
        assert isinstance(fact, Birthday)
        for day in known:
            if day not in (fact.day, fact.rival):
                candidates.append(Birthday.of(fact.person, day, seen_at=now, confidence=1))
        known = [fact.day]
    for wish in theirs:
        if wish.state == ClaimState.OPEN and wish.about and not _is_decided(wish, theirs):
            candidates.append(wish)
    if not candidates:
        return None

    newest = candidates.pop()
    if newest.day in known:
        return replace(newest, state=ClaimState.MOOT)
    rivals = known or [other.day for other in candidates if other.day != newest.day]
    if rivals:
        return replace(newest, rival=rivals[-1])
    return replace(newest, rival=None)


def _is_decided(wish: Birthday, theirs: Sequence[Birthday]) -> bool:
    """Whether a date was kept after this wish, or the wish only follows up a dropped one."""
    for other in theirs:
        was_decided_later = other.decided_at is not None and wish.seen_at < other.decided_at
        if other.state == ClaimState.KEPT and was_decided_later:
            return True
        follows_up = other.seen_at <= wish.seen_at <= other.seen_at + FOLLOW_UP
        if other.state == ClaimState.DROPPED and follows_up:
            return True
    return False


def next_birthday(birthday: MonthDay, today: date) -> date:
    """The next day, from today on, on which it falls. 29 February is the 28th in other years."""
    year = today.year
    if birthday < MonthDay.of(today):
        year += 1
    first_of_month = date(year, birthday.month, 1)
    day = first_of_month + DAY * (birthday.day - 1)
    if day.month != birthday.month:
        return day - DAY
    return day


def read_birthday(text: str, now: datetime, owner: Owner) -> MonthDay | None:
    """The day and month that the owner typed, with or without a year of birth.

    The date reader knows only days that lie ahead. So the year is taken off, and if the day is
    not found from today, it is looked for from each quarter of a leap year.
    """
    text = re.sub(_LEADING_YEAR, f"{_LEAP_YEAR}-", text[:_LONGEST_TYPED_DAY])
    text = re.sub(_OTHER_YEAR, " ", text)
    quarters = [datetime(_LEAP_YEAR, month, 1, tzinfo=UTC) for month in (1, 4, 7, 10)]
    for start in (now, *quarters):
        found = find_when(text, start, owner)
        if found and not found.due.at:
            return MonthDay.of(found.due.day)
    return None
