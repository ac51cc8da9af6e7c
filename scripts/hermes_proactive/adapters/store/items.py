"""Items, their numbers, their revisions and the gate's decisions about them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store.database import Database, Param, Table, moment
from hermes_proactive.model.decisions import Decision
from hermes_proactive.model.items import Actor, Item, Revision
from hermes_proactive.model.kinds import UNNUMBERED_KINDS
from hermes_proactive.model.values import frozen

NUMBER_RESERVED = timedelta(days=30)


class Items:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.table = Table(database, "items", Item)
        self.revision_table = Table(database, "revisions", Revision)

    def get(self, item_id: int) -> Item | None:
        return self.table.get(item_id)

    def by_key(self, key: str) -> Item | None:
        return self.table.first("key = ?", self._db.blind("item", key))

    def by_number(self, number: int) -> Item | None:
        return self.table.first("number = ?", number) if 0 < number < 2**31 else None

    def in_thread(self, thread: int) -> list[Item]:
        return self.table.select("thread = ?", thread)

    def open(self, *kinds: str) -> list[Item]:
        among = f" AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        return self.table.select(f"closed_at IS NULL{among} ORDER BY id", *kinds)

    def closed_since(self, since: datetime) -> list[Item]:
        return self.table.select("closed_at >= ? ORDER BY closed_at", since)

    def all(self) -> list[Item]:
        return self.table.select("1")

    def of_kind(self, kind: str) -> list[Item]:
        return self.table.select("kind = ?", kind)

    def numbered(self) -> list[Item]:
        return self.table.select("number > 0")

    def delete(self, item_id: int) -> None:
        self.table.delete("id = ?", item_id)

    def revisions_after(self, since: datetime) -> list[Revision]:
        return self.revision_table.select("at > ? ORDER BY id", since)

    def last_revision_by_hand(self) -> int:
        sql = "SELECT max(id) FROM revisions WHERE actor IN ('owner', 'agent')"
        return self._db.value(sql) or 0

    def revisions(self, item_id: int) -> list[Revision]:
        return self.revision_table.select("item = ? ORDER BY id", item_id)

    def save(self, item: Item, actor: Actor, cause: str, now: datetime) -> Item:
        """Store a new or changed item, with a revision. An open one gets a number if it has none."""
        with self._db.transaction():
            if not item.id:
                item = replace(item, id=self.table.next_id(), found_at=item.found_at or now)
            number = self._db.value("SELECT number FROM items WHERE id = ?", item.id)
            if number is None and item.is_open and item.kind not in UNNUMBERED_KINDS:
                number = self._free_number(now)
            item = replace(item, number=number)
            self._put(item)
            revision = Revision(self.revision_table.next_id(), now, actor, cause, item)
            self.revision_table.put(revision.id, revision, item=item.id, at=now, actor=actor)
        return item

    def _put(self, item: Item) -> None:
        self.table.put(
            item.id,
            item,
            key=self._db.blind("item", item.key),
            kind=item.kind,
            number=item.number,
            thread=item.thread,
            closed_at=item.closed_at,
        )

    def _free_number(self, now: datetime) -> int:
        # The plus keeps SQLite on the index of numbers, which stays small.
        lapsed = self.table.select("number > 0 AND +closed_at < ?", now - NUMBER_RESERVED)
        for item in lapsed:
            self._put(replace(item, number=None))
        taken = {
            number for (number,) in self._db.execute("SELECT number FROM items WHERE number > 0")
        }
        return next(number for number in range(1, len(taken) + 2) if number not in taken)


@frozen
class Logged:
    item: int | None  # None for a decision about the day's digest
    at: datetime
    decision: Decision


class Decisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, where: str, *params: Param) -> list[Logged]:
        rows = self._db.execute(
            f"SELECT item, at, reason, until FROM decisions WHERE {where}", *params
        )
        return [
            Logged(item, moment(at), Decision(reason, None if until is None else moment(until)))
            for item, at, reason, until in rows
        ]

    def about(self, item_id: int) -> list[Logged]:
        return self._select("item = ? ORDER BY id", item_id)

    def since(self, since: datetime) -> list[Logged]:
        return self._select("at >= ? ORDER BY id", since)

    def current(self) -> dict[int, Decision]:
        last = "SELECT (SELECT max(id) FROM decisions WHERE item = items.id) FROM items WHERE closed_at IS NULL"
        return {
            logged.item: logged.decision
            for logged in self._select(f"id IN ({last})")
            if logged.item
        }

    def add(self, item_id: int | None, decision: Decision, now: datetime) -> None:
        self._db.execute(
            "INSERT INTO decisions (item, at, reason, until) VALUES (?, ?, ?, ?)",
            item_id,
            now,
            decision.reason,
            decision.until,
        )

    def add_changes(self, decisions: Mapping[int, Decision], now: datetime) -> None:
        before = self.current()
        for item_id, decision in decisions.items():
            if before.get(item_id) != decision:
                self.add(item_id, decision, now)
