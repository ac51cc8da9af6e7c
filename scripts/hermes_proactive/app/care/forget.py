"""Remove one person from everything that we hold."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.personal import Row, Section
from hermes_proactive.app.care.hold import jobs_held
from hermes_proactive.app.care.nightly import erase_old_copies
from hermes_proactive.app.care.soundness import make_sound
from hermes_proactive.app.learning.projection import project
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.forgotten import Forgotten
from hermes_proactive.app.world.loops import refold
from hermes_proactive.model.observations import Booking, StoredLetter
from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen
from hermes_proactive.rules import forgetting
from hermes_proactive.rules.forgetting import Names


@frozen
class Traces:
    """Who a person is, and what is stored about them."""

    terms: Sequence[str]  # addresses and full names, in lower case
    rows: Sequence[Row]

    def rows_in(self, *sections: Section) -> list[Row]:
        return [row for row in self.rows if row.section in sections]

    def count(self, section: Section) -> int:
        return len(self.rows_in(section))


def find_traces(store: Store, who: str, own_emails: Collection[str]) -> Traces:
    """Find what mentions the person whose address or name the owner has typed."""
    known: set[Address] = set()
    for row in store.personal.all():
        known.update(forgetting.addresses_in(row.value))
    terms = forgetting.terms_for(who, known, own_emails)
    names = forgetting.naming_any(terms)
    rows = [row for row in store.personal.all() if forgetting.mentions(row.value, names)]
    return Traces(terms=terms, rows=rows)


def forget(runtime: Runtime, who: str) -> Traces:
    """Remove a person from the store, its backups and Hermes's memory, and keep them out."""
    store = runtime.store
    make_sound(runtime)
    with jobs_held(runtime.home):
        with store.transaction():
            traces = find_traces(store, who, runtime.owner.addresses)
            forgotten = Forgotten(store)
            for term in traces.terms:
                forgotten.add(term)
            changed_threads = _erase(store, traces)
            refold(runtime.store, runtime.settings, changed_threads, runtime.clock())
        _remove_from_priority(runtime, traces)
        erase_old_copies(runtime)
    project(runtime)  # last, since it can fail on Hermes's side
    return traces


def _remove_from_priority(runtime: Runtime, traces: Traces) -> None:
    """`priority 7` may have written their address into the settings."""
    named = runtime.settings.priority
    others = [email for email in named if email not in traces.terms]
    if len(others) < len(named):
        update_settings(runtime.home.config, {"priority": others})
        runtime.load_settings()


def emails_seen(store: Store) -> set[str]:
    """Every address in the stored mail and events."""
    emails: set[str] = set()
    for section in (Section.LETTERS, Section.EVENTS):
        for row in store.personal.in_section(section):
            emails.update(address.email for address in forgetting.addresses_in(row.value))
    return emails


def erase_what_was_derived(store: Store, emails: Collection[str]) -> None:
    """Delete the proposals, and what was learned, about people whose mail and events have gone."""
    for section in (Section.OUTBOX, Section.RECORDS):
        for row in store.personal.in_section(section):
            if any(address.email in emails for address in forgetting.addresses_in(row.value)):
                store.personal.delete(row)


def _erase(store: Store, traces: Traces) -> set[int]:
    """Take the person out of every row that mentions them. Returns the threads that changed."""
    names = forgetting.naming_any(traces.terms)
    threads = set()
    for row in traces.rows_in(Section.LETTERS):
        threads.add(_erase_from_letter(store, row.value, names))
    for row in traces.rows_in(Section.EVENTS):
        _erase_from_event(store, row.value, names)
    for row in traces.rows_in(Section.ITEMS, Section.REVISIONS, Section.RECORDS):
        store.personal.delete(row)
    _erase_from_outbox(store, names)
    emptied = [thread for thread in threads if not store.letters.in_thread(thread)]
    store.letters.erase_threads(emptied)
    return threads


def _erase_from_letter(store: Store, stored: StoredLetter, names: Names) -> int:
    """Take them off a letter's recipients, or else delete it. Returns its thread."""
    letter = forgetting.letter_without(stored.letter, names)
    if letter is None:
        return store.letters.delete(stored.letter.envelope.message_id)
    store.letters.unindex(letter.envelope.message_id)
    return store.letters.rewrite(replace(stored, letter=letter))


def _erase_from_event(store: Store, booking: Booking, names: Names) -> None:
    """Take them off an event's guests, or else delete it."""
    event = forgetting.event_without(booking.event, names)
    if event is None:
        store.events.remove(booking.source, booking.ref)
    else:
        store.events.put(replace(booking, event=event))


def _erase_from_outbox(store: Store, names: Names) -> None:
    """Blank the messages about their items, and delete whatever still mentions them.

    A message calls people by their given name, so it is found by its items and not by its text.
    """
    store.outbox.blank_orphans()
    for row in store.personal.in_section(Section.OUTBOX):
        if forgetting.mentions(row.value, names):
            store.personal.delete(row)
