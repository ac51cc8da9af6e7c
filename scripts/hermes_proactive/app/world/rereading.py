"""After an update with a better reader, have each mailbox give its recent mail again, in slices.

A source gives whatever it holds that we do not know. So for one pass, its cursor is reset and we
claim not to know the refs of one slice.
"""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.letters import READER_VERSION
from hermes_proactive.model.observations import Health, Rereading
from hermes_proactive.model.sources import Batch
from hermes_proactive.rules.schedule import DAY

REACH = 21 * DAY  # about as long as a loop lives
SLICE = 40  # mails, which any source can give within one sync


def begin_slice(store: Store, health: Health, now: datetime) -> Health:
    """Begin the next slice of a mailbox if there is one, and return its health for the pass."""
    state = store.rereading.get(health.key)
    if state and state.version == READER_VERSION and (state.refs or state.before is None):
        return health
    with store.transaction():
        if state is None or state.version != READER_VERSION:
            state = _begun(health, now)
        refs: dict[str, datetime] = {}
        if state.before is not None:
            refs = store.refs.latest(health.key, now - REACH, state.before, SLICE)
        before = min(refs.values(), default=None)
        store.rereading.put(health.key, replace(state, before=before, refs=tuple(refs)))
        if refs:
            health = replace(health, cursor={})
            store.health.put(health.key, health)
    return health


def _begun(health: Health, now: datetime) -> Rereading:
    if health.tried_at is None:  # it was linked under this reader
        return Rereading(version=READER_VERSION)
    return Rereading(version=READER_VERSION, old_until=health.read_at, before=now)


def known_refs(store: Store, source: str) -> set[str]:
    """What a source is told that we have: everything but the slice that is to be read again."""
    state = store.rereading.get(source)
    if state is None:
        return store.refs.of(source)
    return store.refs.of(source).difference(state.refs)


def note_batch(store: Store, source: str, batch: Batch) -> None:
    """Strike out of the slice what has now been read again."""
    state = store.rereading.get(source)
    if state and state.refs:
        arrived = {arrival.ref for arrival in batch.mails}
        left = tuple(ref for ref in state.refs if ref not in arrived)
        # The last ref stays until the pass ends, so that no new slice resets an unfinished pass.
        store.rereading.put(source, replace(state, refs=left or state.refs[:1]))


def end_slice(store: Store, source: str) -> None:
    """The source was read to the end, so what it did not give again it no longer has."""
    state = store.rereading.get(source)
    if state and state.refs:
        store.rereading.put(source, replace(state, refs=()))
