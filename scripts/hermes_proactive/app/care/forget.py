"""Remove one person from everything that we hold."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.copies import opened_rows, scrub, write_backup
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.app.care import jobs_held
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.forgotten import Forgotten
from hermes_proactive.app.world.mail import refold
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

_ADDRESS = re.compile(r'\{"email":"([^"\\]*)","name":"([^"\\]*)"\}')
_OWNERS_OWN = "shelf IN ('settings', 'health', 'pin', 'mode')"


@frozen
class Found:
    terms: Sequence[str]  # addresses and full names, in lower case
    rows: dict[str, list[str | int]]  # by table


def _texts(store: Store) -> Iterator[tuple[str, str | int, str]]:
    for table in SEALED_TABLES:
        for row, data in opened_rows(store, table):
            yield table, row, data.decode().lower()


def _is_full(name: str) -> bool:
    """A given name alone belongs to too many people to be searched for."""
    return "@" not in name and (len(name.split()) > 1 or (len(name) > 1 and name[0] > "\u2e7f"))


def _terms(runtime: Runtime, who: str) -> list[str]:
    who, mine = " ".join(who.lower().split()), runtime.owner.addresses
    seen = {
        Address(*pair) for _, _, text in _texts(runtime.store) for pair in _ADDRESS.findall(text)
    }
    own_names = {person.name for person in seen if person.email in mine}
    if who in mine or who in own_names:
        raise Problem(
            "forget_owner", "That is you.", "To remove everything, run: hermes-proactive purge"
        )
    named = {
        person for person in seen if person.email not in mine and who in (person.email, person.name)
    }
    near = {person for person in seen if person.email not in mine and who in person.name.split()}
    if not named and "@" not in who:
        if len({person.name for person in near}) != 1:
            choice = (
                ", ".join(sorted({person.email for person in near})) or "their address or full name"
            )
            raise Problem("forget_whom", f"I can't tell who {who} is.", f"Give {choice}.")
        named = near
    emails = {person.email for person in named} | ({who} if "@" in who else set())
    names = {
        person.name for person in seen if person.email in emails and _is_full(person.name)
    } - own_names
    return sorted(
        emails | {person.email for person in seen if person.name in names} - mine
    ) + sorted(names)


def find(runtime: Runtime, who: str) -> Found:
    terms = _terms(runtime, who)
    mention = re.compile(
        rf"(?:(?<![a-z0-9])(?<![a-z0-9][._+-])|(?<=\\n))(?:{'|'.join(map(re.escape, terms))})(?![a-z0-9])"
    )
    rows: dict[str, list[str | int]] = {table: [] for table in SEALED_TABLES}
    for table, row, text in _texts(runtime.store):
        if any(term in text for term in terms) and mention.search(text):
            rows[table].append(row)
    return Found(terms, rows)


def _observations(store: Store, found: Found, forgotten: Forgotten) -> set[int]:
    threads = set()
    for row in found.rows["letters"]:
        if kept := store.letters.table.get(row):
            thread, at = store.execute(
                "SELECT thread, at FROM letters WHERE id = ?", row
            ).fetchone()
            threads.add(thread)
            if letter := forgotten.letter(kept.letter):
                store.letters.table.put(row, replace(kept, letter=letter), thread=thread, at=at)
            else:
                store.letters.table.delete("id = ?", row)
    for row in found.rows["events"]:
        if (booking := store.events.table.get(row)) and (event := forgotten.event(booking.event)):
            store.events.put(replace(booking, event=event))
        else:
            store.events.table.delete("id = ?", row)
    return threads


def forget(runtime: Runtime, who: str) -> Found:
    from hermes_proactive.app.learning.projection import project

    store, home, now = runtime.store, runtime.home, runtime.clock()
    with jobs_held(home), store.transaction():
        found, forgotten = find(runtime, who), Forgotten(store)
        for term in found.terms:
            forgotten.add(term)
        threads = _observations(store, found, forgotten)
        for table in ("items", "revisions"):
            for row in found.rows[table]:
                store.execute(f"DELETE FROM {table} WHERE id = ?", row)
        store.outbox.blank_orphans()  # a message names people by their given name, so it goes by its items
        for row in found.rows["records"]:
            store.execute(f"DELETE FROM records WHERE id = ? AND NOT {_OWNERS_OWN}", row)
        for row, data in list(opened_rows(store, "outbox")):
            if row in found.rows["outbox"] and forgotten.mentioned_in(data.decode()):
                store.execute("DELETE FROM outbox WHERE id = ?", row)
        store.letters.erase_threads(
            [thread for thread in threads if not store.letters.in_thread(thread)]
        )
        refold(runtime, threads)
    if home.backups.exists():
        shutil.rmtree(home.backups)
    scrub(store)
    write_backup(home.store, home.backups / f"nightly-{now:%Y%m%d}.zip", now)
    project(runtime)  # last, since it can fail on Hermes's side
    return found
