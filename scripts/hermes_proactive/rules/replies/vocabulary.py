"""The words of a reply in every language, from each one's `words/replies.toml`."""

import re

from hermes_proactive.model.languages import language_codes, pattern_for_any, words
from hermes_proactive.model.verbs import Verb

_TOPIC = "replies"
_FULL_WIDTH_OFFSET = 0xFEE0  # from "!" to its full-width form, and so on up to "~"
_PLAIN_PUNCTUATION = {"’": "'", "。": ".", "、": ",", "\u3000": " ", "\xa0": " "}


def any_of(name: str) -> str:
    """A pattern that matches any entry of one word list, in any language."""
    return pattern_for_any(_TOPIC, name)


def _plain_characters() -> dict[int, str]:
    table = {}
    for code_point in range(ord("!"), ord("~") + 1):
        table[code_point + _FULL_WIDTH_OFFSET] = chr(code_point)
    for typed, plain in _PLAIN_PUNCTUATION.items():
        table[ord(typed)] = plain
    for language in language_codes():
        for typed, plain in words(language, _TOPIC).get("plain_letters", ()):
            table[ord(typed)] = plain
    return table


_PLAIN_CHARACTERS = _plain_characters()


def simplified(text: str) -> str:
    """The text without full-width forms, curly apostrophes and optional accents.

    One character replaces one, so a position in the result is the same position in `text`.
    """
    return text.translate(_PLAIN_CHARACTERS)


def verbs_by_word() -> dict[str, Verb]:
    """The verb that each word stands for. The words are simplified."""
    verbs = {}
    for language in language_codes():
        for name, synonyms in words(language, _TOPIC).get("verbs", {}).items():
            for word in synonyms:
                verbs[simplified(word)] = Verb(name)
    return verbs


def means_none(text: str) -> bool:
    """Whether a text is the "none" of "due 7 none"."""
    return bool(re.fullmatch(f"(?i){any_of('none_words')}", simplified(text).strip(" .!")))
