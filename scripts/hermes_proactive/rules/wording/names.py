"""What the owner would call a person."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from hermes_proactive.model.languages import words_in_any_language
from hermes_proactive.model.people import Address
from hermes_proactive.rules.wording.neutral import shorten, visible

LONGEST_NAME = 40
SHORTEST_GIVEN_NAME = 3

# "Becker, Tom", "Becker, Tom J." and "Becker Jr., Tom"
_SURNAME_FIRST = re.compile(
    r"(?P<surname>[^\s,]+)(?: [JS]r\.?| I{2,3})?, (?P<given>[^\s,]+)(?: \w\.?)?"
)
_MIDDLE_INITIAL = re.compile(r"(?<=\w) \w\.(?= \w)")  # "Tom J. Becker"


class Names:
    """Calls each person by the shortest name that no one else could be meant by.

    `known` are all whom the owner knows, and `current` those with whom something is open. Neither
    is asked for until a name is needed.
    """

    def __init__(
        self,
        known: Callable[[], Iterable[Address]] = tuple,
        current: Callable[[], Iterable[Address]] = tuple,
    ) -> None:
        self._known = known
        self._current = current

    def of(self, person: Address | None, *, full: bool = False) -> str:
        """For example "Tom", or "Tom Becker", or "Tom Becker (tom@becker.example)"."""
        if person is None:
            return ""
        whole = short_name(person, full=True)
        if self._addresses_by_whole_name[whole.casefold()] - {person.email}:
            return f"{whole} ({person.email})"
        given = short_name(person)
        if full or self._whole_names_by_given[given.casefold()] - {whole.casefold()}:
            return whole
        return given

    @cached_property
    def _addresses_by_whole_name(self) -> defaultdict[str, set[str]]:
        """Only of those with something open: most such pairs are one person with two addresses."""
        addresses = defaultdict(set)
        for person in self._current():
            addresses[short_name(person, full=True).casefold()].add(person.email)
        return addresses

    @cached_property
    def _whole_names_by_given(self) -> defaultdict[str, set[str]]:
        names = defaultdict(set)
        for person in (*self._known(), *self._current()):
            whole = short_name(person, full=True).casefold()
            given, _, surname = whole.partition(" ")
            if surname:
                names[given].add(whole)
        return names


def short_name(person: Address | None, *, full: bool = False) -> str:
    """A given name where there plainly is one, else the whole name, else the address."""
    if person is None:
        return ""
    name = visible(person.name).strip("\"' ")
    if not name or "@" in name:
        return person.email
    inverted = _SURNAME_FIRST.fullmatch(name)
    if inverted:
        name = f"{inverted['given']} {inverted['surname']}"
    name = _MIDDLE_INITIAL.sub("", name)
    words = name.split()
    if not full and len(words) == 2 and _is_given_name(words[0]):
        return words[0]
    return shorten(name, LONGEST_NAME)


def _is_given_name(word: str) -> bool:
    if not word.istitle() or len(word) < SHORTEST_GIVEN_NAME:
        return False
    titles = words_in_any_language("wording", "not_given_names")
    return word.lower().rstrip(".") not in titles
