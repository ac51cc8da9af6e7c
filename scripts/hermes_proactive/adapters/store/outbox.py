"""Messages on their way out.

A message leaves a mark on each occasion that it uses. Marks are unique by primary key, which is
what makes nothing go twice.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store.database import Database, moment, placeholders
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import INTERRUPTED, Lane, Mark, Message, Outcome, Posting

# Writes share the table, in lanes of their own.
IS_MESSAGE = f"lane IN {tuple(lane.value for lane in Lane)}"

_CERTAINLY_UNSENT = (Outcome.NOT_SENT, Outcome.WITHDRAWN)
_POSSIBLY_SENT = (Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN)
_UNDER_WAY = (Outcome.QUEUED, Outcome.CLAIMED)
_NO_MESSAGE = 0  # in a mark whose message a restore has lost

_MARKS_OF_OPEN_ITEMS = """
SELECT item, beat, at, state, message FROM marks
WHERE item IN (SELECT id FROM items WHERE closed_at IS NULL)"""
# An occasion's name begins with the number of its episode, which the cast takes from it.
_FIRST_SENT = """
SELECT item, CAST(beat AS INT) AS episode, min(at) FROM marks
WHERE state = ? GROUP BY item, episode"""


class Outbox:
    """Lists are oldest first."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._table = Table(database, "outbox", Posting)

    def add(self, message: Message, state: Outcome, now: datetime) -> Posting:
        """Store a message and mark its occasions. It fails if one of them is marked already."""
        with self._db.transaction():
            posting = Posting(id=self._table.next_id(), message=message, state=state, at=now)
            self._put(posting)
            self._mark(posting, "INSERT")
        return posting

    def advance(self, posting: Posting, state: Outcome) -> Posting | None:
        """Move on from the state that `posting` shows. None if someone else moved it first.

        A message that certainly did not leave gives its occasions back, so the gate decides on
        them afresh. So does one that has lost some of its entries, for those.
        """
        with self._db.transaction():
            stored_state = self._db.value("SELECT state FROM outbox WHERE id = ?", posting.id)
            if stored_state != posting.state:
                return None
            posting = replace(posting, state=state)
            self._put(posting)
            if state in _CERTAINLY_UNSENT:
                self._db.execute("DELETE FROM marks WHERE message = ?", posting.id)
                return posting
            sql = "UPDATE marks SET state = ?, at = ? WHERE message = ?"
            self._db.execute(sql, state, posting.at, posting.id)
            for item_id in posting.message.more:
                sql = "DELETE FROM marks WHERE message = ? AND item = ?"
                self._db.execute(sql, posting.id, item_id)
        return posting

    def unmark(self, posting: Posting) -> None:
        """Store a changed posting, and give its occasions back although it may have left."""
        self._put(posting)
        self._db.execute("DELETE FROM marks WHERE message = ?", posting.id)

    def mark_again(self, posting: Posting) -> None:
        """Use up those of a posting's occasions that no other message has used since."""
        self._mark(posting, "INSERT OR IGNORE")

    def get(self, message_id: int) -> Posting | None:
        return self._table.get(message_id)

    def in_state(self, state: Outcome) -> list[Posting]:
        return self._table.select(f"state = ? AND {IS_MESSAGE} ORDER BY id", state)

    def since(self, since: datetime, *states: Outcome) -> list[Posting]:
        """The messages since a time that are in these states, or in any if none is given."""
        where = f"at >= ? AND {IS_MESSAGE}"
        if states:
            # The plus keeps SQLite on the index of times.
            where += f" AND +state IN ({placeholders(len(states))})"
        return self._table.select(f"{where} ORDER BY at, id", since, *states)

    def blank_orphans(self) -> None:
        """Delete the text of each message about an item that is gone, and withdraw it if it waits.

        Its row stays, for the budgets.
        """
        stored = Table(self._db, "items", Item).select("1")
        items = {item.id: item for item in stored}
        for posting in self._table.select(IS_MESSAGE):
            if _rests_on(items, posting.message):
                continue
            state = posting.state
            if state == Outcome.QUEUED:
                state = Outcome.WITHDRAWN
            self.advance(replace(posting, text=""), state)

    def delete_finished_before(self, limit: datetime) -> None:
        """Delete old messages and old writes, except those that are still on their way."""
        where = "at < ? AND state NOT IN (?, ?)"
        self._table.delete(where, limit, *_UNDER_WAY)

    def marks(self, *, queued: bool = True) -> dict[int, list[Mark]]:
        """The used occasions of each open item. With `queued` off, as if nothing were waiting."""
        marks: dict[int, list[Mark]] = {}
        rows = self._db.execute(_MARKS_OF_OPEN_ITEMS).fetchall()
        for item, occasion, at, state, message in rows:
            if state == Outcome.QUEUED and not queued:
                continue
            unknown = state == Outcome.UNKNOWN
            mark = Mark(
                beat=occasion,
                at=moment(at),
                unknown=unknown,
                under_way=state in _UNDER_WAY,
                channel_in_doubt=unknown and self._casts_doubt_on_channel(message),
            )
            marks.setdefault(item, []).append(mark)
        return marks

    def first_sent(self) -> dict[tuple[int, int], datetime]:
        """When each item was first sent, by its id and episode."""
        rows = self._db.execute(_FIRST_SENT, Outcome.SENT)
        return {(item, episode): moment(at) for item, episode, at in rows}

    def was_said(self, item_id: int) -> bool:
        """Whether any message about an item may have reached the owner."""
        states = placeholders(len(_POSSIBLY_SENT))
        sql = f"SELECT 1 FROM marks WHERE item = ? AND state IN ({states})"
        return self._db.value(sql, item_id, *_POSSIBLY_SENT) is not None

    def mark_said(self, item_id: int, occasion: str, state: Outcome, at: datetime) -> None:
        """Mark an occasion as used, although no message of it is stored."""
        sql = "INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?, ?)"
        self._db.execute(sql, item_id, occasion, _NO_MESSAGE, state, at)

    def release_shadow(self) -> None:
        """Give back the occasions that were only rehearsed, so that they are still said."""
        self._db.execute("DELETE FROM marks WHERE state = ?", Outcome.SHADOW)

    def _casts_doubt_on_channel(self, message_id: int) -> bool:
        """Whether the chat left this message unanswered, and has confirmed none since."""
        sql = f"SELECT 1 FROM outbox WHERE id > ? AND state = ? AND {IS_MESSAGE} LIMIT 1"
        if self._db.value(sql, message_id, Outcome.SENT):
            return False
        posting = self._table.get(message_id)
        return posting is not None and posting.reason != INTERRUPTED

    def _mark(self, posting: Posting, insert: str) -> None:
        sql = f"{insert} INTO marks SELECT id, ?, ?, ?, ? FROM items WHERE id = ?"
        for entry in posting.message.entries:
            for occasion in entry.beats:
                self._db.execute(sql, occasion, posting.id, posting.state, posting.at, entry.item)

    def _put(self, posting: Posting) -> None:
        lane = posting.message.lane
        self._table.put(posting.id, posting, lane=lane, state=posting.state, at=posting.at)


def _rests_on(items: Mapping[int, Item], message: Message) -> bool:
    """Whether `items` holds everything that a message spoke of."""
    for entry in message.entries:
        item = items.get(entry.item)
        if item is None:
            return False
        if any(related not in items for related in item.open_loops):
            return False
    return True
