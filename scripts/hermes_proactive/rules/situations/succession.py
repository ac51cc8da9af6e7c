"""Which of the events that appear in a calendar are those that have just vanished from it.

Some feeds make up new UIDs at every fetch, and a series that gets a new time gets new occurrences.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.rules.schedule import DAY

FARTHEST_SUCCESSOR = 4 * DAY


def successor(vanished: Event, same_series: Iterable[Event]) -> Event | None:
    """The nearest of some events that may have taken the place of a vanished one."""

    def distance(event: Event) -> timedelta:
        return abs(event.start - vanished.start)

    near = [event for event in same_series if distance(event) < FARTHEST_SUCCESSOR]
    return min(near, key=distance, default=None)


def former_uids(vanished: Sequence[Event], appeared: Sequence[Event]) -> dict[str, str]:
    """For each new UID of an event that is already known, the UID that it is known by.

    Such an event has its title, organiser and answer as before. So has it its time, unless it is
    the nearest one left, and so has been moved.
    """
    known = {event.uid for event in vanished}
    lasting = known.intersection(event.uid for event in appeared)
    unclaimed: dict[Hashable, dict[Hashable, Event]] = defaultdict(dict)
    for event in appeared:
        if event.uid not in known:
            unclaimed[_what(event)][_when(event)] = event

    former = {}
    moved = []
    for old in vanished:
        if old.uid in lasting:
            continue
        if same := unclaimed[_what(old)].pop(_when(old), None):
            former[same.uid] = old.uid
        else:
            moved.append(old)
    for old in moved:
        if nearest := successor(old, unclaimed[_what(old)].values()):
            del unclaimed[_what(old)][_when(nearest)]
            former.setdefault(nearest.uid, old.uid)
    return former


def _what(event: Event) -> Hashable:
    organizer = event.organizer and event.organizer.email
    return event.plain_title, organizer, event.response


def _when(event: Event) -> Hashable:
    return event.start.timestamp(), event.end.timestamp()
