"""Cuts the sender's words into sentences, leaving out the signature and the small print."""

import re
import unicodedata
from typing import NamedTuple

from hermes_proactive.rules.reading.languages import Language, detect, language, script_of
from hermes_proactive.rules.reading.text import lazy, plain

MAX_QUOTE = 240
_MAX_TEXT, _MAX_SENTENCES, _MAX_SENTENCE = 8000, 60, 600
_WRAPPED = 45  # no client wraps at fewer columns

_END = lazy(
    r"(?<![.!?…])(?:[.!?…]+[\"')”’]*\s+|[!?]+(?=[一-힣])|(?<=[다요])\.(?=[가-힣]))|[。！？]+[”）]*"
)
_TITLE = lazy(r"(?i)\b(?:mrs?|ms|dr|prof|mme|st|vs|e\.g|i\.e|p\.s|(?<![.'])m)\. $")
_SHORTENED = lazy(
    r"(?i)\b(?:[a-z]|\d\d?|approx|incl|no|jan|feb|aug|sept?|oct|nov|d[eé]c|mon|tue|wed|thu|fri)\. $"
)
_CONTINUED = lazy(r"[a-z\d]|Jan|Feb|Mar|Apr|May\b|Ju[nl]|Aug|Sep|Oct|Nov|Dec")
_BULLET = lazy(r"(?:[-*•·–]|\(?\d\d?[.)]|[a-z]\))\s")
_LINK = lazy(r"(?:https?://|www\.)[^\s>)]*[^\s>).,?!]")
_SPEECH = lazy(r'"[^" ]+ [^" ]+ [^"]{1,200}"|「[^」]{1,100}」')
_BREAK = lazy(r"[,;](?!\d)|(?<!\d):| -(?= )|\)(?= )| (?=\([^)]{10})")


class Sentence(NamedTuple):
    raw: str
    text: str  # plain, after one space, without links and reported speech
    cues: Language
    has_link: bool
    is_question: bool

    def has(self, cue: str, start: int = 0, end: int = _MAX_TEXT) -> bool:
        return self.cues[cue].search(self.text, start, end) is not None

    def place(self, match: re.Match[str]) -> int:
        """A position in the clause of a cue, which leads its verb in spaced languages and may end it in others."""
        return match.start() + 1 if self.cues.spaced else match.end() - 1

    def clause(self, at: int, *, narrow: bool = False) -> tuple[int, int]:
        """The span of the clause around a position. A narrow one also ends at "and"."""
        words = [
            found
            for cue in ("split", "and")[: 1 + narrow]
            for found in self.cues[cue].finditer(self.text)
        ]
        edges = [found.end() if self.cues.code == "ko" else found.start() for found in words]
        edges += [0, len(self.text), *(found.end() for found in _BREAK.finditer(self.text))]
        return max(edge for edge in edges if edge <= at), min(
            (edge for edge in edges if edge > at), default=at
        )

    def without(self, cue: str) -> str:
        """The text with a cue's matches blanked; a courtesy from the start of its clause."""
        text = self.text
        for found in list(self.cues[cue].finditer(text))[:8]:
            start = (
                self.clause(found.start() + self.cues.spaced, narrow=True)[0]
                if cue == "courtesy"
                else found.start()
            )
            text = text[:start].ljust(found.end()) + text[found.end() :]
        return text

    def quote(self, around: int = 0) -> str:
        """The sentence as written or, if it is long, the part around a position."""
        if len(self.raw) <= MAX_QUOTE:
            return self.raw
        start = min(max(0, around - MAX_QUOTE // 4), len(self.raw) - MAX_QUOTE + 2)
        start = start and (self.raw.find(" ", start, start + 15) + 1 or start)
        end = start + MAX_QUOTE - 2
        return "…" * bool(start) + self.raw[start:end] + "…" * (end < len(self.raw))


def split(own: str, default: str = "en", sender: str = "") -> list[Sentence]:
    """`sender` is their name, which starts a signature when it stands alone on a line."""
    own = unicodedata.normalize("NFC", own[:_MAX_TEXT])
    if not own.replace("\n", "").isprintable():
        own = "".join(letter for letter in own if letter.isprintable() or letter.isspace())
    main = detect(plain(own[:400]), default)
    lines = _unwrapped(
        _unsigned([" ".join(line.split()) for line in own.split("\n")], main, sender)
    )
    found: list[Sentence] = []
    for line in lines:
        if found and len(line) > 60 and main["footer"].search(" " + plain(line[:200])):
            continue
        for raw in _cut(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line):
            script = script_of(raw) if not main.spaced or raw.count(" ") < 5 else ""
            found.append(
                _sentence(
                    raw[:_MAX_SENTENCE], language(script or (main.code if main.spaced else "en"))
                )
            )
            if len(found) == _MAX_SENTENCES:
                return found
    return found


def _sentence(raw: str, cues: Language) -> Sentence:
    text, links = (
        _LINK.subn(_blank, plain(raw)) if "//" in raw or "www." in raw else (plain(raw), 0)
    )
    text = " " + _SPEECH.sub(_blank, text).replace("*", " ")
    unmarked = text[-1] not in ("!.:," if cues.spaced else "!")
    asks = re.search(r"\?\W*$", text[-8:]) or (unmarked and cues["question"].search(text))
    return Sentence(raw, text, cues, bool(links), bool(asks))


def _blank(found: re.Match[str]) -> str:
    return "_" * len(found[0])


def _unsigned(lines: list[str], cues: Language, sender: str) -> list[str]:
    names, filled = (
        {sender, *sender.replace(",", " ").split()},
        [index for index, line in enumerate(lines) if line],
    )
    for place, index in enumerate(filled):
        line, below = lines[index], lines[filled[place + 1]] if place + 1 < len(filled) else ""
        # A closing formula has a name under it; thanks in mid-mail have a sentence.
        formula = len(line) < 30 and cues["sign_off"].fullmatch(
            " " + plain(line).rstrip(" ,.!~"), not cues.spaced
        )
        closes = (
            formula
            and below.count(" ") < 4
            and not re.search(r"[?!:,，。？！]|\w{3}\.$|[요다]$|^[-*]", below[:80])
        )
        if line == "--" or (
            place and (closes or line.partition(" |")[0].lstrip("- ") in names - {""})
        ):
            note = next(
                (one for one in filled[place:] if re.match(r"(?i)p\.? ?s\b|추신", lines[one])),
                len(lines),
            )
            return [*lines[:index], "", *lines[note : note + 6]]
    return lines


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if not line:
            continue
        script = script_of(previous[-12:])
        long = (
            len(previous) > 28
            if script
            else len(previous) >= _WRAPPED or (line[0].islower() and len(previous) > 20)
        )
        if long and previous[-1] not in ".?!:。？！：다요~" and not _BULLET.match(line):
            joined[-1] += " " * (script != "zh") + line
        else:
            joined.append(line)
    return joined


def _cut(line: str) -> list[str]:
    stops = [0]
    for end in _END.finditer(line):
        around = line, max(0, end.end() - 9), end.end()
        if end[0] != ". " or not (
            _TITLE.search(*around)
            or (_CONTINUED.match(line, end.end()) and _SHORTENED.search(*around))
        ):
            stops.append(end.end())
    return [
        piece
        for start, stop in zip(stops, [*stops[1:], None], strict=True)
        if (piece := line[start:stop].strip())
    ]
