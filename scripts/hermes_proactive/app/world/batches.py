"""Read one batch from a source, and commit it to the store."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.deadlines import note_senders, refresh_deadlines
from hermes_proactive.app.world.events import apply_events
from hermes_proactive.app.world.forgotten import Forgotten
from hermes_proactive.app.world.loops import refold
from hermes_proactive.app.world.mail import add_letters, note_correspondents
from hermes_proactive.app.world.owner import owner_with_aliases
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.mail import Mail
from hermes_proactive.model.observations import Booking, Copy
from hermes_proactive.model.people import Owner
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Batch, Source, Unreadable
from hermes_proactive.rules.errands.finding import with_errands
from hermes_proactive.rules.identity.delivery import lasting_alias
from hermes_proactive.rules.identity.settle import as_far_as_believed, identified
from hermes_proactive.rules.identity.spellings import Spellings
from hermes_proactive.rules.reading.reader import read
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.loops import worth_keeping


def read_batch(batch: Batch, owner: Owner) -> tuple[Batch, list[Letter]]:
    """Read a batch's mails. Returns the batch and a letter for each mail that is left in it.

    A mail that the reader trips over is one more unreadable mail, and no reason to stop.
    """
    shown = {lasting_alias(arrival.mail, owner) for arrival in batch.mails}
    batch = replace(batch, aliases=(*batch.aliases, *sorted(filter(None, shown))))
    owner = owner.with_aliases(batch.aliases)

    mails = []
    letters = []
    unreadable = list(batch.unreadable)
    for arrival in batch.mails:
        try:
            letters.append(read_mail(arrival.mail, owner))
        except Exception as error:
            log.error("reading: %s", whereabouts(error))
            reason = f"could not be understood ({type(error).__name__})"
            unreadable.append(Unreadable(arrival.ref, arrival.mail.envelope.message_id, reason))
        else:
            mails.append(arrival)
    return replace(batch, mails=tuple(mails), unreadable=tuple(unreadable)), letters


def read_mail(mail: Mail, owner: Owner) -> Letter:
    """Settle who wrote to whom, and then read what they wrote."""
    mail = identified(mail, owner)
    letter = with_errands(read(mail, owner), mail, owner)
    return as_far_as_believed(letter, owner)


def commit_batch(
    store: Store,
    settings: Settings,
    source: Source,
    batch: Batch,
    letters: Sequence[Letter],
    now: datetime,
) -> None:
    """Store what `read_batch` returned, and bring the items into line with it."""
    _track_unreadable(store, source, batch, now)
    for alias in batch.aliases:
        store.aliases.put(alias.lower(), alias.lower())
    forgotten = Forgotten(store)
    if forgotten:
        batch, letters = _without(forgotten, batch, letters)

    owner = owner_with_aliases(store, settings)
    spellings = Spellings(owner, store.gmail_dots, is_on_record=store.people.get)
    letters = [spellings.in_letter(letter) for letter in letters]
    note_correspondents(store, map(spellings.of, batch.correspondents), [source.key], owner)
    if source.medium == "calendar":
        bookings = [
            Booking(source=source.key, ref=ref, account=source.account, event=event)
            for ref, event in batch.events.items()
        ]
        apply_events(store, source.key, bookings, batch.gone, Schedule(settings), now)
    threads = _store_mail(store, source, batch, letters, owner, now)
    older_senders = note_senders(store, letters, owner)
    refold(store, settings, threads, now)
    refresh_deadlines(store, older_senders, owner, Schedule(settings), now)


def _track_unreadable(store: Store, source: Source, batch: Batch, now: datetime) -> None:
    """Note what cannot be read, and strike out what has since been read or has gone."""
    unreadable = store.unreadable(source.key)
    if unreadable.count():
        arrived = [arrival.ref for arrival in batch.mails]
        for ref in (*arrived, *batch.events, *batch.gone, *batch.skipped):
            unreadable.delete(ref)
    for fault in batch.unreadable:
        description = f"{fault.name}: {fault.reason}"
        if unreadable.get(fault.ref) != description:  # or it would seem new at every try
            unreadable.put(fault.ref, description, now)


def _without(
    forgotten: Forgotten,
    batch: Batch,
    letters: Sequence[Letter],
) -> tuple[Batch, list[Letter]]:
    """Take out of a batch whatever the owner has asked us to forget."""
    mails = []
    letters_left = []
    skipped = list(batch.skipped)
    for arrival, letter in zip(batch.mails, letters, strict=True):
        letter_left = forgotten.letter(letter)
        if letter_left:
            mails.append(arrival)
            letters_left.append(letter_left)
        else:
            skipped.append(arrival.ref)

    events = {}
    for ref, event in batch.events.items():
        event_left = forgotten.event(event)
        if event_left:
            events[ref] = event_left
    batch = replace(
        batch,
        mails=tuple(mails),
        skipped=tuple(skipped),
        events=events,
        correspondents=forgotten.others(batch.correspondents),
    )
    return batch, letters_left


def _store_mail(
    store: Store,
    source: Source,
    batch: Batch,
    letters: Sequence[Letter],
    owner: Owner,
    now: datetime,
) -> set[int]:
    """Keep the letters that matter, and only the refs of the rest. Returns the changed threads."""
    to_keep = []
    for arrival, letter in zip(batch.mails, letters, strict=True):
        if not worth_keeping(letter):
            store.refs.add(source.key, arrival.ref)
            continue
        copy = Copy(
            source=source.key,
            ref=arrival.ref,
            account=source.account,
            link=arrival.link,
            handle=arrival.handle,
        )
        to_keep.append((letter, copy))
    for ref in batch.skipped:
        store.refs.add(source.key, ref)
    for fault in batch.unreadable:
        store.refs.add(source.key, fault.ref)

    threads = add_letters(store, to_keep, owner, now)
    for ref in batch.gone:
        thread = store.letters.remove_copy(source.key, ref)
        if thread:
            threads.add(thread)
    return threads
