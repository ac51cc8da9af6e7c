"""What the owner would call a person."""

import re

from hermes_proactive.model.languages import words_in_any_language
from hermes_proactive.model.people import Address
from hermes_proactive.rules.wording.neutral import shorten, visible

LONGEST_NAME = 40
SHORTEST_GIVEN_NAME = 3

# "Becker, Tom" and "Becker, Tom J."
_SURNAME_FIRST = re.compile(r"(?P<surname>[^\s,]+), (?P<given>[^\s,]+)(?: \w\.?)?")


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
    words = name.split()
    if not full and len(words) == 2 and _is_given_name(words[0]):
        return words[0]
    return shorten(name, LONGEST_NAME)


def _is_given_name(word: str) -> bool:
    if not word.istitle() or len(word) < SHORTEST_GIVEN_NAME:
        return False
    titles = words_in_any_language("wording", "not_given_names")
    return word.lower().rstrip(".") not in titles
