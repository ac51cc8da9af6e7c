"""Finds date and time phrases by a language's rules. references/reading.md explains their notation."""

import re
from functools import cache
from typing import NamedTuple

from hermes_proactive.rules.reading.languages import language, table
from hermes_proactive.rules.reading.text import plain

_NUMERIC = r"""
date (?P<y>(19|20)\d\d)[-/.]\s?(?P<mm>\d\d?)[-/.]\s?(?P<d>\d\d?)
numeric (?P<a>\d\d?)([-/]|(?P<dot>\.))(?P<b>\d\d?)[-/.](?P<y>(19|20)\d\d)
numeric? (?P<a>\d\d?)([-/]|(?P<dot>\.))(?P<b>\d\d?)[-/.](?P<y>\d\d)
numeric? (?P<a>\d\d?)\s?/\s?(?P<b>\d\d?)(?!\s(of|des?|du)\b)
numeric? (?P<a>\d\d?)(?P<dot>\.)(?P<b>0[1-9]|1[0-2]|\d(?=\.))(\.|(?=\s?([,;!?)]|$)))
"""
_REACH = 36  # how far a phrase can extend from a hint


class Phrase(NamedTuple):
    start: int
    end: int
    kind: str
    weak: bool
    fields: dict[str, int]


class Grammar:
    def __init__(self, code: str) -> None:
        self._language = language(code)
        self.source = source = self._language.source
        self._numbers, self._words = (
            _counted(source["numbers"]),
            {n: _counted(w) for n, w in table(source["words"]).items()},
        )
        self._parts = {
            name: f"(?P<{name}>{'|'.join(words)})" for name, words in self._words.items()
        }
        self._parts |= table(source["date_parts"])
        self.compile, self._rules = cache(self._compile), cache(self._load)
        self._around = table(source["around"])

    def near(self, cue: str, text: str, at: int) -> re.Match[str] | None:
        """A cue that ends just before a position or, if it is named `..._after`, starts there."""
        source = self._around.get(cue, "(?!)")
        if cue.endswith("_after"):
            return self.compile(source).match(text, at)
        return self.compile(r"(?<!\w)" * self._language.spaced + f"({source}) $").search(
            text, max(0, at - 50), at
        )

    def joins(self, gap: str) -> bool:
        return len(gap) < 24 and bool(self.compile(self._around["join"]).fullmatch(gap))

    def phrases(self, text: str, *, typed: bool = False) -> list[Phrase]:
        """The days, clock times and parts of a day in a plain text. Of overlapping phrases, the longest wins."""
        hints = (
            [0, len(text)]
            if typed
            else [one.start() for one in self.compile(self._around["hint"]).finditer(text)]
        )
        if not hints:
            return []
        sources = [self.source["typed"]] * typed + [self.source["rules"], "part {part}"]
        sources += [_NUMERIC] * bool(re.search(r"\d ?[-/.] ?\d", text))
        window = max(0, hints[0] - _REACH), hints[-1] + _REACH
        found = [
            (kind, m)
            for one in sources
            for kind, rule in self._rules(one)
            for m in rule.finditer(text, *window)
        ]
        kept: list[Phrase] = []
        for kind, match in sorted(found, key=lambda pair: -len(pair[1][0]))[:60]:
            if all(match.end() <= old.start or old.end <= match.start() for old in kept):
                kept.append(
                    Phrase(*match.span(), kind.rstrip("?"), kind[-1] == "?", self._fields(match))
                )
        return sorted(kept)

    def part_of_day(self, text: str) -> int | None:
        found = self.compile("{part}").search(text)
        return found and self._fields(found)["part"]

    def _compile(self, source: str) -> re.Pattern[str]:
        """A field may stand in several alternatives, so each group's name gets a number."""
        pattern = self._language.expand(source, self._parts)
        return re.compile(
            re.sub(r"\?P<(\w+)>", lambda group: f"?P<{group[1]}{group.start()}>", pattern)
        )

    def _load(self, source: str) -> list[tuple[str, re.Pattern[str]]]:
        before, after = (
            (r"\b(?<![/$#@])", r"(?![\w/@%])")
            if self._language.spaced
            else ("", r"(?!(?<=\d)[\d/%])")
        )
        lines = (line.split(" ", 1) for line in source.strip().splitlines())
        return [
            (kind, self.compile(rf"{before}(?!((?<=\d)|(?<=\d[.:]))\d)({rule}){after}"))
            for kind, rule in lines
        ]

    def _fields(self, match: re.Match[str]) -> dict[str, int]:
        fields = {}
        for group, word in match.groupdict().items():
            if word is not None and (words := self._words.get(name := group.rstrip("0123456789"))):
                tries = (
                    (self.compile(one).match(match.string, match.start(group)), n)
                    for one, n in words.items()
                )
                fields[name] = max((found.end(), value) for found, value in tries if found)[1]
            elif word is not None:
                fields[name] = self._count(word)
        return fields

    def _count(self, word: str) -> int:
        """The number in "21st", "twenty-first", "二十一" or "二零一五"."""
        if digits := re.search(r"\d+", word):
            return int(digits[0])
        pieces = re.findall("|".join(sorted(self._numbers, key=len, reverse=True)), word)
        values = [self._numbers[piece] for piece in pieces]
        if len(values) == 4 and all(0 <= value < 10 for value in values):
            return int("".join(map(str, values)))
        total = last = 0
        for value in values:
            total += last * (value - 1) if value in (10, 1000) and 0 < last < 10 else value
            last = value
        return total


def _counted(source: str) -> dict[str, int]:
    """Entries between semicolons, each worth one more than the last unless it starts with "N="."""
    values, value = {}, 0
    for entry in re.split(r";\|?", source.strip().replace("\n", "")):
        number, pattern = entry.split("=", 1) if re.match(r"-?\d+=", entry) else (value + 1, entry)
        values[re.sub(r"[^ -~]+", lambda found: plain(found[0]), pattern)] = value = int(number)
    return values


grammar = cache(Grammar)
