"""Which events clash. The time that this takes grows with their number, not with its square."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.rules.situations.events import MergedEvent, attends, involves_others
from hermes_proactive.rules.situations.titles import names_only_busy_time

MOST_CLASHES = 5  # of one event: a pile of events makes a few items, not one for every pair
SHORTEST_BLOCK = timedelta(hours=4)
# What tools that mirror a calendar add before and after each event.
_BUFFERS = tuple(timedelta(minutes=count) for count in (0, 5, 10, 15, 30))


def clashes(events: Sequence[MergedEvent]) -> Iterator[tuple[MergedEvent, MergedEvent]]:
    """Pairs of an event and one that starts while it runs. `events` are in order of their start."""
    # Apart, so that blocks do not crowd out the meetings that clash inside them.
    blocks: list[MergedEvent] = []
    others: list[MergedEvent] = []
    for later in _commitments(events):
        start = later.event.start
        running = _still_running(blocks, start) + _still_running(others, start)
        clashing = [earlier for earlier in running if not _is_nested(earlier.event, later.event)]
        for earlier in clashing[-MOST_CLASHES:]:
            yield earlier, later
        if is_block(later.event):
            blocks.append(later)
        else:
            others.append(later)


def _commitments(events: Sequence[MergedEvent]) -> Iterator[MergedEvent]:
    """The events that the owner attends, each once however many entries stand for it."""
    originals = {(one.event.start, one.event.end) for one in events if not is_blank(one.event)}
    seen = set()
    ends: dict[str, datetime] = {}  # of the latest occurrence of each series
    for merged in events:
        event = merged.event
        if not attends(event) or _is_mirror(event, originals):
            continue
        likeness = (event.start, event.end, event.plain_title)
        overlaps_own_series = event.start < ends.get(event.uid, event.start)
        if likeness in seen or overlaps_own_series:
            continue
        seen.add(likeness)
        ends[event.uid] = event.end
        yield merged


def _still_running(started: list[MergedEvent], moment: datetime) -> list[MergedEvent]:
    """The last few of `started` that run at a moment. Ended ones on the way are taken out."""
    running: list[MergedEvent] = []
    while started and len(running) < MOST_CLASHES:
        last = started.pop()
        if last.event.end > moment:
            running.insert(0, last)
    started.extend(running)
    return running


def is_blank(event: Event) -> bool:
    """Whether the event shows only that the time is taken."""
    return not involves_others(event) and names_only_busy_time(event.title)


def _is_mirror(event: Event, originals: set[tuple[datetime, datetime]]) -> bool:
    """Whether the event is a "Busy" that stands for another calendar's event."""
    if not is_blank(event):
        return False
    return any((event.start + buffer, event.end - buffer) in originals for buffer in _BUFFERS)


def is_block(event: Event) -> bool:
    """Whether the event frames part of a day, as "On site" does."""
    return not involves_others(event) and event.end - event.start >= SHORTEST_BLOCK


def _is_nested(one: Event, other: Event) -> bool:
    return _frames(one, other) or _frames(other, one)


def _frames(block: Event, event: Event) -> bool:
    return is_block(block) and block.start <= event.start and event.end <= block.end
