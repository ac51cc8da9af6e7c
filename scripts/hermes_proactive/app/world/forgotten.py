"""People who were forgotten, and must not come back with the next sync."""

import re

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.events import Event
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Address
from hermes_proactive.rules import forgetting

_START = re.compile(rf"{forgetting.MENTION_START}\w")
_END = re.compile(forgetting.MENTION_END)


class Forgotten:
    """Takes them out of what a source gives. False while nobody has been forgotten.

    Only the length and a keyed hash of each address and name are kept. A text is searched by
    hashing every stretch of such a length that could be a mention.
    """

    def __init__(self, store: Store) -> None:
        self._blind = store.blind
        self._shelf = store.forgotten
        self._fingerprints = set(self._shelf.all())

    def __bool__(self) -> bool:
        return bool(self._fingerprints)

    def add(self, term: str) -> None:
        length, digest = self._fingerprint(term.lower())
        self._fingerprints.add((length, digest))
        self._shelf.put(digest, (length, digest))

    def others(self, people: tuple[Address, ...]) -> tuple[Address, ...]:
        return forgetting.people_without(people, self._names)

    def letter(self, letter: Letter) -> Letter | None:
        return forgetting.letter_without(letter, self._names)

    def event(self, event: Event) -> Event | None:
        return forgetting.event_without(event, self._names)

    def _fingerprint(self, text: str) -> tuple[int, str]:
        return len(text), self._blind("forgotten", text)

    def _names(self, text: str) -> bool:
        lengths = {length for length, _ in self._fingerprints}
        for first_letter in _START.finditer(text):
            start = first_letter.start()
            for length in lengths:
                end = start + length
                if not _END.match(text, end):
                    continue
                if self._fingerprint(text[start:end]) in self._fingerprints:
                    return True
        return False
