"""The log of the gate's decisions. It holds codes and times only, so it is not encrypted."""

from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache

from hermes_proactive.adapters.store.database import Database, Param, moment
from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.values import frozen

_LATEST_OF_OPEN_ITEMS = """
SELECT item, reason, until FROM decisions WHERE id IN (
    SELECT (SELECT max(id) FROM decisions WHERE item = items.id)
    FROM items WHERE closed_at IS NULL
)"""


@frozen
class Logged:
    """One entry of the log."""

    item: int | None  # None for a decision about the day's digest
    at: datetime
    decision: Decision


class Decisions:
    """Lists are oldest first."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def about(self, item_id: int) -> list[Logged]:
        return self._select("item = ? ORDER BY id", item_id)

    def since(self, since: datetime) -> list[Logged]:
        return self._select("at >= ? ORDER BY id", since)

    def current(self) -> dict[int, Decision]:
        """The latest decision about each open item, by the item's id."""
        rows = self._db.execute(_LATEST_OF_OPEN_ITEMS)
        return {item: _decision(reason, until) for item, reason, until in rows}

    def add(self, item_id: int | None, decision: Decision, now: datetime) -> None:
        sql = "INSERT INTO decisions (item, at, reason, until) VALUES (?, ?, ?, ?)"
        self._db.execute(sql, item_id, now, decision.reason, decision.until)

    def add_changes(self, decisions: Mapping[int, Decision], now: datetime) -> None:
        """Log each decision that differs from the last one about its item."""
        before = self.current()
        for item_id, decision in decisions.items():
            if before.get(item_id) != decision:
                self.add(item_id, decision, now)

    def delete_before(self, limit: datetime) -> None:
        self._db.execute("DELETE FROM decisions WHERE at < ?", limit)

    def delete_after(self, limit: datetime) -> None:
        self._db.execute("DELETE FROM decisions WHERE at > ?", limit)

    def _select(self, where: str, *params: Param) -> list[Logged]:
        sql = f"SELECT item, at, reason, until FROM decisions WHERE {where}"
        entries = []
        for item, at, reason, until in self._db.execute(sql, *params):
            entries.append(Logged(item=item, at=moment(at), decision=_decision(reason, until)))
        return entries


@lru_cache(maxsize=1024)  # many items wait for the same moment
def _decision(reason: str, until: float | None) -> Decision:
    if until is None:
        return Decision(Reason(reason))
    return Decision(Reason(reason), moment(until))
