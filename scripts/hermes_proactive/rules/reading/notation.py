"""Turns the patterns in a language's `reading` folder into regular expressions.

references/reading.md explains the notation.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hermes_proactive.rules.reading.patterns import PLACEHOLDER, without_captures
from hermes_proactive.rules.reading.text import plain

Entry = Mapping[str, Any]  # one table of a TOML file, with its `pattern`

_NOT_ASCII = r"[^ -~]+"
# A tilde outside a character class: the one in "if~anything", but not the one in "[.!~]".
_GAP_MARK = r"~(?![^\[\]()]*\])"
_GAP = "[^,;?!]{0,45}?"  # up to 45 characters of the same clause

# Where a clause can start: after the text's leading space, or after punctuation.
_CLAUSE_START = "((?<=^ )|(?<=[,;:!_-] ))"
_CLAUSE_START_UNSPACED = r"(?<=[\s,;:!])"
_MAX_LEAD_WORDS = 3
_NOT_INSIDE_A_WORD = r"(?!(?<=\w)\w)"


def pattern_of(entry: Entry) -> str:
    """An entry's pattern on one line. A long one is wrapped in its file."""
    pattern: str = entry["pattern"]
    return pattern.replace("\n", "")


def patterns_by_name(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {name: pattern_of(entry) for name, entry in entries.items()}


def in_plain_spelling(pattern: str) -> str:
    """Spell a pattern's letters as `plain` spells a text's. ASCII stays, for the sake of "\\W"."""
    return re.sub(_NOT_ASCII, lambda letters: plain(letters[0]), pattern)


def expand(pattern: str, parts: Mapping[str, str], *, spaced: bool) -> str:
    """The regular expression that a pattern in our notation stands for."""
    pattern = _with_parts(pattern, parts)
    pattern = in_plain_spelling(pattern)
    pattern = without_captures(pattern)
    pattern = re.sub(_GAP_MARK, _GAP, pattern)
    if spaced:
        return pattern
    return pattern.replace(" ", " ?")


def _with_parts(pattern: str, parts: Mapping[str, str]) -> str:
    """Put each named piece in its place. A piece may name others."""

    def piece(placeholder: re.Match[str]) -> str:
        inner = _with_parts(parts[placeholder[1]], parts)
        return f"({inner})"

    return re.sub(PLACEHOLDER, piece, pattern)


def compile_cue(
    entries: Sequence[Entry],
    parts: Mapping[str, str],
    lead_words: Sequence[str],
    *,
    spaced: bool,
) -> re.Pattern[str]:
    """One regular expression for all the entries of a cue. Earlier entries are tried first."""
    alternatives = []
    openers = []
    for entry in entries:
        if entry.get("opens_clause"):
            openers.append(pattern_of(entry))
        else:
            alternatives.append(pattern_of(entry))
    if openers:
        alternatives.append(_at_clause_start(openers, lead_words, spaced=spaced))

    expression = expand("|".join(alternatives), parts, spaced=spaced)
    if spaced:
        # Starting with a space is much faster than starting with "\b".
        expression = f" (?:{expression}){_NOT_INSIDE_A_WORD}"
    return re.compile(expression)


def _at_clause_start(patterns: Sequence[str], lead_words: Sequence[str], *, spaced: bool) -> str:
    """A pattern for any of `patterns` where it opens a clause, after a few words like "so"."""
    start = _CLAUSE_START_UNSPACED
    if spaced:
        start = _CLAUSE_START
    lead = "|".join(lead_words)
    opener = "|".join(patterns)
    return f"{start}(({lead}) ){{0,{_MAX_LEAD_WORDS}}}({opener})"
