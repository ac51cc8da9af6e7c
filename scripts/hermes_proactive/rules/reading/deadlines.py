"""Chooses, among the dates near a request or a promise, the one by which it must be done."""

import re
from datetime import timedelta
from functools import cached_property

from hermes_proactive.model.due import Due
from hermes_proactive.rules.reading.dates import Mention, Setting, mentions
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.text import plain

_FAR = timedelta(200)


class Dates:
    def __init__(self, sentence: Sentence, setting: Setting) -> None:
        self.sentence, self.setting = sentence, setting

    @cached_property
    def all(self) -> list[Mention]:
        return [
            one
            for one in mentions(self.sentence.text, self.sentence.cues.code, self.setting)[:8]
            if one.due
        ]

    @cached_property
    def possible(self) -> list[Mention]:
        return list(filter(self._could_be_due, self.all))

    @property
    def marked(self) -> list[Mention]:
        return [one for one in self.possible if one.deadline]

    def _could_be_due(self, one: Mention) -> bool:
        text, cues, (start, end) = (
            self.sentence.text,
            self.sentence.cues,
            self.sentence.clause(one.start),
        )
        if not one.due or one.aside or one.due.day - self.setting.now.date() > _FAR:
            return False
        # "I won't have it until Friday" makes Friday the day.
        until = re.match("until|till|before|avant", text[one.start :]) and re.search(
            r"can't|won't|\bpas\b", text
        )
        if not until and cues["denial"].search(text, start, end):
            return False
        events = cues["event"].finditer(text, max(start, one.start - 45), one.start)
        return one.deadline or not any(one.start - event.end() <= 4 for event in events)

    def of(self, at: int, *, marked_only: bool = False) -> Due | None:
        """The deadline of the cue at a position: a date in its clause, a marked one, or one that stands alone."""
        sentence, pool = self.sentence, self.marked if marked_only else self.possible
        if not pool:
            return None
        spans = sentence.clause(at, narrow=True), sentence.clause(at)
        narrow, own = ([one for one in pool if start <= one.start < end] for start, end in spans)
        own = narrow or own
        chosen = (
            [one for one in own if one.deadline]
            or own
            or self.marked
            or list(filter(self._alone, pool))
        )
        if not chosen:
            return None
        first = next((one for one in chosen if one.start >= at), chosen[-1])
        choices = (
            one
            for one in pool
            if sentence.text[first.end : one.start].strip(" ,") in ("or", "ou", "或", "이나")
        )
        return next(choices, first).due  # of "Thursday or Friday", Friday

    def _alone(self, one: Mention) -> bool:
        start, end = self.sentence.clause(one.start)
        return (end - start) - (one.end - one.start) <= 4 + 12 * self.sentence.cues.spaced

    def likeliest(self) -> Due | None:
        """The deadline in a sentence that neither asks nor promises."""

        def rank(one: Mention) -> tuple[bool, bool, int]:
            span = self.sentence.clause(one.start)
            return (
                self.sentence.has("deadline", *span) or self.sentence.has("redate", *span),
                one.deadline,
                one.start,
            )

        return max(self.possible, key=rank).due if self.possible else None


def undated(quote: str, setting: Setting) -> str:
    """A quote with an ellipsis in place of its deadline, for when that has been moved."""
    text = plain(quote)
    found = [one for one in mentions(text, detect(text).code, setting) if not one.aside]
    for one in reversed([one for one in found if one.deadline] or found):
        quote = f"{quote[: one.start]}…{quote[one.end :].removeprefix('.')}"
    return quote


def nearby(sentences: list[Dates], index: int, taken: set[int], *, asked: bool) -> Due | None:
    """A deadline that stands apart: "I need it by Friday." `taken` are sentences that do something else."""
    if sentences[index].sentence.has("then"):
        earlier = [one for dates in sentences[max(0, index - 1) : index + 1] for one in dates.all]
        if earlier:
            return earlier[-1].due
    for other in (index + step for step in (1, 2, -1, 3, -2, 4)[: 6 if asked else 1]):
        if 0 <= other < len(sentences) and other not in taken:
            dates = sentences[other]
            if (
                (dates.sentence.has("deadline") or (asked and dates.sentence.has("obliges")))
                and dates.possible
                and (asked or dates.marked)
            ):
                return dates.likeliest()
    return None
