"""Messages on their way out. A mark for each occasion, unique by primary key, is what makes nothing go twice."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store.database import Database, Table, moment
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Lane, Mark, Message, Outcome, Posting

_MESSAGES = f"lane IN {tuple(map(str, Lane))}"  # writes share the table, in lanes of their own


class Outbox:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.table = Table(database, "outbox", Posting)

    def add(self, message: Message, state: Outcome, now: datetime) -> Posting:
        with self._db.transaction():
            posting = Posting(self.table.next_id(), message, state, now)
            self._put(posting)
            for entry in message.entries:
                for beat in entry.beats:
                    self._db.execute(
                        "INSERT INTO marks VALUES (?, ?, ?, ?, ?)",
                        entry.item,
                        beat,
                        posting.id,
                        state,
                        now,
                    )
        return posting

    def advance(self, posting: Posting, state: Outcome) -> Posting | None:
        """Move on from the state that `posting` shows; None if someone else moved it first.

        A message that certainly did not leave gives its occasions back, so the gate decides on them afresh.
        """
        with self._db.transaction():
            if self._db.value("SELECT state FROM outbox WHERE id = ?", posting.id) != posting.state:
                return None
            posting = replace(posting, state=state)
            self._put(posting)
            if state in ("not_sent", "withdrawn"):
                self._db.execute("DELETE FROM marks WHERE message = ?", posting.id)
            else:
                self._db.execute("UPDATE marks SET state = ? WHERE message = ?", state, posting.id)
        return posting

    def _put(self, posting: Posting) -> None:
        self.table.put(
            posting.id, posting, lane=posting.message.lane, state=posting.state, at=posting.at
        )

    def in_state(self, state: Outcome) -> list[Posting]:
        return self.table.select(f"state = ? AND {_MESSAGES} ORDER BY id", state)

    def since(self, since: datetime, *states: Outcome) -> list[Posting]:
        among = f" AND +state IN ({', '.join('?' * len(states))})" if states else ""
        return self.table.select(f"at >= ? AND {_MESSAGES}{among} ORDER BY at, id", since, *states)

    def blank_orphans(self) -> None:
        """Delete the text of each message that spoke of an item that is gone. Its time stays, for the budgets."""
        items = {item.id: item for item in Table(self._db, "items", Item).select("1")}
        for posting in self.table.select(_MESSAGES):
            shown = [items.get(entry.item) for entry in posting.message.entries]
            if not all(item and items.keys() >= set(item.related) for item in shown):
                self.advance(
                    replace(posting, text=""),
                    "withdrawn" if posting.state == "queued" else posting.state,
                )

    def marks(self, *, queued: bool = True) -> dict[int, list[Mark]]:
        """The used occasions of every open item; with `queued` off, as if nothing were waiting to go."""
        found: dict[int, list[Mark]] = defaultdict(list)
        rows = self._db.execute(
            "SELECT item, beat, at, state FROM marks WHERE item IN (SELECT id FROM items WHERE closed_at IS NULL)"
        )
        for item, beat, at, state in rows:
            if queued or state != "queued":
                found[item].append(Mark(beat, moment(at), state == "unknown"))
        return dict(found)

    def first_sent(self) -> dict[tuple[int, int], datetime]:
        sql = (
            "SELECT item, CAST(beat AS INT), min(at) FROM marks WHERE state = 'sent' GROUP BY 1, 2"
        )
        return {(item, episode): moment(at) for item, episode, at in self._db.execute(sql)}

    def was_said(self, item_id: int) -> bool:
        sql = "SELECT 1 FROM marks WHERE item = ? AND state IN ('claimed', 'sent', 'unknown')"
        return self._db.value(sql, item_id) is not None

    def assume_said(self, item_id: int, beat: str, at: datetime) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO marks VALUES (?, ?, 0, 'sent', ?)", item_id, beat, at
        )

    def release_shadow(self) -> None:
        """What was only rehearsed is still to be said."""
        self._db.execute("DELETE FROM marks WHERE state = 'shadow'")
