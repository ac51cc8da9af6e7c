"""What an event means for the owner, and one view of an event that several calendars hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hermes_proactive.model.events import Event
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.situations.titles import names_an_absence, names_an_occasion

# Where the copies of an event disagree, the answer that stands first here counts.
_RESPONSES = ("declined", "accepted", "tentative", "needsAction")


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
    for group in groups.values():
        events = [event for _, event in group]
        if any(event.cancelled for event in events):
            continue
        sources = {source for source, _ in group}
        merged.append(MergedEvent(_best_copy(events), tuple(sorted(sources))))
    return sorted(merged, key=lambda one: (one.event.start, one.identity))


def _best_copy(copies: Sequence[Event]) -> Event:
    return min(copies, key=lambda event: _RESPONSES.index(event.response))


def is_out_of_office(event: Event) -> bool:
    """Whether the event says that the owner is away, by its type or by its title."""
    if event.response == "declined":
        return False
    if event.type == "outOfOffice":
        return True
    return not _involves_others(event) and names_an_absence(event.title)


def attends(event: Event) -> bool:
    """Whether the event takes up the owner's time."""
    if event.all_day or event.end <= event.start:
        return False
    if event.type != "default" or event.cancelled or event.free:
        return False
    is_going = event.response in ("accepted", "tentative")
    return is_going and not is_out_of_office(event)


def is_meeting(event: Event) -> bool:
    """Whether the owner attends the event with other people."""
    return attends(event) and _involves_others(event)


def is_occasion(event: Event) -> bool:
    """Whether the event is a birthday or an anniversary."""
    if not event.all_day or event.response == "declined":
        return False
    return event.type == "birthday" or names_an_occasion(event.title)


def _involves_others(event: Event) -> bool:
    return bool(event.guests or event.organizer)
