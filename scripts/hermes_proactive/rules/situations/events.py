"""What an event means for the owner, and one view of an event that several calendars hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from hermes_proactive.model.events import Event, distinct_uid
from hermes_proactive.model.sources import opaque
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.situations.titles import (
    mentions_an_absence,
    names_a_cancellation,
    names_an_absence,
    names_an_occasion,
)

# Where the copies of an event disagree, the answer that stands first here counts.
_RESPONSES = ("declined", "accepted", "tentative", "needsAction")
_WORKING_DAY = timedelta(hours=8)
_HALF_A_DAY = _WORKING_DAY / 2


@frozen
class MergedEvent:
    """One occurrence, however many calendars hold a copy of it."""

    event: Event
    sources: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str]:
        return self.event.uid, self.event.occurrence


def merge_copies(copies: Iterable[tuple[str, Event]]) -> list[MergedEvent]:
    """The occurrences that still take place, by start, from pairs of source and event."""
    groups = defaultdict(list)
    for source, event in copies:
        groups[event.uid, event.occurrence].append((source, event))

    merged = []
    for same_uid in groups.values():
        for group in _tell_apart(same_uid):
            events = [event for _, event in group]
            if any(is_cancelled(event) for event in events):
                continue
            sources = {source for source, _ in group}
            merged.append(MergedEvent(_best_copy(events), tuple(sorted(sources))))
    return sorted(merged, key=lambda one: (one.event.start, one.identity))


def may_be_copies(one: Event, other: Event) -> bool:
    """Whether two events with one UID are the same. One calendar may lag behind a change."""
    if is_cancelled(one) or is_cancelled(other):
        return True
    return one.start == other.start or one.plain_title == other.plain_title


def _tell_apart(same_uid: Sequence[tuple[str, Event]]) -> Iterator[list[tuple[str, Event]]]:
    """The copies of each event, where calendars give one UID to several."""
    first_source, first = same_uid[0]
    groups = defaultdict(list)
    for source, event in same_uid:
        is_same_invitation = source != first_source and _have_one_organizer(first, event)
        if not is_same_invitation and not may_be_copies(first, event):
            digest = opaque(event.plain_title, str(event.start.timestamp()))
            event = replace(event, uid=distinct_uid(event.uid, digest))
        groups[event.uid].append((source, event))
    yield from groups.values()


def _have_one_organizer(one: Event, other: Event) -> bool:
    if one.organizer is None or other.organizer is None:
        return False
    return one.organizer.email == other.organizer.email


def _best_copy(copies: Sequence[Event]) -> Event:
    return min(copies, key=lambda event: _RESPONSES.index(event.response))


def is_cancelled(event: Event) -> bool:
    """Whether the event is off. Outlook's feeds say so only in the title."""
    return event.cancelled or names_a_cancellation(event.title)


def is_out_of_office(event: Event) -> bool:
    """Whether the event says that the owner is away, by its type or by its title.

    An absence is its organiser's. The guests are only being told.
    """
    if event.organizer or event.response == "declined":
        return False
    if event.type == "outOfOffice":
        return True
    if event.guests and not _lasts_all_day(event):
        return False  # a meeting about "Parental leave"
    return names_an_absence(event.title, lasts_all_day=_lasts_all_day(event))


def is_anothers_absence(event: Event) -> bool:
    """Whether the event is an invitation by which somebody says that they are away."""
    if event.organizer is None or not mentions_an_absence(event.title):
        return False
    return event.type == "outOfOffice" or event.end - event.start >= _HALF_A_DAY


def _is_appointment(event: Event) -> bool:
    """Whether the event's type lets it take time. Outlook marks a visit, too, as out of office."""
    if event.type == "outOfOffice" and event.organizer:
        return not _lasts_all_day(event)
    return event.type == "default"


def _lasts_all_day(event: Event) -> bool:
    return event.all_day or event.end - event.start >= _WORKING_DAY


def attends(event: Event) -> bool:
    """Whether the event takes up the owner's time."""
    if event.all_day or event.end <= event.start:
        return False
    if not _is_appointment(event) or is_cancelled(event) or event.free:
        return False
    is_going = event.response in ("accepted", "tentative")
    return is_going and not is_out_of_office(event) and not is_anothers_absence(event)


def is_meeting(event: Event) -> bool:
    """Whether the owner attends the event with other people."""
    return attends(event) and involves_others(event)


def is_occasion(event: Event) -> bool:
    """Whether the event is a birthday or an anniversary."""
    if not event.all_day or event.response == "declined":
        return False
    return event.type == "birthday" or names_an_occasion(event.title)


def involves_others(event: Event) -> bool:
    return bool(event.guests or event.organizer)
