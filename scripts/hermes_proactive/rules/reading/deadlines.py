"""Chooses, among the dates near a request or a promise, the one by which it must be done."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property

from hermes_proactive.model.due import Due
from hermes_proactive.rules.reading.dates import Mention, mentions
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain

_WORDS = "mail_dates"
_MAX_MENTIONS = 8  # in one sentence
_TOO_FAR = timedelta(days=200)  # for a deadline
_EVENT_LOOK_BACK = 45
_EVENT_GAP = 4  # characters between an event and its date: "the meeting on Friday"
# How many other characters a clause may have, and still be little more than its date.
_ALONE_SPACED = 16
_ALONE_UNSPACED = 4

# The sentences in which a deadline may stand apart, counted from its own, likeliest first.
_NEAR_A_REQUEST = (1, 2, -1, 3, -2, 4)
_NEAR_A_PROMISE = (1,)

# Together they make "I won't have it until Friday", where Friday is the day after all.
_UNTIL = lazy("{until}", _WORDS)
_NOT = lazy("{not_until}", _WORDS)


class Dates:
    """The dates in one sentence. They are looked for only when they are asked for."""

    def __init__(self, sentence: Sentence, setting: Setting) -> None:
        self.sentence = sentence
        self.setting = setting

    @cached_property
    def all(self) -> list[Mention]:
        """Every day and moment to come that the sentence names."""
        found = mentions(self.sentence.text, self.sentence.cues.code, self.setting)
        return [mention for mention in found[:_MAX_MENTIONS] if mention.due]

    @cached_property
    def possible(self) -> list[Mention]:
        """Those that could be a deadline."""
        return [mention for mention in self.all if self._could_be_due(mention)]

    @property
    def marked(self) -> list[Mention]:
        """Those that are marked as one: "by Friday"."""
        return [mention for mention in self.possible if mention.deadline]

    def of(self, at: int, *, marked_only: bool = False) -> Due | None:
        """The deadline of the cue at a position.

        That is a date in its clause, or else a marked one, or else one that stands alone.
        """
        pool = self.possible
        if marked_only:
            pool = self.marked
        if not pool:
            return None

        candidates = self._in_clause(pool, at) or self.marked
        if not candidates:
            candidates = [mention for mention in pool if self._stands_alone(mention)]
        if not candidates:
            return None

        chosen = _first_from(candidates, at)
        for other in pool:
            between = self.sentence.text[chosen.end : other.start].strip(" ,")
            if between in word_list(_WORDS, "or"):  # of "Thursday or Friday", Friday
                return other.due
        return chosen.due

    def likeliest(self) -> Due | None:
        """The deadline in a sentence that neither asks nor promises."""
        if not self.possible:
            return None
        return max(self.possible, key=self._likelihood).due

    def _likelihood(self, mention: Mention) -> tuple[bool, bool, int]:
        """A date ranks by what its clause says of it, then by its mark, then by coming last."""
        sentence = self.sentence
        clause = sentence.clause(mention.start)
        is_called_deadline = sentence.has("deadline", *clause) or sentence.has("redate", *clause)
        return is_called_deadline, mention.deadline, mention.start

    def _in_clause(self, pool: list[Mention], at: int) -> list[Mention]:
        """The dates in the clause at a position: on its side of any "and", and marked, if any."""
        found = _within(pool, *self.sentence.clause(at, narrow=True))
        if not found:
            found = _within(pool, *self.sentence.clause(at))
        marked = [mention for mention in found if mention.deadline]
        return marked or found

    def _stands_alone(self, mention: Mention) -> bool:
        start, end = self.sentence.clause(mention.start)
        other_characters = (end - start) - (mention.end - mention.start)
        if self.sentence.cues.spaced:
            return other_characters <= _ALONE_SPACED
        return other_characters <= _ALONE_UNSPACED

    def _could_be_due(self, mention: Mention) -> bool:
        if mention.due is None or mention.aside:
            return False
        if mention.due.day - self.setting.now.date() > _TOO_FAR:
            return False
        if self._is_ruled_out(mention):
            return False
        return mention.deadline or not self._follows_event(mention)

    def _is_ruled_out(self, mention: Mention) -> bool:
        """Whether it is like "I can't do Friday"."""
        text = self.sentence.text
        if _UNTIL.match(text, mention.start) and _NOT.search(text):
            return False
        return self.sentence.has("denial", *self.sentence.clause(mention.start))

    def _follows_event(self, mention: Mention) -> bool:
        """Whether it is like "for the meeting on Friday"."""
        clause_start, _ = self.sentence.clause(mention.start)
        start = max(clause_start, mention.start - _EVENT_LOOK_BACK)
        events = self.sentence.cues["event"].finditer(self.sentence.text, start, mention.start)
        return any(mention.start - event.end() <= _EVENT_GAP for event in events)


def _within(found: list[Mention], start: int, end: int) -> list[Mention]:
    return [mention for mention in found if start <= mention.start < end]


def _first_from(found: list[Mention], position: int) -> Mention:
    """The first date after a position, or else the last one before it."""
    for mention in found:
        if mention.start >= position:
            return mention
    return found[-1]


def undated(quote: str, setting: Setting) -> str:
    """A quote with an ellipsis in place of its deadline, for when that has been moved."""
    text = plain(quote)
    found = mentions(text, detect(text).code, setting)
    relevant = [mention for mention in found if not mention.aside]
    marked = [mention for mention in relevant if mention.deadline]
    for mention in reversed(marked or relevant):
        before = quote[: mention.start]
        after = quote[mention.end :].removeprefix(".")
        quote = f"{before}…{after}"
    return quote


def nearby(sentences: Sequence[Dates], index: int, taken: set[int], *, asked: bool) -> Due | None:
    """The deadline of a request or a promise, where it stands apart: "I need it by Friday."

    `index` is the sentence that asks or promises. `taken` are those that do something else.
    """
    if sentences[index].sentence.has("then"):  # "by then" means the last date named
        for dates in reversed(sentences[max(0, index - 1) : index + 1]):
            if dates.all:
                return dates.all[-1].due

    steps: tuple[int, ...] = _NEAR_A_PROMISE
    if asked:
        steps = _NEAR_A_REQUEST
    for step in steps:
        other = index + step
        is_free = 0 <= other < len(sentences) and other not in taken
        if is_free and _sets_deadline(sentences[other], asked=asked):
            return sentences[other].likeliest()
    return None


def _sets_deadline(dates: Dates, *, asked: bool) -> bool:
    """Whether a sentence gives its neighbour a deadline. A promise needs a clearer one."""
    sentence = dates.sentence
    if asked:
        return (sentence.has("deadline") or sentence.has("obliges")) and bool(dates.possible)
    return sentence.has("deadline") and bool(dates.marked)
