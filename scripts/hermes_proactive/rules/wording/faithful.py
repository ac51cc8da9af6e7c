"""Whether a model's rewording of a note still says what the note said."""

import re
from collections.abc import Iterable

from hermes_proactive.rules.wording.neutral import neutral

# "17:00", "3"
_NUMBER = re.compile(r"\d+(?::\d+)?")

_QUOTATION_OR_NAME = re.compile(
    r"""
    (?<=[“«]).+(?=[”»])        # what stands between quotation marks
    | (?<=[\w,(][ ])[A-Z]\w+   # a capitalised word inside a sentence: "you promised Priya"
    """,
    re.VERBOSE,
)


def is_faithful(note: str, reworded: str, key_words: Iterable[str]) -> bool:
    """Whether it keeps the numbers, quotation and names, and adds no link or markup.

    Each of `key_words` must be in both texts or in neither, so that no day is dropped or invented.
    """
    if neutral(reworded) != reworded:
        return False
    if _numbers(note) != _numbers(reworded):
        return False
    for fact in (*key_words, *_QUOTATION_OR_NAME.findall(note)):
        if _mentions(note, fact) != _mentions(reworded, fact):
            return False
    return True


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def _mentions(text: str, fact: str) -> bool:
    return fact.strip().lower() in text.lower()
