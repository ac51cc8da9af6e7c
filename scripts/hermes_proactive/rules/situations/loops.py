"""Mail's side of the situations: the item that a loop makes, and which stored item it is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Closing, Loop
from hermes_proactive.model.sources import opaque
from hermes_proactive.rules.reading.topics import likeness
from hermes_proactive.rules.schedule import DAY, Schedule


def worth_keeping(letter: Letter) -> bool:
    """Drafts and bulk mail can neither open nor settle anything, but for a deadline."""
    if letter.errands or letter.receipt:
        return True
    return not letter.draft and letter.origin != Origin.BULK


def loop_item(loop: Loop, thread: int, schedule: Schedule) -> Item:
    """The item of an open loop. Its key holds only until it is stored: see `pair_up`."""
    item = Item(
        key=f"{loop.kind}:{opaque(loop.about[0], loop.quote)}",
        kind=loop.kind,
        thread=thread,
        subject=loop.subject,
        about=loop.about,
        person=loop.person,
        quote=loop.quote,
        by_owner=loop.by_owner,
        forged=loop.forged,
        step=loop.step,
        opened_at=loop.opened_at,
        raised_at=loop.raised_at,
        last_at=loop.last_at,
        due=loop.due,
        expires_at=_end_of_its_moment(loop, schedule),
        confidence=loop.confidence,
    )
    if loop.forged:  # its words would be put into the mouth of somebody who never wrote them
        return replace(item, subject="", quote="")
    return item


def _end_of_its_moment(loop: Loop, schedule: Schedule) -> datetime | None:
    if loop.ends is None:
        return None
    return loop.ends.at or schedule.at(loop.ends.day + DAY)


def is_backlog(loop: Loop, first_sync: datetime, schedule: Schedule) -> bool:
    """Whether a loop was already old at the first sync, with no deadline ahead."""
    if has_deadline_after(loop, first_sync, schedule):
        return False
    age = first_sync - loop.last_at
    return age >= DAY * schedule.settings.timing.backlog_days


def has_deadline_after(loop: Loop, moment: datetime, schedule: Schedule) -> bool:
    return loop.due is not None and schedule.deadline(loop.due) > moment


def closings_of(items: Iterable[Item]) -> list[Closing]:
    """The loops that ended in a way that no letter shows: by the owner's word, or by expiry."""
    closings = []
    for item in items:
        if item.closed_at and item.closed_by != Actor.SOURCE and item.about:
            closing = Closing(
                at=item.closed_at, kind=item.kind, opener=item.about[0], quote=item.quote
            )
            closings.append(closing)
    return closings


def pair_up(loops: Sequence[Loop], items: Sequence[Item]) -> dict[int, Item]:
    """The stored item of each loop that has one, by the loop's position.

    A loop's words and its first letter can change, when older mail turns up or a better reader
    reads it again. So it is known by its kind, by sharing the item's first letter, and then by
    being the most alike. Of two items that are equally alike, the earlier in `items` is taken.
    """
    by_opener: dict[tuple[str, str], list[int]] = {}
    for rank, item in enumerate(items):
        by_opener.setdefault((item.kind, item.about[0]), []).append(rank)

    candidates = []
    for position, loop in enumerate(loops):
        for message_id in loop.about:
            for rank in by_opener.get((loop.kind, message_id), ()):
                item = items[rank]
                is_opener = message_id == loop.about[0]
                candidates.append(
                    (-likeness(loop.quote, item.quote), not is_opener, rank, position)
                )

    pairs: dict[int, Item] = {}
    taken = set()
    for *_, rank, position in sorted(candidates):
        if position not in pairs and rank not in taken:
            pairs[position] = items[rank]
            taken.add(rank)
    return pairs


def after_rereading(found: Item, stored: Item) -> Item:
    """What a better reader finds in the same old mail is no news, so it is not raised anew."""
    return replace(found, raised_at=stored.raised_at, backlog=stored.backlog)


def was_closed_with_another(loop: Loop, items: Iterable[Item]) -> bool:
    """Whether an item that is closed stood for this loop too, when an older reader made it."""
    return any(
        not item.is_open and item.kind == loop.kind and loop.about[0] in item.about
        for item in items
    )
