"""Writes on their way out. They share the outbox's table with messages, in lanes of their own."""

from datetime import datetime

from hermes_proactive.adapters.store.database import Database, Param, placeholders
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.writes import Proposal, WriteState

IS_PROPOSAL = "lane = 'write'"


class Proposals:
    """Every version of every proposed write to mail or a calendar. Lists are oldest first."""

    def __init__(self, database: Database) -> None:
        self._table = Table(database, "outbox", Proposal)

    def next_id(self) -> int:
        """The id for a new proposal. Only inside a transaction."""
        return self._table.next_id()

    def put(self, proposal: Proposal) -> None:
        self._table.put(proposal.id, proposal, lane="write", state=proposal.state, at=proposal.at)

    def get(self, proposal_id: int) -> Proposal | None:
        return self._table.first(f"{IS_PROPOSAL} AND id = ?", proposal_id)

    def all(self) -> list[Proposal]:
        return self._select("1")

    def in_state(self, *states: WriteState) -> list[Proposal]:
        return self._select(f"state IN ({placeholders(len(states))})", *states)

    def changed_after(self, since: datetime, *or_in_state: WriteState) -> list[Proposal]:
        """Those whose state changed after `since`, and those in one of the given states."""
        among = placeholders(len(or_in_state))
        return self._select(f"at > ? OR state IN ({among})", since, *or_in_state)

    def _select(self, where: str, *params: Param) -> list[Proposal]:
        return self._table.select(f"{IS_PROPOSAL} AND ({where}) ORDER BY id", *params)


class MemoryWrites:
    """Tries at writing to Hermes's memory. Each holds a keyed hash of the text, never the text."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._table = Table(database, "outbox", str)

    def last_after(self, since: datetime) -> str | None:
        """The hash of the last try, if that was made after `since`."""
        return self._table.first("lane = 'memory' AND at > ? ORDER BY id DESC", since)

    def begin(self, text_hash: str, now: datetime) -> int:
        """Record a try whose outcome is not known yet, and return its id."""
        with self._db.transaction():
            row = self._table.next_id()
            self._table.put(row, text_hash, lane="memory", state=WriteState.UNKNOWN, at=now)
        return row

    def finish(self, row: int, *, taken: bool) -> None:
        """Record whether Hermes took the text."""
        state = WriteState.SENT if taken else WriteState.NOT_SENT
        self._db.execute("UPDATE outbox SET state = ? WHERE id = ?", state, row)
