"""What allows a write: a one-time code, and that nothing has changed since its preview.

No login is opened here. A code is never stored, only a keyed hash that binds it to one version of
one write and to the chat in which it was shown.
"""

import hmac
import secrets
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions.ledger import Ledger, Note
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.replies import Sender
from hermes_proactive.model.writes import Grants, Proposal, Write, WriteState, WriteVerb, grant_id
from hermes_proactive.rules.actions.reply import message_ids

CODE_LIFE = timedelta(minutes=60)
CODE_REMEMBERED = timedelta(days=1)  # so that a used code does not count as a wrong one
TRIES = 3

# Without those that are easily taken for each other.
_LETTERS = "ACDEFHJKMNPRTUVWXY"
_DIGITS = "23456789"


def issue(store: Store, proposal: Proposal, sender: Sender, now: datetime) -> str:
    """A new code, such as KM4729, which replaces any before it. Inside a transaction."""
    letters = [secrets.choice(_LETTERS) for _ in range(2)]
    digits = [secrets.choice(_DIGITS) for _ in range(4)]
    code = "".join(letters + digits)
    seal = _seal(store, proposal, sender, code)
    store.proposals.put(replace(proposal, seal=seal, expires=now + CODE_LIFE, misses=0))
    Ledger(store).note(proposal, Actor.OWNER, Note.PREVIEWED, now)
    return code


def redeem(store: Store, sender: Sender, typed: str, now: datetime) -> Proposal | None:
    """The proposal that a code is or was for. Inside a transaction.

    A wrong code counts against every live one.
    """
    code = "".join(character for character in typed if character.isalnum()).upper()
    recent = store.proposals.changed_after(now - CODE_REMEMBERED, WriteState.PROPOSED)
    with_code = [proposal for proposal in recent if proposal.seal]
    for proposal in with_code:
        if hmac.compare_digest(proposal.seal, _seal(store, proposal, sender, code)):
            return proposal

    for proposal in with_code:
        if is_live(proposal, now):
            store.proposals.put(replace(proposal, misses=proposal.misses + 1))
            Ledger(store).note(proposal, Actor.OWNER, Note.WRONG_CODE, now)
    return None


def _seal(store: Store, proposal: Proposal, sender: Sender, code: str) -> str:
    bound = (
        proposal.id,
        proposal.version,
        Ledger(store).digest(proposal.write),
        sender.platform,
        sender.user_id,
        sender.chat_id,
        code,
    )
    return store.blind("approval", repr(bound))


def is_live(proposal: Proposal, now: datetime) -> bool:
    """Whether its code can still approve it. A clock that was set back gains no time."""
    if proposal.state != WriteState.PROPOSED or proposal.expires is None:
        return False
    issued = proposal.expires - CODE_LIFE
    return proposal.misses < TRIES and issued <= now <= proposal.expires


def is_current(store: Store, grants: Grants, proposal: Proposal, now: datetime) -> bool:
    """Whether the grant, and the thread or event as last read, are those of the preview."""
    write = proposal.write
    item = store.items.get(proposal.item)
    if item is None or grant_id(grants, write.source) != proposal.grant:
        return False
    if write.event:
        return _event_is_current(store, write, write.event, now)
    return _thread_is_current(store, write, item)


def _thread_is_current(store: Store, write: Write, item: Item) -> bool:
    thread = store.letters.in_thread(item.thread or 0)
    sources: set[str] = set()
    for stored in thread:
        sources.update(copy.source for copy in stored.copies)
    return write.source in sources and set(message_ids(thread)) == set(write.thread)


def _event_is_current(store: Store, write: Write, event: Event, now: datetime) -> bool:
    sets_time = write.verb in (WriteVerb.BOOK, WriteVerb.MOVE)
    if sets_time and write.start and write.start <= now:
        return False
    copies = store.events.copies(event.uid, event.occurrence)
    if write.verb == WriteVerb.BOOK:
        return not copies
    return any(copy.event == event for copy in copies)
