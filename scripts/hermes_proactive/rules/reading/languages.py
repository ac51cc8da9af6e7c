"""What the reader knows of each language, and which language a text is in."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from hermes_proactive.model.languages import ENGLISH, language_codes, language_folder, read_table
from hermes_proactive.rules.reading import notation
from hermes_proactive.rules.reading.notation import Entry
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.text import plain

_LATIN_WORD = lazy("[a-z]+'?")  # "the", or the "l'" of "l'eau"
_SAMPLE_LENGTH = 400  # characters in which common words are counted
_CONVINCING_WORDS = 4  # so many common words outweigh any letters of another script


class Language(dict[str, re.Pattern[str]]):
    """A language's traits, and its cues by name. `reading/traits.toml` explains each trait.

    A cue is compiled when it is first looked up. It expects plain text that starts with a space.
    """

    def __init__(self, code: str) -> None:
        self.code = code
        self.folder = language_folder(code) / "reading"
        traits = read_table(self.folder / "traits.toml")
        self.script: str = traits["script"]
        self.spaced: bool = traits["spaced"]
        self.space_between_lines: bool = traits["space_between_lines"]
        self.verb_last: bool = traits["verb_last"]
        self.asks_with_full_stop: bool = traits["asks_with_full_stop"]
        self.date_order: str = traits["date_order"]
        self.common = frozenset(map(plain, traits["common_words"]))
        self._lead_words: list[str] = traits["lead_words"]
        self._addressee: Entry | None = traits.get("addressee")

    def __missing__(self, cue: str) -> re.Pattern[str]:
        self[cue] = self.compile(self.entries[cue])
        return self[cue]

    def compile(self, entries: Sequence[Entry]) -> re.Pattern[str]:
        """One regular expression for some entries of a cue."""
        return notation.compile_cue(entries, self.parts, self._lead_words, spaced=self.spaced)

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """The entries of every cue, as the files have them."""
        entries = {}
        for path in sorted((self.folder / "cues").glob("*.toml")):
            entries.update(read_table(path))
        return entries

    @cached_property
    def parts(self) -> dict[str, str]:
        """The pieces that cues share, by name."""
        return notation.patterns_by_name(read_table(self.folder / "cue_parts.toml"))

    @cached_property
    def addressee(self) -> re.Pattern[str] | None:
        """What finds the name that a sentence addresses, where no capital letter shows it."""
        if self._addressee is None:
            return None
        return re.compile(notation.pattern_of(self._addressee))


@cache
def language(code: str) -> Language:
    return Language(code)


@cache
def latin_languages() -> tuple[Language, ...]:
    """The languages that are written in the Latin alphabet, English first."""
    languages = map(language, language_codes())
    return tuple(one for one in languages if not one.script)


@cache
def _scripts() -> dict[str, re.Pattern[str]]:
    """For each language with letters of its own, what finds one of them."""
    languages = map(language, language_codes())
    return {one.code: re.compile(one.script) for one in languages if one.script}


def script_of(text: str) -> str:
    """The code of the language whose own letters a text has most of. Empty if it has none."""
    if text.isascii():
        return ""
    best_code = ""
    best_count = 0
    for code, letter in _scripts().items():
        count = len(letter.findall(text))
        if count > best_count:
            best_code = code
            best_count = count
    return best_code


def detect(text: str, default: str = ENGLISH) -> Language:
    """The language of a plain text. `default` settles a tie, and failing that English does."""
    words = _LATIN_WORD.findall(text, 0, _SAMPLE_LENGTH)
    best = language(ENGLISH)
    best_count = 0
    for candidate in latin_languages():
        count = sum(word in candidate.common for word in words)
        wins_tie = count == best_count and candidate.code == default
        if count > best_count or wins_tie:
            best = candidate
            best_count = count

    if best_count < _CONVINCING_WORDS:
        script = script_of(text)
        if script:
            return language(script)
    return best
