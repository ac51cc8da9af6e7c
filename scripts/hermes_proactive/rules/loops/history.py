"""What the rest of the mailbox shows about the people in a conversation."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.history import (
    MOST_REMEMBERED,
    MOST_SEQUELS,
    Contact,
    Direction,
    Habits,
)
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Owner

MOST_RECIPIENTS = 12  # of one letter, who are noted as written to
CROWD = 5  # recipients in To, above which a letter is for nobody in particular


def contacts_of(letter: Letter, owner: Owner) -> list[Contact]:
    """Whom a letter puts the owner in touch with, and which way it went."""
    envelope = letter.envelope
    if letter.origin != Origin.PERSON or envelope.is_forged:
        return []
    recipients = [person.email for person in (*envelope.to, *envelope.cc)]
    if envelope.sender.email in owner.addresses:
        others = dict.fromkeys(email for email in recipients if email not in owner.addresses)
        return [Contact(email, Direction.SENT) for email in list(others)[:MOST_RECIPIENTS]]
    if len(envelope.to) > CROWD or owner.addresses.isdisjoint(recipients):
        return [Contact(envelope.sender.email, Direction.BROADCAST)]
    return [Contact(envelope.sender.email, Direction.RECEIVED)]


def _sent_at(entry: tuple[Letter, Direction]) -> datetime:
    return entry[0].envelope.sent_at


class HistoryInMemory:
    """The `History` of letters that are all at hand, as in a scan."""

    def __init__(self, letters: Iterable[Letter], owner: Owner) -> None:
        self._owner = owner
        self._by_person: dict[str, list[tuple[Letter, Direction]]] = defaultdict(list)
        for letter in letters:
            self.add(letter)

    def add(self, letter: Letter) -> None:
        for contact in contacts_of(letter, self._owner):
            insort(self._by_person[contact.email], (letter, contact.direction), key=_sent_at)

    def habits(self, email: str, before: datetime) -> Habits:
        entries = self._by_person[email]
        end = bisect_left(entries, before, key=_sent_at)
        recent = entries[max(0, end - MOST_REMEMBERED) : end]
        return Habits.of([direction for _, direction in recent])

    def letters_with(self, email: str, after: datetime) -> Sequence[Letter]:
        entries = self._by_person[email]
        start = bisect_right(entries, after, key=_sent_at)
        return [letter for letter, _ in entries[start : start + MOST_SEQUELS]]
