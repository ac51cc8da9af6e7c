"""One spelling for each character, so that patterns need not list them all."""

import unicodedata
from functools import cache

from hermes_proactive.model.languages import words_in_any_language

_ACCENTED_LETTERS = range(0xC0, 0x180)
_WIDE_FORMS = range(0xFF01, 0xFF5F)
_WIDE_FORM_OFFSET = 0xFEE0  # from an ASCII character to its wide form

# Each plain mark, and the characters that count as it.
_MARKS = {
    " ": "\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}",
    "'": "’‘ʼ`´",
    '"': "“”«»„",
    "-": "–—‑−",
    ".": "。",
    ",": "、",
    "~": "〜",
}


def plain(text: str) -> str:
    """A text in lower case, without accents, wide forms or variant characters.

    Every character keeps its position, so a match in the result points into the original.
    """
    if text.isascii():
        return text.lower()
    return text.translate(_plain_characters()).lower()


def for_cues(text: str) -> str:
    """A text as cues expect it: plain, on one line, after one space."""
    return " " + plain(text).replace("\n", " ")


@cache
def _plain_characters() -> dict[int, str]:
    """The translation table from each character to its plain spelling."""
    table = {}
    for code in _ACCENTED_LETTERS:
        letter_and_accents = unicodedata.normalize("NFD", chr(code))
        table[code] = letter_and_accents[0]
    for code in _WIDE_FORMS:
        table[code] = chr(code - _WIDE_FORM_OFFSET)
    for pair in words_in_any_language("mail_sentences", "variant_characters"):
        table[ord(pair[0])] = pair[1]
    for mark, variants in _MARKS.items():
        for variant in variants:
            table[ord(variant)] = mark
    return table
