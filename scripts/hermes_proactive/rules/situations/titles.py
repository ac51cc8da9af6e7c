"""What an event's title says. The words are in each language's `words/calendar.toml`.

A calendar mixes languages, so the words of all of them apply.
"""

import re
from functools import cache

from hermes_proactive.model.languages import words_in_any_language

LONGEST_TITLE = 200  # of an absence; the rest is not looked at


def names_an_occasion(title: str) -> bool:
    """Whether the title is that of somebody's birthday or anniversary."""
    if not _occasion().search(title):
        return False
    return not _no_occasion().search(title)


def names_an_absence(title: str) -> bool:
    """Whether the whole title says that the owner is away.

    "Tom out of office" and "Holiday planning" do not.
    """
    title = title[:LONGEST_TITLE].strip()
    return _absence().fullmatch(title) is not None


def _any_of(name: str) -> str:
    """A pattern that matches any entry of one word list."""
    entries = words_in_any_language("calendar", name)
    return "(?:" + "|".join(map(re.escape, entries)) + ")"


def _either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


@cache
def _occasion() -> re.Pattern[str]:
    return _either(
        rf"\b{_any_of('occasions')}\b",  # "Mum's birthday"
        _any_of("occasions_inside_words"),  # a cake, or a script that has no spaces
    )


@cache
def _no_occasion() -> re.Pattern[str]:
    return _either(
        rf"^{_any_of('errands')}\b",  # "Buy birthday cake"
        rf"\b{_any_of('no_occasions')}\b",  # "Birthday present"
        _any_of("no_occasions_inside_words"),
        rf"\b{_any_of('famous_people')}['’]s {_any_of('public_birthdays')}",  # "King's Birthday"
    )


@cache
def _absence() -> re.Pattern[str]:
    # "on summer vacation"
    leave = rf"(?:{_any_of('leave_leads')} )?(?:{_any_of('leave_sorts')} )?{_any_of('leaves')}"
    return _either(
        rf"\W*{_any_of('absence_openings')}(?:\b.*)?",  # "OOO until Monday"
        rf"\W*{leave}\W*",  # "Vacation!"
        rf"\W*{leave}\s+{_any_of('leave_places')}\s.*",  # "Vacation in Rome"
        rf"\W*{leave}\s*[-–:(].*",  # "Vacation (Rome)"
        rf"\W*{_any_of('absence_titles')}",
    )
