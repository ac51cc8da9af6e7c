"""Each language's patterns, compiled on first use. references/reading.md explains their notation."""

import re
from collections.abc import Mapping
from functools import cache

from hermes_proactive.model.languages import language_folder
from hermes_proactive.rules.reading.text import lazy, plain

_HANGUL, _HAN, _WORD = lazy("[가-힣]"), lazy("[一-鿿]"), lazy("[a-z]+'?")


class Language(dict[str, re.Pattern[str]]):
    """Cues by name. They expect plain text that starts with a space."""

    def __init__(self, code: str) -> None:
        self.code = code
        _, *sections = re.split(
            r"(?m)^\[([a-z_]+)\]$",
            (language_folder(code) / "reading" / "cues.txt").read_text("utf-8"),
        )
        self.source = dict(zip(sections[::2], map(str.strip, sections[1::2]), strict=True))
        self.spaced = bool(self.source["spaced"])
        self.common = frozenset(plain(self.source["common"]).split())

    def __missing__(self, cue: str) -> re.Pattern[str]:
        source = self.source[cue].replace("\n", "|")
        anywhere, _, opening = f"|{source}".partition("|^")
        if opening:
            edge = "((?<=^ )|(?<=[,;:!_-] ))" if self.spaced else r"(?<=[\s,;:!])"
            anywhere += f"|{edge}(({self.source['lead']}) ){{0,3}}({opening})"
        body = self.expand(anywhere[1:], table(self.source["parts"]))
        self[cue] = re.compile(rf" (?:{body})(?!(?<=\w)\w)" if self.spaced else body)
        return self[cue]

    def expand(self, source: str, parts: Mapping[str, str]) -> str:
        for _ in range(3):  # parts nest
            source = re.sub(r"\{([a-z]+)\}", lambda found: f"({parts[found[1]]})", source)
        source = re.sub(r"[^ -~]+", lambda found: plain(found[0]), source)
        source = re.sub(r"(?<!\\)\((?!\?)", "(?:", source)
        source = re.sub(r"~(?![^\[\]()]*\])", "[^,;?!]{0,45}?", source)
        return source if self.spaced else source.replace(" ", " ?")


def table(source: str) -> dict[str, str]:
    """Lines of a name and a pattern. Lines with one name are alternatives."""
    rows: dict[str, str] = {}
    for name, pattern in (line.split(" ", 1) for line in source.strip().splitlines()):
        rows[name] = f"{rows[name]}|{pattern}" if name in rows else pattern
    return rows


language = cache(Language)


def script_of(text: str) -> str:
    hangul, han = (
        (0, 0) if text.isascii() else (len(_HANGUL.findall(text)), len(_HAN.findall(text)))
    )
    return "" if hangul + han == 0 else "ko" if hangul >= han else "zh"


def detect(text: str, default: str = "en") -> Language:
    """The language of a plain text. `default` settles a tie."""
    words = _WORD.findall(text, 0, 400)
    french, english = (sum(map(language(code).common.__contains__, words)) for code in ("fr", "en"))
    if max(english, french) < 4 and (script := script_of(text)):
        return language(script)
    return language("fr" if french + (default == "fr") > english else "en")
