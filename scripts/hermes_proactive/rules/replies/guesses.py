"""What a text may mean when it holds no verb of ours. Standard library only.

These are guesses, so without `/nudge` they count only straight after a message of ours.
"""

import re
from difflib import get_close_matches
from unicodedata import normalize

from hermes_proactive.model.languages import words_in_any_language
from hermes_proactive.model.verbs import VERBS, Text, Verb
from hermes_proactive.rules.replies.vocabulary import any_of, verbs_by_word

_SHORTEST_WITH_TYPO = 4  # letters; a shorter word is one letter from too many others
_LONGEST_TIME = 60  # characters
_LEAST_LIKENESS = 0.55

# "remind me tomorrow at 3, please": only words that can be part of a time.
_CLOCK = r"\d\d?[:h]\d\d"
_LENGTH = rf"(?:\d{{1,3}}|{any_of('words_for_one')}) ?{any_of('time_units')}(?![a-z])"
_NAMES_TIME = rf"{_CLOCK}|{_LENGTH}|\d{any_of('time_endings')}|{any_of('time_words')}"
_BESIDE_TIME = rf"[ ,]|\d|{any_of('beside_time')}|{any_of('month_beginnings')}[a-z]*+"
_BARE_TIME = (
    rf"(?i){any_of('snooze_lead_ins')}?(?P<time>(?>{_NAMES_TIME}|{_BESIDE_TIME})+)"
    rf"(?:[ .!]|{any_of('courtesies')})*"
)


def bare_time(line: str) -> str | None:
    """The time in a simplified line that seems to hold nothing else."""
    if len(line) > _LONGEST_TIME:
        return None
    found = re.fullmatch(_BARE_TIME, line)
    if found and re.search(f"(?i){_NAMES_TIME}", found["time"]):
        return found["time"].strip(" ,")
    return None


def mistyped_verb(word: str) -> Verb | None:
    """The one verb for an item that a word misses by a letter. Korean counts its own letters."""
    word = word.lower()
    if word in words_in_any_language("replies", "not_typos"):
        return None
    letters = normalize("NFD", word)
    meant = set()
    for spelling, verb in verbs_by_word().items():
        rule = VERBS[verb]
        right = normalize("NFD", spelling)
        may_be_guessed = rule.takes_item and rule.text is not Text.WORDS
        if may_be_guessed and len(right) >= _SHORTEST_WITH_TYPO and _is_one_slip(letters, right):
            meant.add(verb)
    if len(meant) == 1:
        return meant.pop()
    return None


def nearest_word(word: str) -> str | None:
    """The word for a verb that is most like an unknown one, if any is like it."""
    spellings = {normalize("NFD", spelling): spelling for spelling in verbs_by_word()}
    typed = normalize("NFD", word.lower())
    slips = [letters for letters in spellings if _is_one_slip(typed, letters)]
    nearest = get_close_matches(typed, slips or spellings, n=1, cutoff=_LEAST_LIKENESS)
    if nearest:
        return spellings[nearest[0]]
    return None


def _is_one_slip(typed: str, right: str) -> bool:
    """Whether one letter is wrong, extra or missing, or two have changed places."""
    while typed and right and typed[0] == right[0]:
        typed = typed[1:]
        right = right[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:]
    return right in (typed[1:], swapped) or right[1:] in (typed, typed[1:])
