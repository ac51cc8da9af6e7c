"""Cuts the sender's words into sentences, leaving out the signature and the small print."""

import re
import unicodedata
from typing import NamedTuple

from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.rules.reading.languages import Language, detect, language, script_of
from hermes_proactive.rules.reading.lines import paragraphs, without_bullet
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.text import for_cues, plain

MAX_QUOTE = 240
_QUOTE_LEAD = MAX_QUOTE // 4  # how much of a long sentence is shown before the place of interest
_QUOTE_ROOM = MAX_QUOTE - len("……")
_MAX_WORD = 15  # a quote starts at the next word, if that is no further than this

_WORDS = "mail_sentences"
_MAX_TEXT = 8000
_MAX_SENTENCES = 60
_MAX_SENTENCE = 600
_MAX_BLANKED = 8  # matches of one cue in a sentence
_LANGUAGE_SAMPLE = 400
_MIN_FOOTER = 61  # characters; a shorter paragraph is not small print
_FOOTER_SAMPLE = 200
_FEW_SPACES = 5  # with fewer, a sentence in another script is not just naming something
_MAX_ABBREVIATION = 9  # characters, with its full stop and the space
_QUESTION_MARK_REACH = 8

# Marks, any closing quotes, and a space: 'Done!" '
_MARK_AND_SPACE = r"[.!?…]+[\"')”’]*\s+"
# A mark that runs straight into an East Asian letter.
_MARK_AND_LETTER = r"[!?]+(?=[\u4e00-\ud7a3])"
# Wide marks need no space.
_WIDE_MARK = "[。！？]+[”）]*"
_SENTENCE_END = lazy(
    "(?<![.!?…])(?:" + _MARK_AND_SPACE + "|" + _MARK_AND_LETTER + "|{unspaced_end})|" + _WIDE_MARK,
    _WORDS,
)
_NEVER_LAST = lazy(r"(?i)\b{never_last}\. $", _WORDS)  # "Dr. "
_ABBREVIATION = lazy(r"(?i)\b(?:[a-z]|\d\d?|{abbreviation})\. $", _WORDS)  # "approx. ", "5. "
_CONTINUATION = lazy(r"[a-z\d]|{capitalised_month}", _WORDS)  # what follows "5. " in a sentence

_LINK = lazy(r"(?:https?://|www\.)[^\s>)]*[^\s>).,?!]")
# Three words or more in quotation marks: 'He said "please send it".'
_REPORTED_SPEECH = lazy(r'"[^" ]+ [^" ]+ [^"]{1,200}"|「[^」]{1,100}」')
# Punctuation that ends a clause, though not in "1,000", "15:30", "e-mail" or before "(a)".
_CLAUSE_BREAK = lazy(r"[,;](?!\d)|(?<!\d):| -(?= )|\)(?= )| (?=\([^)]{10})")
_FINAL_QUESTION_MARK = lazy(r"\?\W*$")


class Sentence(NamedTuple):
    """One sentence of a mail. Positions count in `text`, which is one longer than `raw`."""

    raw: str
    text: str  # plain, after one space, without links and reported speech
    cues: Language
    has_link: bool
    is_question: bool
    is_listed: bool = False  # it opens an entry of a list

    def has(self, cue: str, start: int = 0, end: int = _MAX_TEXT) -> bool:
        """Whether a cue is in the sentence, or in a span of it."""
        return self.cues[cue].search(self.text, start, end) is not None

    def place(self, match: re.Match[str]) -> int:
        """A position that is surely in the clause of a cue's verb.

        In spaced languages a cue leads its verb, and in others it may end it.
        """
        if self.cues.spaced:
            return match.start() + 1
        return match.end() - 1

    def clause(self, at: int, *, narrow: bool = False) -> tuple[int, int]:
        """The span of the clause around a position. A narrow one also ends at "and"."""
        edges = [0, len(self.text)]
        edges += [mark.end() for mark in _CLAUSE_BREAK.finditer(self.text)]
        edges += self._edges_at("split")
        if narrow:
            edges += self._edges_at("and")
        start = max(edge for edge in edges if edge <= at)
        end = min((edge for edge in edges if edge > at), default=at)
        return start, end

    def _edges_at(self, cue: str) -> list[int]:
        """Where a joining word divides clauses: after it if it ends a verb, or else before it."""
        joiners = self.cues[cue].finditer(self.text)
        if self.cues.verb_last:
            return [joiner.end() for joiner in joiners]
        return [joiner.start() for joiner in joiners]

    def without(self, cue: str) -> str:
        """The text with a cue's matches blanked; a courtesy from the start of its clause."""
        text = self.text
        matches = list(self.cues[cue].finditer(text))
        for match in matches[:_MAX_BLANKED]:
            start = match.start()
            if cue == "courtesy":
                start = self._start_of_clause(match)
            text = text[:start].ljust(match.end()) + text[match.end() :]
        return text

    def _start_of_clause(self, match: re.Match[str]) -> int:
        first_letter = match.start()
        if self.cues.spaced:  # the match begins with the space before its word
            first_letter += 1
        start, _ = self.clause(first_letter, narrow=True)
        return start

    def quote(self, around: int = 0) -> str:
        """The sentence as written or, if it is long, the part around a position."""
        if len(self.raw) <= MAX_QUOTE:
            return self.raw
        start = min(max(0, around - _QUOTE_LEAD), len(self.raw) - _QUOTE_ROOM)
        if start > 0:
            space = self.raw.find(" ", start, start + _MAX_WORD)
            start = max(start, space + 1)
        end = start + _QUOTE_ROOM

        quote = self.raw[start:end]
        if start > 0:
            quote = "…" + quote
        if end < len(self.raw):
            quote += "…"
        return quote


def split(own: str, default: str = ENGLISH, sender: str = "") -> list[Sentence]:
    """The sentences of the sender's own words.

    `default` is the language to assume when the text does not show it. `sender` is their name,
    which starts a signature when it stands alone on a line.
    """
    own = _printable(unicodedata.normalize("NFC", own[:_MAX_TEXT]))
    main = detect(plain(own[:_LANGUAGE_SAMPLE]), default)
    sentences: list[Sentence] = []
    for paragraph in paragraphs(own, main, sender):
        if sentences and _is_small_print(paragraph, main):
            continue
        entry = without_bullet(paragraph)
        is_listed = entry != paragraph
        for raw in _cut(entry):
            sentence = _sentence(raw[:_MAX_SENTENCE], _language_of(raw, main))
            sentences.append(sentence._replace(is_listed=is_listed))
            is_listed = False
            if len(sentences) == _MAX_SENTENCES:
                return sentences
    return sentences


def _printable(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    return "".join(letter for letter in text if letter.isprintable() or letter.isspace())


def _is_small_print(paragraph: str, cues: Language) -> bool:
    if len(paragraph) < _MIN_FOOTER:
        return False
    return cues["footer"].search(for_cues(paragraph[:_FOOTER_SAMPLE])) is not None


def _language_of(raw: str, main: Language) -> Language:
    """The language of one sentence, which may differ from its mail's if its script does."""
    if main.spaced and raw.count(" ") >= _FEW_SPACES:
        return main
    script = script_of(raw)
    if script:
        return language(script)
    if main.script:
        return language(ENGLISH)
    return main


def _sentence(raw: str, cues: Language) -> Sentence:
    text = plain(raw)
    links = 0
    if "//" in raw or "www." in raw:
        text, links = _LINK.subn(_blank, text)
    text = _REPORTED_SPEECH.sub(_blank, text)
    text = " " + text.replace("*", " ")
    return Sentence(
        raw=raw,
        text=text,
        cues=cues,
        has_link=links > 0,
        is_question=_is_question(text, cues),
    )


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _is_question(text: str, cues: Language) -> bool:
    """A question has its mark, or has a question's form and no mark that says otherwise."""
    if _FINAL_QUESTION_MARK.search(text[-_QUESTION_MARK_REACH:]):
        return True
    if text.endswith("!"):
        return False
    if cues.spaced and text.endswith((":", ",")):
        return False
    if text.endswith(".") and not cues.asks_with_full_stop:
        return False
    return cues["question"].search(text) is not None


def _cut(paragraph: str) -> list[str]:
    """Cut a paragraph after each sentence."""
    pieces = []
    start = 0
    for mark in _SENTENCE_END.finditer(paragraph):
        if mark[0] == ". " and _ends_abbreviation(paragraph, mark.end()):
            continue
        pieces.append(paragraph[start : mark.end()].strip())
        start = mark.end()
    pieces.append(paragraph[start:].strip())
    return [piece for piece in pieces if piece]


def _ends_abbreviation(paragraph: str, position: int) -> bool:
    """Whether the full stop and the space before a position leave the sentence open."""
    start = max(0, position - _MAX_ABBREVIATION)
    if _NEVER_LAST.search(paragraph, start, position):
        return True
    if not _CONTINUATION.match(paragraph, position):
        return False
    return _ABBREVIATION.search(paragraph, start, position) is not None
