"""Items, with their numbers and their revisions."""

from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store.database import Database, placeholders
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.items import Actor, Item, Revision
from hermes_proactive.model.kinds import Kind

NUMBER_RESERVED = timedelta(days=30)  # after its item closes
_NUMBER_LIMIT = 2**31  # the owner can type a number that SQLite cannot hold
# The items that have been said, closed or changed.
_EVENTFUL = """
SELECT item FROM marks
UNION SELECT id FROM items WHERE closed_at IS NOT NULL
UNION SELECT item FROM revisions GROUP BY item HAVING count(*) > 1 OR max(actor != ?)"""

# The last of the numbers that are taken without a gap, from a given one on.
_END_OF_RUN = """
SELECT number FROM items AS taken
WHERE number >= ? AND NOT EXISTS (SELECT 1 FROM items WHERE number = taken.number + 1)
ORDER BY number LIMIT 1"""


class Items:
    """Deleting an item deletes its revisions, decisions and marks too."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._items = Table(database, "items", Item)
        self._revisions = Table(database, "revisions", Revision)
        self._numbered_at: datetime | None = None
        self._lowest_untried = 1

    def get(self, item_id: int) -> Item | None:
        return self._items.get(item_id)

    def by_key(self, key: str) -> Item | None:
        return self._items.first("key = ?", self._db.blind("item", key))

    def by_number(self, number: int) -> Item | None:
        if not 0 < number < _NUMBER_LIMIT:
            return None
        return self._items.first("number = ?", number)

    def all(self) -> list[Item]:
        return self._items.select("1")

    def open(self, *kinds: Kind) -> list[Item]:
        """The open items of these kinds, or of any if none is given, oldest first."""
        where = "closed_at IS NULL"
        if kinds:
            where += f" AND kind IN ({placeholders(len(kinds))})"
        return self._items.select(f"{where} ORDER BY id", *kinds)

    def closed_since(self, since: datetime) -> list[Item]:
        return self._items.select("closed_at >= ? ORDER BY closed_at", since)

    def in_thread(self, thread: int, *, closed_since: datetime | None = None) -> list[Item]:
        """A thread's items, without those that were closed before a time."""
        where = "thread = ? AND (+closed_at IS NULL OR +closed_at >= ?) ORDER BY id"
        return self._items.select(where, thread, closed_since or 0)

    def of_kind(self, kind: Kind) -> list[Item]:
        return self._items.select("kind = ?", kind)

    def numbered(self) -> list[Item]:
        return self._items.select("number > 0")

    def revisions(self, item_id: int) -> list[Revision]:
        """Every state that an item has been in, oldest first."""
        return self._revisions.select("item = ? ORDER BY id", item_id)

    def revisions_after(self, since: datetime) -> list[Revision]:
        return self._revisions.select("at > ? ORDER BY id", since)

    def eventful_revisions_after(self, since: datetime) -> list[Revision]:
        """Without those of the items that a source has opened, and nothing more."""
        where = f"at > ? AND item IN ({_EVENTFUL}) ORDER BY id"
        return self._revisions.select(where, since, Actor.SOURCE)

    def last_revision_by_hand(self) -> int:
        """The id of the last change that the owner or the agent made, or 0."""
        sql = "SELECT max(id) FROM revisions WHERE actor IN (?, ?)"
        return self._db.value(sql, Actor.OWNER, Actor.AGENT) or 0

    def save(self, item: Item, actor: Actor, cause: str, now: datetime) -> Item:
        """Store a new or changed item, with a revision. Returns it with its id and number."""
        with self._db.transaction():
            if not item.id:
                item = replace(item, id=self._items.next_id(), found_at=item.found_at or now)
            item = replace(item, number=self._number_for(item, now))
            self._put(item)
            revision = Revision(
                id=self._revisions.next_id(),
                at=now,
                actor=actor,
                cause=cause,
                item=item,
            )
            self._revisions.put(revision.id, revision, item=item.id, at=now, actor=actor)
        return item

    def delete(self, item_id: int) -> None:
        self._items.delete("id = ?", item_id)

    def delete_threadless(self, closed_before: datetime) -> None:
        """Delete old items that rest on no mail. The others go with their thread."""
        self._items.delete("thread IS NULL AND closed_at < ?", closed_before)

    def _put(self, item: Item) -> None:
        self._items.put(
            item.id,
            item,
            key=self._db.blind("item", item.key),
            kind=item.kind,
            number=item.number,
            thread=item.thread,
            closed_at=item.closed_at,
        )

    def _number_for(self, item: Item, now: datetime) -> int | None:
        """The number that the item has, or a new one if it is open and needs one."""
        number: int | None = self._db.value("SELECT number FROM items WHERE id = ?", item.id)
        if number is not None:
            return number
        if not item.is_open or not item.kind.traits.numbered:
            return None
        return self._lowest_free_number(now)

    def _release_numbers(self, closed_before: datetime) -> None:
        # The plus keeps SQLite on the index of numbers, which stays small.
        for item in self._items.select("number > 0 AND +closed_at < ?", closed_before):
            self._put(replace(item, number=None))

    def _lowest_free_number(self, now: datetime) -> int:
        """Items that open at one moment share one search, however many they are."""
        if now != self._numbered_at:
            self._release_numbers(closed_before=now - NUMBER_RESERVED)
            self._numbered_at = now
            self._lowest_untried = 1
        if self._db.value("SELECT 1 FROM items WHERE number = ?", self._lowest_untried):
            self._lowest_untried = self._db.value(_END_OF_RUN, self._lowest_untried) + 1
        return self._lowest_untried
