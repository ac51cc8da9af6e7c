"""Which addresses are one person."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from hermes_proactive.model.languages import pattern_for_any
from hermes_proactive.model.people import Address, Person
from hermes_proactive.rules.learning.vocabulary import DENSE_LETTER

Circle = tuple[str, ...]  # the addresses of one person, in order

# A name that is an address, or that of a desk: "Acme Support".
_ROLE = re.compile(f"@|{pattern_for_any('learning', 'roles')}")

# What is left out when addresses are compared: "tom.becker+news@example.com" is "tombecker".
_ADDRESS_TRIMMINGS = re.compile(r"[+@].*|[._-]")


class Circles(dict[str, Circle]):
    """From an address to all the addresses of its person."""

    def of(self, person: Address) -> Circle:
        return self.get(person.email, (person.email,))


def find_circles(people: Iterable[Person], *, by_name_alone: bool = False) -> Circles:
    """Group the addresses that have the same full name and the same word before the @.

    Anyone can borrow both, so only addresses that the owner has written to count. The name alone
    is enough for a question, never for an effect.
    """
    groups = defaultdict(list)
    for person in people:
        if not person.was_written_to:
            continue
        name_words = _full_name(person.address.name)
        if not name_words:
            continue
        mailbox = ""
        if not by_name_alone:
            mailbox = _ADDRESS_TRIMMINGS.sub("", person.address.email)
        groups[name_words, mailbox].append(person.address.email)

    circles = Circles()
    for emails in groups.values():
        for email in emails:
            circles[email] = tuple(sorted(emails))
    return circles


@lru_cache(maxsize=8192)
def _full_name(name: str) -> tuple[str, ...]:
    """The words of a person's full name, sorted; none for a part of a name, or a role."""
    name = name.casefold()
    words = sorted(re.findall(r"\w\w+", name))
    is_full = len(words) > 1 or re.fullmatch(f"{DENSE_LETTER}{{3}}", name)
    if not is_full or _ROLE.search(name):
        return ()
    return tuple(words)
