"""Bring the items of a thread into line with its letters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.agreements import note_agreement
from hermes_proactive.app.world.deadlines import refresh_deadlines
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.app.world.mail import note_people
from hermes_proactive.app.world.owner import owner_with_aliases
from hermes_proactive.model.history import Habits
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.model.observations import Copy, StoredLetter
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.errands.senders import senders_with_errands
from hermes_proactive.rules.loops.tracking import find_loops
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations import loops as rules
from hermes_proactive.rules.situations.lifecycle import has_expired, with_own_due

# Of a longer thread, only the last letters are played, with those that its open items rest on.
# So one more mail costs the same however long the thread is.
LETTERS_PLAYED = 200
RUN_IN = 50  # the first of those open nothing, since what they answer may be missing


def refold(store: Store, settings: Settings, threads: Iterable[int], now: datetime) -> None:
    """Find the loops of each thread anew, and open, change or close its items to match."""
    folder = _Folder(store, settings, now)
    for thread in sorted(threads):
        folder.refold(thread)
    folder.refresh_deadlines()


def refold_since(store: Store, settings: Settings, since: datetime, now: datetime) -> None:
    """Look at recent mail anew, as is needed when the owner's addresses or the reader change."""
    owner = owner_with_aliases(store, settings)
    for stored in store.letters.since(since):
        note_people(store, stored.letter, [copy.source for copy in stored.copies], owner)
    refold(store, settings, store.letters.threads_since(since), now)


class _StoredHistory:
    """The store's `History`. It adds the people whom the owner wrote to in mail never read."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def habits(self, email: str, before: datetime) -> Habits:
        habits = self._store.contacts.habits(email, before)
        if habits.sent == 0:
            person = self._store.people.get(email)
            if person and person.was_written_to:
                return replace(habits, sent=1)
        return habits

    def letters_with(self, email: str, after: datetime) -> Sequence[Letter]:
        return self._store.contacts.letters_with(email, after)


class _Folder:
    """Refolds threads under one set of settings, at one moment."""

    def __init__(self, store: Store, settings: Settings, now: datetime) -> None:
        self._store = store
        self._now = now
        self._owner = owner_with_aliases(store, settings)
        self._schedule = Schedule(settings)
        self._senders_with_errands: set[str] = set()
        self._history = _StoredHistory(store)
        healths = store.health.all()
        self._first_syncs = {health.key: health.first_at for health in healths}
        self._last_reads = {health.key: health.read_at for health in healths if health.read_at}

    def refold(self, thread: int) -> None:
        store = self._store
        recent = store.letters.in_thread(thread, last=LETTERS_PLAYED + 1)
        trusted_from = None
        closed_since = None
        if len(recent) > LETTERS_PLAYED:
            closed_since = recent[0].letter.envelope.sent_at
            trusted_from = recent[RUN_IN].letter.envelope.sent_at
        items = self._items_of(thread, closed_since)
        letters = self._with_grounds(recent, items)
        played = [stored.letter for stored in letters.values()]
        note_agreement(store, played, self._owner)
        loops = find_loops(played, self._owner, self._history, rules.closings_of(items))
        self._senders_with_errands |= senders_with_errands(played, self._owner)

        pairs = rules.pair_up(loops, items)
        paired = {item.id for item in pairs.values()}
        for unpaired in items:
            if unpaired.id not in paired:
                settle(store, unpaired, Step.GONE, self._now)
        for position, loop in enumerate(loops):
            item = pairs.get(position)
            if item is None and trusted_from and loop.raised_at < trusted_from:
                continue
            copies = [copy for one in loop.about if one in letters for copy in letters[one].copies]
            if not loop.open:
                self._close(item, loop)
            elif not copies:  # all the mail that raised it has been deleted
                settle(store, item, Step.GONE, self._now)
            else:
                found = self._item_of(loop, thread, copies, letters.values())
                self._keep_open(loop, found, item, items)

    def refresh_deadlines(self) -> None:
        """Deadlines go by sender, so they are looked at once all threads have been."""
        senders = self._senders_with_errands
        refresh_deadlines(self._store, senders, self._owner, self._schedule, self._now)

    def _items_of(self, thread: int, closed_since: datetime | None) -> list[Item]:
        """A thread's loops: first what the owner has dealt with, then what they have heard of."""

        def familiarity(item: Item) -> tuple[bool, bool]:
            return item.closed_by_hand, self._store.outbox.was_said(item.id)

        items = self._store.items.in_thread(thread, closed_since=closed_since)
        loops = [item for item in items if item.kind.traits.is_loop]
        return sorted(loops, key=familiarity, reverse=True)

    def _with_grounds(
        self, recent: Sequence[StoredLetter], items: Sequence[Item]
    ) -> dict[str, StoredLetter]:
        """The recent letters and the older ones that open items rest on, by Message-ID."""
        letters = {stored.letter.envelope.message_id: stored for stored in recent}
        grounds = {message_id for item in items if item.is_open for message_id in item.about}
        for message_id in sorted(grounds - letters.keys()):
            stored = self._store.letters.get(message_id)
            if stored is not None:
                letters[message_id] = stored
        return letters

    def _close(self, item: Item | None, loop: Loop) -> None:
        if item is not None:
            settle(self._store, replace(item, last_at=loop.last_at), loop.step, self._now)

    def _item_of(
        self, loop: Loop, thread: int, copies: Sequence[Copy], letters: Iterable[StoredLetter]
    ) -> Item:
        """A loop's item, with the person's name, the thread's sources and a link to the mail."""
        person = loop.person
        if not person.name:
            known = self._store.people.get(person.email)
            if known:
                person = known.address
        sources = sorted({copy.source for stored in letters for copy in stored.copies})
        first_sync = min(self._first_syncs.get(source, self._now) for source in sources)
        return replace(
            rules.loop_item(loop, thread, self._schedule),
            person=person,
            sources=tuple(sources),
            link=next((copy.link for copy in reversed(copies) if copy.link), ""),
            backlog=rules.is_backlog(loop, first_sync, self._schedule),
        )

    def _keep_open(
        self, loop: Loop, found: Item, stored: Item | None, items: Sequence[Item]
    ) -> None:
        if stored is None and found.kind == Kind.PROMISE:
            found = self._with_due_of_request(found, items)
        is_old_news = self._was_read_by_older_reader(loop, found.sources)
        if stored is not None:
            found = replace(found, key=stored.key)
            if is_old_news:
                found = rules.after_rereading(found, stored)
        elif has_expired(found, self._schedule, self._last_read(found.sources)):
            return  # one that ran out only while we were not reading is still to be heard
        elif is_old_news:
            if rules.was_closed_with_another(loop, items):
                return
            is_pressing = rules.has_deadline_after(loop, self._now, self._schedule)
            found = replace(found, backlog=not is_pressing)
        record_found(self._store, found, self._now)

    def _last_read(self, sources: Sequence[str]) -> datetime:
        return min(self._now, *(self._last_reads.get(source, self._now) for source in sources))

    def _with_due_of_request(self, promise: Item, items: Sequence[Item]) -> Item:
        """A promise keeps the deadline that the owner gave the request which it replaces."""
        for item in items:
            if item.own_due and item.about[0] in promise.about:
                request = self._store.items.get(item.id)
                if request and request.step == Step.BECAME_PROMISE:
                    return with_own_due(promise, item.own_due)
        return promise

    def _was_read_by_older_reader(self, loop: Loop, sources: Sequence[str]) -> bool:
        for source in sources:
            rereading = self._store.rereading.get(source)
            if rereading and rereading.old_until and loop.raised_at <= rereading.old_until:
                return True
        return False
