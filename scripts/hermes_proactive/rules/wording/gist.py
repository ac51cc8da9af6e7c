"""Cut a request or a promise down to its heart, to be quoted in one line.

"Dana, could you send me the contract by Friday?" becomes "send me the contract". Words are only
ever left out, and an ellipsis stands wherever that is not at a clause's edge. The patterns are in
each language's `words/gist.toml`.
"""

import re
from functools import cache

from hermes_proactive.model.languages import words
from hermes_proactive.rules.reading.dates import Mention, mentions
from hermes_proactive.rules.reading.languages import Language, detect, language, script_of
from hermes_proactive.rules.reading.patterns import NOTHING
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain
from hermes_proactive.rules.wording.neutral import visible

LONGEST = 72  # characters, in a language with spaces between its letters' words
LONGEST_IN_A_SCRIPT = 36  # Korean and Chinese say as much in half as many
_SHORTEST = 3
_FEW_WORDS = 8
_STUB = 2  # words
_LONGEST_ASIDE_TO_A_STUB = 5  # words, as in "when you get a chance"
_FEW_CHARACTERS = 10
_EDGES = " ,;:.!-–—，、；：。！~"
_QUOTATION_MARKS = str.maketrans(dict.fromkeys('"“”«»「」', "'"))


def gist(sentence: str, *, asks: bool, written: Setting | None = None) -> str:
    """The clause that says what is asked or, without `asks`, promised. A sentence may do both.

    With `written`, its deadline is left out too.
    """
    text = visible(sentence).translate(_QUOTATION_MARKS)
    spoken = _language_of(text)
    lead_in = "asking" if asks else "promising"
    clause = _after(lead_in, text, spoken)
    clause = _without("aside", clause, spoken)
    if written:
        clause = _without_deadline(clause, spoken, written)
        clause = _without("aside", _without("opener", clause, spoken), spoken)
    return _fitted(clause.strip(_EDGES) or text, spoken)


def needs_context(clause: str) -> bool:
    """Whether a clause, such as "give us an update", may say too little without a subject."""
    spoken = _language_of(clause)
    if _pattern("points_elsewhere", spoken.code).search(plain(clause)):
        return True
    if spoken.script:
        return len(clause) < _FEW_CHARACTERS
    return len(clause.split()) < _FEW_WORDS


def _language_of(text: str) -> Language:
    found = detect(plain(text))
    if found.script or not script_of(text) or len(text.split()) > _FEW_WORDS:
        return found
    return language(script_of(text))


@cache
def _pattern(name: str, code: str) -> re.Pattern[str]:
    entries = words(code, "gist").get(name, [NOTHING])
    return re.compile("|".join(f"(?:{entry})" for entry in entries))


def _after(name: str, text: str, spoken: Language) -> str:
    """What follows the words that ask or promise or, without such words, the greeting."""
    lead_in = _pattern(name, spoken.code).search(plain(text))
    if lead_in:
        rest = text[lead_in.end() :].rstrip("?？ ")
        is_one_word = spoken.spaced and " " not in _without("aside", rest, spoken)
        if _is_enough(rest) and not is_one_word:
            text = rest
    return _without("opener", text, spoken)


def _without(name: str, text: str, spoken: Language) -> str:
    """The text less what a pattern finds at its start or its end, for as long as enough is left."""
    pattern = _pattern(name, spoken.code)
    text = text.strip(_EDGES)
    while found := pattern.search(plain(text)):
        rest = (text[: found.start()] + text[found.end() :]).strip(_EDGES)
        if rest == text or not _is_enough(rest) or _takes_the_heart(found, rest, spoken):
            break
        text = rest
    return text


def _takes_the_heart(cut: re.Match[str], rest: str, spoken: Language) -> bool:
    """Whether a long ending is the point after all, as in "Is that because the price rose?"."""
    if spoken.script or cut.start() == 0:
        return False
    return len(rest.split()) <= _STUB and len(cut[0].split()) > _LONGEST_ASIDE_TO_A_STUB


def _is_enough(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= _SHORTEST


def _without_deadline(text: str, spoken: Language, written: Setting) -> str:
    """The line gives the day, and a "tomorrow" that is quoted later would contradict it."""
    dates = [one for one in mentions(plain(text), spoken.code, written) if not one.aside]
    marked = [one for one in dates if one.deadline]
    if len(marked or dates) != 1:
        return text
    return _cut_out((marked or dates)[0], text)


def _cut_out(date: Mention, text: str) -> str:
    before = text[: date.start].strip(_EDGES)
    after = text[date.end :].strip(_EDGES)
    if not _is_enough(before + after):
        return text
    if not before or not after.strip("?？"):
        return before + after
    if date.deadline:
        return f"{before} … {after}"
    return text  # "does Thursday work?" is about its day


def _fitted(text: str, spoken: Language) -> str:
    """Cut between words, at the end that is further from the verb."""
    longest = LONGEST_IN_A_SCRIPT if spoken.script else LONGEST
    if len(text) <= longest:
        return text
    if spoken.verb_last:
        end = text[-longest:]
        return "…" + end.split(" ", 1)[-1]
    start = text[:longest]
    if spoken.spaced:
        start = start.rsplit(" ", 1)[0]
    return _without("dangling", start, spoken) + "…"
