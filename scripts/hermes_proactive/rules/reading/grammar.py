"""Finds date and time phrases by the rules in a language's `reading/dates.toml`."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from hermes_proactive.model.languages import read_table
from hermes_proactive.rules.reading import notation
from hermes_proactive.rules.reading.languages import language
from hermes_proactive.rules.reading.notation import Entry
from hermes_proactive.rules.reading.patterns import NOTHING, any_word, lazy

Fields = Mapping[str, int]  # the value of each named group that matched

_REACH = 36  # how far a phrase can extend from a hint
_MAX_CANDIDATES = 60
_LOOK_BACK = 50  # how far before a phrase its preposition can start
_MAX_JOIN = 23  # characters between a day and its time
_YEAR_DIGITS = 4
_MULTIPLIERS = (10, 1000)  # "two ten" is twenty

# A phrase is made of whole words, and is no part of a path, a price or an address.
_WORD_START = r"\b(?=\w)(?<![/$#@])"
_WORD_END = r"(?![\w/@%])"
# Without spaces between words, it must at least not start or end inside a number.
_NUMBER_START = r"(?!((?<=\d)|(?<=\d[.:]))\d)"
_NUMBER_END = r"(?!(?<=\d)[\d/%])"

_MAY_BE_NUMERIC = lazy(r"\d ?[-/.] ?\d")  # "4/5"
_DIGITS = lazy(r"\d+")
_GROUP_NAME = lazy(r"\?P<(\w+)>")


class PhraseKind(StrEnum):
    """How a phrase's fields become a day or a time."""

    DATE = "date"  # 5 March
    DAY = "day"  # the 5th
    NUMERIC = "numeric"  # 4/5
    NTH = "nth"  # the last Friday of March
    WEEKDAY = "weekday"  # next Friday
    RELATIVE = "relative"  # tomorrow
    SPAN = "span"  # in two days
    WEEK_END = "week_end"  # the end of the week
    WEEKEND = "weekend"
    MONTH_END = "month_end"
    NEXT_WEEK = "next_week"
    HOLIDAY = "holiday"
    PAST = "past"  # matched only so that no other rule takes its words for a date
    CLOCK = "clock"  # 3pm
    PART = "part"  # afternoon


class Rule(NamedTuple):
    """Finds one kind of phrase."""

    kind: PhraseKind
    pattern: re.Pattern[str]
    needs_support: bool  # its words may mean something else, unless those around them help


class Phrase(NamedTuple):
    """What one rule has found."""

    start: int
    end: int
    kind: PhraseKind
    needs_support: bool
    fields: Fields


class Grammar:
    """One language's date rules. Each is compiled when it is first needed."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.source = read_table(self.language.folder / "dates.toml")
        self._around = notation.patterns_by_name(self.source["around"])
        self._numbers = _in_plain_spelling(self.source["numbers"])
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._words: dict[str, dict[str, int]] = {}
        self._parts = notation.patterns_by_name(self.source["part"])
        for name, values in self.source["words"].items():
            self._words[name] = _in_plain_spelling(values)
            alternatives = "|".join(self._words[name])
            self._parts[name] = f"(?P<{name}>{alternatives})"

    def phrases(self, text: str, *, typed: bool = False) -> list[Phrase]:
        """The days, clock times and parts of a day in a plain text, in order.

        Of overlapping phrases the longest wins. `typed` says that the owner typed the text.
        """
        candidates = self._candidates(text, typed=typed)
        candidates.sort(key=_match_length, reverse=True)
        kept: list[Phrase] = []
        for rule, match in candidates[:_MAX_CANDIDATES]:
            start, end = match.span()
            if any(start < longer.end and longer.start < end for longer in kept):
                continue
            phrase = Phrase(
                start=start,
                end=end,
                kind=rule.kind,
                needs_support=rule.needs_support,
                fields=self._fields(match),
            )
            kept.append(phrase)
        return sorted(kept)

    def before(self, name: str, text: str, position: int) -> re.Match[str] | None:
        """The words of one `around` entry, if they end just before a position."""
        words = self._around.get(name, NOTHING)
        pattern = f"({words}) $"
        if self.language.spaced:
            pattern = r"(?<!\w)" + pattern
        return self.compile(pattern).search(text, max(0, position - _LOOK_BACK), position)

    def after(self, name: str, text: str, position: int) -> re.Match[str] | None:
        """The words of one `around` entry, if they start at a position."""
        words = self._around.get(name, NOTHING)
        return self.compile(words).match(text, position)

    def joins(self, gap: str) -> bool:
        """Whether these words may stand between a day and its time."""
        if len(gap) > _MAX_JOIN:
            return False
        return self.compile(self._around["join"]).fullmatch(gap) is not None

    def part_of_day(self, text: str) -> int | None:
        """The hour that a word such as "afternoon" in a text stands for."""
        match = self.compile("{part}").search(text)
        if match is None:
            return None
        return self._fields(match)["part"]

    def compile(self, pattern: str) -> re.Pattern[str]:
        """The regular expression for a pattern in the notation of the date rules."""
        if pattern not in self._compiled:
            expression = notation.expand(pattern, self._parts, spaced=self.language.spaced)
            self._compiled[pattern] = re.compile(_GROUP_NAME.sub(_numbered, expression))
        return self._compiled[pattern]

    def rule(self, entry: Entry) -> Rule:
        """Compile one entry of the file's rules."""
        pattern = f"{_NUMBER_START}({notation.pattern_of(entry)})"
        if self.language.spaced:
            pattern = _WORD_START + pattern + _WORD_END
        else:
            pattern += _NUMBER_END
        return Rule(
            kind=PhraseKind(entry["kind"]),
            pattern=self.compile(pattern),
            needs_support=entry.get("needs_support", False),
        )

    @cached_property
    def _worded_rules(self) -> list[Rule]:
        part_of_day = {"kind": PhraseKind.PART, "pattern": "{part}"}
        return self._rules([*self.source["rule"], part_of_day])

    @cached_property
    def _typed_rules(self) -> list[Rule]:
        return self._rules(self.source["typed_rule"])

    @cached_property
    def _numeric_rules(self) -> list[Rule]:
        return self._rules(_numeric_entries())

    def _rules(self, entries: Iterable[Entry]) -> list[Rule]:
        return [self.rule(entry) for entry in entries]

    def _candidates(self, text: str, *, typed: bool) -> list[tuple[Rule, re.Match[str]]]:
        """Every match of every rule. In mail, rules are tried only around hints of a date."""
        start = 0
        end = len(text)
        rules = []
        if typed:
            rules += self._typed_rules
        else:
            hints = list(self.compile(self._around["hint"]).finditer(text))
            if not hints:
                return []
            start = max(0, hints[0].start() - _REACH)
            end = hints[-1].start() + _REACH
        rules += self._worded_rules
        if _MAY_BE_NUMERIC.search(text):
            rules += self._numeric_rules

        found = []
        for rule in rules:
            for match in rule.pattern.finditer(text, start, end):
                found.append((rule, match))
        return found

    def _fields(self, match: re.Match[str]) -> Fields:
        """The value of each named group in a match."""
        fields = {}
        for group, word in match.groupdict().items():
            if word is None:
                continue
            name = group.rstrip("0123456789")
            if name in self._words:
                fields[name] = self._word_value(name, match.string, match.start(group))
            else:
                fields[name] = self._number(word)
        return fields

    def _word_value(self, table: str, text: str, position: int) -> int:
        """The value of the longest of a table's words that starts at a position."""
        ends_and_values = []
        for word, value in self._words[table].items():
            match = self.compile(word).match(text, position)
            if match:
                ends_and_values.append((match.end(), value))
        _, value = max(ends_and_values)
        return value

    @cached_property
    def _number_piece(self) -> re.Pattern[str]:
        longest_first = sorted(self._numbers, key=len, reverse=True)
        return re.compile("|".join(longest_first))

    def _number(self, word: str) -> int:
        """The number in a word such as "21st" or "twenty-first"."""
        digits = _DIGITS.search(word)
        if digits:
            return int(digits[0])
        pieces = self._number_piece.findall(word)
        return _combined([self._numbers[piece] for piece in pieces])


@cache
def grammar(code: str) -> Grammar:
    return Grammar(code)


def _combined(values: list[int]) -> int:
    """The number that pieces make: 20 and 1; 2, 10 and 1; or a year spelt digit by digit."""
    if len(values) == _YEAR_DIGITS and all(0 <= value < 10 for value in values):
        return int("".join(map(str, values)))
    total = 0
    previous = 0
    for value in values:
        if value in _MULTIPLIERS and 0 < previous < 10:
            total -= previous
            total += previous * value
        else:
            total += value
        previous = value
    return total


def _numeric_entries() -> list[Entry]:
    """The rules for dates in digits, which every language shares."""
    two_numbers = r"(?P<first>\d\d?)([-/]|(?P<dot>\.))(?P<second>\d\d?)"
    full_year = r"(?P<year>(19|20)\d\d)"
    of = any_word("mail_dates", "after_a_fraction")

    # 2027-03-05
    year_first = full_year + r"[-/.]\s?(?P<month_number>\d\d?)[-/.]\s?(?P<day>\d\d?)"
    # 5/3/2027
    with_full_year = f"{two_numbers}[-/.]{full_year}"
    # 5/3/27
    with_short_year = two_numbers + r"[-/.](?P<year>\d\d)"
    # 5/3, but not "2/3 of"
    with_slash = rf"(?P<first>\d\d?)\s?/\s?(?P<second>\d\d?)(?!\s{of}\b)"
    # 5.3. or 5.03 at the end of a clause, but not the number 5.3
    with_dots = (
        r"(?P<first>\d\d?)(?P<dot>\.)(?P<second>0[1-9]|1[0-2]|\d(?=\.))(\.|(?=\s?([,;!?)]|$)))"
    )
    return [
        {"kind": PhraseKind.DATE, "pattern": year_first},
        {"kind": PhraseKind.NUMERIC, "pattern": with_full_year},
        {"kind": PhraseKind.NUMERIC, "pattern": with_short_year, "needs_support": True},
        {"kind": PhraseKind.NUMERIC, "pattern": with_slash, "needs_support": True},
        {"kind": PhraseKind.NUMERIC, "pattern": with_dots, "needs_support": True},
    ]


def _numbered(group_name: re.Match[str]) -> str:
    """A field may stand in several alternatives, so each group's name gets a number."""
    return f"?P<{group_name[1]}{group_name.start()}>"


def _in_plain_spelling(values: Mapping[str, int]) -> dict[str, int]:
    return {notation.in_plain_spelling(word): value for word, value in values.items()}


def _match_length(candidate: tuple[Rule, re.Match[str]]) -> int:
    _, match = candidate
    return match.end() - match.start()
