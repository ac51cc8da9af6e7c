"""What allows a write: a grant, which the settings record, and a code. No token is opened here."""

import hmac
import secrets
from dataclasses import replace
from typing import Protocol, runtime_checkable

from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.proposals import Proposal
from hermes_proactive.model.replies import Sender
from hermes_proactive.model.sources import opaque
from hermes_proactive.rules.schedule import DAY, minutes


@runtime_checkable
class SelfGranted(Protocol):
    """An executor that is passed in with write access of its own."""

    grant: str


def has_write_access(runtime: Runtime) -> bool:
    return any(entry.type == "google" and entry.write_scopes for entry in runtime.settings.sources)


def grant_for(runtime: Runtime, source: str) -> str:
    """Empty without one. It changes at each login."""
    if isinstance(runtime.start_executor, SelfGranted):
        return runtime.start_executor.grant
    for entry in runtime.settings.sources:
        if entry.type == "google":
            places = {"": "gmail.compose"} | {
                one.id: "calendar.events" for one in entry.calendars if not one.shared
            }
            for place, scope in places.items():
                if scope in entry.write_scopes and source == opaque("google", entry.account, place):
                    return entry.grant
    return ""


TRIES = 3


def _seal(runtime: Runtime, proposal: Proposal, sender: Sender, code: str) -> str:
    payload = Ledger(runtime.store).digest(proposal.write)
    bound = (
        proposal.id,
        proposal.version,
        payload,
        sender.platform,
        sender.user_id,
        sender.chat_id,
        code,
    )
    return runtime.store.blind("approval", repr(bound))


def issue(runtime: Runtime, proposal: Proposal, sender: Sender) -> str:
    """A new code, which replaces any before it. Inside a transaction."""
    code = "".join(map(secrets.choice, ["ACDEFHJKMNPRTUVWXY"] * 2 + ["23456789"] * 4))
    ledger, now = Ledger(runtime.store), runtime.clock()
    ledger.put(
        replace(
            proposal,
            seal=_seal(runtime, proposal, sender, code),
            expires=now + minutes(60),
            misses=0,
        )
    )
    ledger.note(proposal, "owner", "previewed", now)
    return code


def redeem(runtime: Runtime, sender: Sender, typed: str) -> Proposal | None:
    """The proposal that a code is or was for. A wrong one counts against every live code. Inside a transaction."""
    ledger, now, code = (
        Ledger(runtime.store),
        runtime.clock(),
        "".join(filter(str.isalnum, typed)).upper(),
    )
    coded = [
        one for one in runtime.store.proposals.changed_after(now - DAY, "proposed") if one.seal
    ]
    for one in coded:
        if hmac.compare_digest(one.seal, _seal(runtime, one, sender, code)):
            return one
    for one in filter(lambda one: is_live(runtime, one), coded):
        ledger.put(replace(one, misses=one.misses + 1))
        ledger.note(one, "owner", "wrong_code", now)
    return None


def is_live(runtime: Runtime, proposal: Proposal) -> bool:
    now, end = runtime.clock(), proposal.expires
    in_time = end is not None and end - minutes(60) <= now <= end
    return proposal.state == "proposed" and proposal.misses < TRIES and in_time


def is_current(runtime: Runtime, proposal: Proposal) -> bool:
    """Whether the grant, and the thread or event as last read, are those that the preview rested on."""
    store, write = runtime.store, proposal.write
    item = store.items.get(proposal.item)
    if item is None or grant_for(runtime, write.source) != proposal.grant:
        return False
    if write.event is None:
        thread = store.letters.in_thread(item.thread or 0)
        there = any(copy.source == write.source for one in thread for copy in one.copies)
        return there and {one.letter.envelope.message_id for one in thread} == set(write.thread)
    if write.verb in ("book", "move") and write.start and write.start <= runtime.clock():
        return False
    copies = store.events.copies(write.event.uid, write.event.occurrence)
    return not copies if write.verb == "book" else any(one.event == write.event for one in copies)
