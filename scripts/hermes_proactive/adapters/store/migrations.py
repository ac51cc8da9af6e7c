"""The store's format. A released migration never changes; a later one is appended.

Columns in the clear hold only times, states, counters, opaque refs and keyed hashes. Everything
else is JSON in `sealed`, bound to its table and `id`.

A migration is a function of a `Rewriter`. It sees values as plain JSON and must not import the
product's types, which will have moved on by the time an old store meets it:

    def _rename_a_field(store: Rewriter) -> None:
        def rename(person):
            person["quiet"] = person.pop("muted")
            return person

        store.rewrite_shelf("person", rename)

It runs whenever an older store is opened: a live one, a restored backup or an imported export. It
also runs on each new, empty store. Mind that every revision holds a copy of its item, that the
outbox holds a different type in each lane, and that dropping `items` empties the tables that
refer to it.
"""

import sqlite3
from collections.abc import Callable

from hermes_proactive.adapters.cipher import Cipher
from hermes_proactive.adapters.store import format_2
from hermes_proactive.adapters.store.rewriter import Rewriter

SEALED_TABLES = ("records", "letters", "events", "items", "revisions", "outbox")

_FIRST_TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL);

CREATE TABLE records (
    id TEXT PRIMARY KEY,
    shelf TEXT NOT NULL,
    at REAL NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX records_by_shelf ON records (shelf, at);

CREATE TABLE refs (
    source TEXT NOT NULL,
    ref TEXT NOT NULL,
    letter TEXT,
    PRIMARY KEY (source, ref)
) WITHOUT ROWID;

CREATE TABLE threads (id INTEGER PRIMARY KEY AUTOINCREMENT, last_at REAL NOT NULL);
CREATE INDEX threads_by_time ON threads (last_at);

CREATE TABLE links (id TEXT PRIMARY KEY, thread INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX links_by_thread ON links (thread);

CREATE TABLE letters (
    id TEXT PRIMARY KEY,
    thread INTEGER NOT NULL,
    at REAL NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX letters_by_thread ON letters (thread);
CREATE INDEX letters_by_time ON letters (at);

CREATE TABLE events (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    meeting TEXT NOT NULL,
    ends REAL NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX events_by_meeting ON events (meeting);

CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    number INTEGER UNIQUE,
    thread INTEGER,
    closed_at REAL,
    sealed BLOB NOT NULL
);
CREATE INDEX items_by_closing ON items (closed_at);
CREATE INDEX items_by_thread ON items (thread);

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    at REAL NOT NULL,
    actor TEXT NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX revisions_by_item ON revisions (item);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER REFERENCES items ON DELETE CASCADE,
    at REAL NOT NULL,
    reason TEXT NOT NULL,
    until REAL
);
CREATE INDEX decisions_by_item ON decisions (item);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lane TEXT NOT NULL,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX outbox_by_state ON outbox (state);
CREATE INDEX outbox_by_time ON outbox (at);

CREATE TABLE marks (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    beat TEXT NOT NULL,
    message INTEGER NOT NULL,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (item, beat)
) WITHOUT ROWID;
CREATE INDEX marks_by_message ON marks (message)
"""

_INDEXES_OF_MAIL = """
CREATE TABLE contacts (
    letter TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    direction TEXT NOT NULL,
    PRIMARY KEY (letter, person)
) WITHOUT ROWID;
CREATE INDEX contacts_by_person ON contacts (person, at);

CREATE TABLE headings (
    letter TEXT NOT NULL,
    key TEXT NOT NULL,
    at REAL NOT NULL,
    is_orphan INTEGER NOT NULL,
    PRIMARY KEY (letter, key)
) WITHOUT ROWID;
CREATE INDEX headings_by_key ON headings (key, at);

DROP INDEX letters_by_thread;
CREATE INDEX letters_by_thread ON letters (thread, at)
"""


def _create_tables(store: Rewriter) -> None:
    store.execute(_FIRST_TABLES)


def _give_items_typed_parts(store: Rewriter) -> None:
    store.rewrite("items", format_2.upgrade_item)
    store.rewrite("revisions", format_2.upgrade_revision)


def _index_mail_by_person_and_subject(store: Rewriter) -> None:
    """The next sync fills the tables. Items keep their keys, since loops are paired by meaning."""
    store.execute(_INDEXES_OF_MAIL)


MIGRATIONS: tuple[Callable[[Rewriter], None], ...] = (
    _create_tables,
    _give_items_typed_parts,
    _index_mail_by_person_and_subject,
)


def current_format() -> int:
    return len(MIGRATIONS)


def format_of(connection: sqlite3.Connection) -> int:
    """How many migrations a store has been through."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    return int(version)


def migrate(connection: sqlite3.Connection, cipher: Cipher) -> None:
    """Bring a store to the current format.

    Call it in a transaction: of two jobs that start together, one then migrates and the other
    finds it done.
    """
    rewriter = Rewriter(connection, cipher)
    done = format_of(connection)
    for number, migration in enumerate(MIGRATIONS[done:], start=done + 1):
        migration(rewriter)
        connection.execute(f"PRAGMA user_version = {number}")
