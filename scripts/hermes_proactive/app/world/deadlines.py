"""Bring the `deadline` items of some senders into line with their letters."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import record_found, settle
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.observations import StoredLetter
from hermes_proactive.model.people import Owner
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.errands.items import deadline_item
from hermes_proactive.rules.errands.senders import first_mails
from hermes_proactive.rules.errands.tracking import Deadline, find_deadlines
from hermes_proactive.rules.schedule import Schedule

LETTERS_PLAYED = 40  # the last errands and receipts of one sender
ANSWERS_PLAYED = 10  # the last letters of an errand's thread


def note_senders(store: Store, letters: Iterable[Letter], owner: Owner) -> set[str]:
    """Remember when each sender first wrote, even in mail that is not kept. Returns the changed."""
    changed = set()
    for sender, sent_at in first_mails(letters, owner).items():
        first_at = store.first_mails.get(sender)
        if first_at is None or sent_at < first_at:
            store.first_mails.put(sender, sent_at)
            changed.add(sender)
    return changed


def refresh_deadlines(
    store: Store, senders: Iterable[str], owner: Owner, schedule: Schedule, now: datetime
) -> None:
    """Open, change or close the items of each sender's errands."""
    for sender in sorted(senders):
        _Correspondence(store, sender, owner, schedule, now).refresh()


class _Correspondence:
    """One sender's errands and receipts, with the threads that they lie in."""

    def __init__(
        self, store: Store, sender: str, owner: Owner, schedule: Schedule, now: datetime
    ) -> None:
        self._store = store
        self._sender = sender
        self._owner = owner
        self._schedule = schedule
        self._now = now
        self._letters: dict[str, StoredLetter] = {}
        self._threads: dict[str, int] = {}  # of the letters that have errands
        for stored in store.contacts.latest_with(sender, LETTERS_PLAYED):
            message_id = stored.letter.envelope.message_id
            self._letters[message_id] = stored
            if stored.letter.errands:
                self._threads[message_id] = store.letters.thread_of(message_id)

    def refresh(self) -> None:
        if not self._threads:
            return
        store = self._store
        letters = [stored.letter for stored in self._letters.values()]
        first_at = store.first_mails.get(self._sender)
        deadlines = find_deadlines(
            letters + self._owners_answers(), first_at, self._was_written_to, self._owner
        )
        unclaimed = self._items()
        for deadline in deadlines:
            item = next((one for one in unclaimed if deadline.is_shown_by(one)), None)
            if item:
                unclaimed.remove(item)
            self._follow(deadline, item)
        if len(letters) < LETTERS_PLAYED:  # or else what vouched for them may be out of view
            for item in unclaimed:
                settle(store, item, Step.GONE, self._now)

    def _was_written_to(self, email: str) -> bool:
        person = self._store.people.get(email)
        return person is not None and person.was_written_to

    def _owners_answers(self) -> list[Letter]:
        answers = []
        for thread in set(self._threads.values()):
            for stored in self._store.letters.in_thread(thread, last=ANSWERS_PLAYED):
                is_own = stored.letter.envelope.sender.email in self._owner.addresses
                if is_own and not stored.letter.errands:
                    answers.append(stored.letter)
        return answers

    def _items(self) -> list[Item]:
        """The stored items that rest on these letters, the oldest first."""
        items = []
        for thread in set(self._threads.values()):
            for item in self._store.items.in_thread(thread):
                if item.kind == Kind.DEADLINE and not self._threads.keys().isdisjoint(item.about):
                    items.append(item)
        return sorted(items, key=lambda item: item.id)

    def _follow(self, deadline: Deadline, item: Item | None) -> None:
        store = self._store
        copies = [copy for one in deadline.about for copy in self._letters[one].copies]
        if deadline.is_settled:
            settle(store, item, Step.ANSWERED, self._now)
            return
        if not copies:
            settle(store, item, Step.GONE, self._now)
            return

        found = replace(
            deadline_item(deadline, self._threads[deadline.about[0]], self._schedule),
            sources=tuple(sorted({copy.source for copy in copies})),
            link=next((copy.link for copy in reversed(copies) if copy.link), ""),
        )
        if item:
            record_found(store, replace(found, key=item.key, raised_at=item.raised_at), self._now)
        elif self._schedule.deadline(deadline.errand.due) > self._first_sync(found):
            record_found(store, found, self._now)

    def _first_sync(self, item: Item) -> datetime:
        """What was due before it has been dealt with long since, or cannot be helped."""
        healths = [self._store.health.get(source) for source in item.sources]
        return min((health.first_at for health in healths if health), default=self._now)
