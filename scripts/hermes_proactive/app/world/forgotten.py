"""People who must not come back. Only a keyed hash and the length of each address and name are kept."""

import re
from dataclasses import replace

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.events import Event
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Address

_WORD_START = re.compile(r"(?<![a-z0-9])(?<![a-z0-9][._+-])\w")
_WORD_GOES_ON = re.compile(r"[a-z0-9]")


class Forgotten:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._shelf = store.forgotten
        self._terms = set(self._shelf.all())

    def __bool__(self) -> bool:
        return bool(self._terms)

    def _term(self, text: str) -> tuple[int, str]:
        return len(text), self._store.blind("forgotten", text)

    def add(self, text: str) -> None:
        term = self._term(text.lower())
        self._terms.add(term)
        self._shelf.put(term[1], term)

    def mentioned_in(self, text: str) -> bool:
        text, lengths = text.replace("\\n", " ").lower(), {length for length, _ in self._terms}
        return any(
            self._term(text[start.start() : start.start() + length]) in self._terms
            for start in _WORD_START.finditer(text)
            for length in lengths
            if not _WORD_GOES_ON.match(text, start.start() + length)
        )

    def others(self, people: tuple[Address, ...]) -> tuple[Address, ...]:
        return tuple(
            person for person in people if not self.mentioned_in(f"{person.email} {person.name}")
        )

    def letter(self, letter: Letter) -> Letter | None:
        """Without them among its recipients; None if it is from them, only to them, or about them."""
        old = letter.envelope
        envelope = replace(
            old, to=self.others(old.to), cc=self.others(old.cc), reply_to=self.others(old.reply_to)
        )
        letter = replace(letter, envelope=envelope)
        return None if (old.to and not envelope.to) or self.mentioned_in(repr(letter)) else letter

    def event(self, event: Event) -> Event | None:
        event = replace(event, guests=self.others(event.guests))
        return None if self.mentioned_in(repr(event)) else event
