"""Keep the record of what was said, and hold a restored store to it.

So a restore repeats no message, and takes none as said that was not.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.said_folder import SaidFolder
from hermes_proactive.adapters.store import Store
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Timing
from hermes_proactive.model.outbox import Message, Outcome, Posting
from hermes_proactive.model.said import SaidBeforeRestore, SaidItem, SaidMessage
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.mentions import mentions_left

GONE_OUT = (Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN)

# These name their occasions by when they were found or by an item's id, which a restore changes.
_NAMED_ANEW = (Timing.ON_CHANGE, Timing.BEFORE_MEETING, Timing.AS_NOTICE)
_FOUND_AGAIN_WITHIN = minutes(60)  # of the restore; one that begins later is news


def note(home: Home, store: Store, posting: Posting, state: Outcome) -> None:
    """Record a message before it is handed to the channel, and again with how that went."""
    folder = SaidFolder(home)
    if state not in GONE_OUT:
        folder.delete(posting)
        return
    if state == Outcome.CLAIMED:
        state = Outcome.UNKNOWN

    items = []
    for entry in posting.message.entries:
        item = store.items.get(entry.item)
        if item:
            occasions = tuple(beat.partition("/")[2] for beat in entry.beats)
            items.append(SaidItem(_name(store, item), _origin(store, item), occasions))
    message = posting.message
    said = SaidMessage(posting.at, message.lane, message.counted, state, tuple(items))
    folder.put(posting, said)


def learn_from_record(home: Home, store: Store, taken: datetime, now: datetime) -> None:
    """Tell a restored store of the messages that it lacks, or had not yet seen the end of."""
    outbox = store.outbox
    since = taken - DAY
    recorded = [said for said in SaidFolder(home).all() if since <= said.at <= now]
    for posting in outbox.in_state(Outcome.CLAIMED):
        if any(said.at == posting.at for said in recorded):
            outbox.advance(replace(posting, reason="restored"), Outcome.WITHDRAWN)

    known = [(each.at, each.message.lane) for each in outbox.since(since, *GONE_OUT)]
    for said in recorded:
        if (said.at, said.lane) in known:
            known.remove((said.at, said.lane))
            continue
        # An empty message stands in for it in the day's budget, and as the day's digest.
        stand_in = outbox.add(Message(said.lane, (), counted=said.counted), said.state, said.at)
        store.said_before_restore.put(str(stand_in.id), SaidBeforeRestore(said, now), now)


def mark_as_said(store: Store, items: Sequence[Item], schedule: Schedule, now: datetime) -> None:
    """After a restore, use up the occasions that were said, as their items are found again."""
    records = store.said_before_restore.all()
    if not records:
        return
    names = {_name(store, item): item for item in items}
    for name, item in names.items():
        origin = _origin(store, item)
        for record in records:
            for said in record.message.items:
                is_reworded = said.origin == origin and said.name not in names
                if said.name == name or is_reworded:
                    for occasion in _occasions(store, item, said, record, schedule, now):
                        message = record.message
                        store.outbox.mark_said(item.id, occasion, message.state, message.at)


def _occasions(
    store: Store,
    item: Item,
    said: SaidItem,
    record: SaidBeforeRestore,
    schedule: Schedule,
    now: datetime,
) -> Collection[str]:
    """What the occasions that were said of an item are called now."""
    if item.thread and record.message.at < item.opened_at:
        return ()  # later mail has raised it anew
    occasions = [f"{item.episode}/{occasion}" for occasion in said.occasions]
    if item.kind.traits.timing in _NAMED_ANEW:
        began = item.found_at or item.opened_at
        if item.notice and item.notice.since:
            began = item.notice.since
        if began <= record.restored_at + _FOUND_AGAIN_WITHIN:
            left = mentions_left(item, store.person_of(item), (), schedule, now)
            occasions.extend(mention.name for mention in left if mention.ready <= now)
    return occasions


def _name(store: Store, item: Item) -> str:
    """A meeting at another time is another thing to say."""
    start = None
    if item.event and item.event.start:
        start = item.event.start.timestamp()
    return store.blind("said", f"{item.key}\0{start}")


def _origin(store: Store, item: Item) -> str:
    if item.thread:
        return store.blind("said", f"{item.kind}\0{item.about[:1]}")
    if item.notice:
        return store.blind("said", f"{item.notice.phrase}\0{sorted(item.notice.facts.items())}")
    return _name(store, item)
