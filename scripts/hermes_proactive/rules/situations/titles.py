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


def names_an_absence(title: str, *, lasts_all_day: bool = False) -> bool:
    """Whether the whole title says that whoever made the event is away.

    "Tom out of office" and "Holiday planning" do not. "Vacation Mallorca" does if the event lasts
    all day.
    """
    title = title[:LONGEST_TITLE].strip()
    if _absence().fullmatch(title):
        return True
    if not lasts_all_day or _no_absence().search(title):
        return False
    return _leave_and_more().fullmatch(title) is not None


def mentions_an_absence(title: str) -> bool:
    """Whether the title says that anybody is away, as "Tom OOO" does."""
    title = title[:LONGEST_TITLE].strip()
    if _no_absence().search(title):
        return False
    return _anybodys_absence().search(title) is not None


def names_only_busy_time(title: str) -> bool:
    """Whether the title says no more than that the time is taken."""
    return _placeholder().fullmatch(title[:LONGEST_TITLE].strip()) is not None


def names_a_cancellation(title: str) -> bool:
    """Whether the title is marked as Outlook marks it: "Canceled: Budget review"."""
    return _cancellation().match(title) is not None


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


def _leave() -> str:
    """A pattern for words such as "on summer vacation". Some scripts put no space between them."""
    return rf"(?:{_any_of('leave_leads')} )?(?:{_any_of('leave_sorts')} ?)?{_any_of('leaves')}"


@cache
def _absence() -> re.Pattern[str]:
    leave = _leave()
    return _either(
        rf"\W*{_any_of('absence_openings')}(?:\b.*)?",  # "OOO until Monday"
        rf"\W*{leave}\W*",  # "Vacation!"
        rf"\W*{leave}\s+{_any_of('leave_places')}\s.*",  # "Vacation in Rome"
        rf"\W*{leave}\s*[-–:(].*",  # "Vacation (Rome)"
    )


@cache
def _leave_and_more() -> re.Pattern[str]:
    return _either(rf"\W*{_leave()}\W.*")  # "Vacation Mallorca"


@cache
def _no_absence() -> re.Pattern[str]:
    return _either(
        rf"\b{_any_of('no_absences')}s?\b",  # "Holiday party"
        _any_of("no_absences_inside_words"),
    )


@cache
def _anybodys_absence() -> re.Pattern[str]:
    return _either(
        rf"\b{_any_of('absence_openings')}\b",  # "Tom OOO until Monday"
        rf"\b{_leave()}\W*$",  # "Tom on vacation"
        rf"^\W*{_leave()}\s*[-–:(]",  # "PTO: Tom"
    )


@cache
def _placeholder() -> re.Pattern[str]:
    return _either(
        "",  # a calendar that is shared without its details
        rf"\W*{_any_of('placeholders')}\W*",  # "Busy"
        rf"\W*{_any_of('placeholders')}\s*[(\[].*",  # "Busy (personal)"
    )


@cache
def _cancellation() -> re.Pattern[str]:
    return _either(
        rf"\s*{_any_of('cancellations')}\s*[:：]",  # "Canceled: Review"
        rf"\s*[(\[]{_any_of('cancellations')}[)\]]",  # "[Cancelled] Review"
    )
