"""Whether a sentence commits its writer to something, and how firmly."""

import re
from dataclasses import replace

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.sentences import MAX_QUOTE, Sentence

_MOST_CUES = 4  # that are looked at in one sentence

# An act's confidence.
_CERTAIN = 0.95
_CLEAR = 0.9
_LIKELY = 0.8
_POSSIBLE = 0.7
_WEAK = 0.65
_CONDITIONAL = 0.6

Span = tuple[int, int]


def commitments(dates: Dates, *, attached: bool) -> list[Act]:
    """The strongest commitment in a sentence, and one more if it has a deadline of its own."""
    sentence = dates.sentence
    places: dict[Act, int] = {}
    for cue, match in _cues_in(sentence):
        act = _commitment(dates, cue, match, attached=attached)
        if act is not None:
            places[act] = match.end() - 1
    if not places:
        return []
    best, *others = sorted(places, key=_rank)
    for other in others:
        if other.kind == ActKind.PROMISE and other.due not in (None, best.due):
            return [by_its_clause(act, sentence, places[act]) for act in (best, other)]
    return [best]


def _rank(act: Act) -> tuple[bool, bool, float]:
    return act.kind != ActKind.PROMISE, act.due is None, -act.confidence


def _cues_in(sentence: Sentence) -> list[tuple[str, re.Match[str]]]:
    if sentence.is_question:
        return []
    cues = [cue for cue in ("commit", "sending", "able") if sentence.has(cue)]
    if not cues:
        return []
    text = sentence.without("idle")
    found = [(cue, match) for cue in cues for match in sentence.cues[cue].finditer(text)]
    return found[:_MOST_CUES]


def by_its_clause(act: Act, sentence: Sentence, at: int) -> Act:
    """Two things in a sentence are quoted apart, so that delivering one leaves the other open."""
    start, end = sentence.clause(at, narrow=True)
    clause = sentence.raw[max(0, start - 1) : end - 1].strip(" ,;，")
    return replace(act, quote=clause[:MAX_QUOTE])


def _commitment(dates: Dates, cue: str, match: re.Match[str], *, attached: bool) -> Act | None:
    sentence = dates.sentence
    at = sentence.place(match)
    draft = Act(kind=ActKind.PROMISE, quote=sentence.quote(at), due=dates.of(at))
    if cue == "able":
        return _offer(draft, dates)
    if cue == "sending" and not draft.due and not sentence.has("later"):
        return _sending(draft, sentence, attached=attached)
    if sentence.text.endswith(":") and not draft.due:  # "I'll put it like this:"
        return None

    start, end = sentence.clause(at)
    if sentence.cues.spaced:  # the verb follows its cue; elsewhere it may come first
        start = match.start()
    span = (min(start, match.start()), end)
    if not sentence.has("firm", *span):
        return _intent(draft, dates, span)
    if sentence.has("depends"):
        return replace(draft, kind=ActKind.OFFER, confidence=_CONDITIONAL)
    return replace(draft, confidence=_firmness(draft, dates, span))


def _offer(draft: Act, dates: Dates) -> Act | None:
    """ "I can send it on Friday"."""
    if not draft.due and not dates.sentence.cues.spaced:
        return None
    confidence = _CONDITIONAL
    if dates.marked or (draft.due and dates.sentence.has("you")):
        confidence = _POSSIBLE
    return replace(draft, kind=ActKind.OFFER, confidence=confidence)


def _sending(draft: Act, sentence: Sentence, *, attached: bool) -> Act:
    """ "I am sending the quote" delivers it if the mail has it, and otherwise announces it."""
    if attached or sentence.has_link or sentence.has("now") or sentence.text.endswith(":"):
        return replace(draft, kind=ActKind.DELIVER)
    return replace(draft, kind=ActKind.INTENT, confidence=_WEAK)


def _intent(draft: Act, dates: Dates, span: Span) -> Act | None:
    """The writer will do something that hands nothing over. A mere look needs a deadline."""
    sentence = dates.sentence
    if sentence.has("depends"):
        return None
    if not draft.due and sentence.has("look", *span):
        return None
    confidence = _WEAK
    if dates.marked:
        confidence = _LIKELY
    return replace(draft, kind=ActKind.INTENT, confidence=confidence)


def _firmness(draft: Act, dates: Dates, span: Span) -> float:
    """A promise is surer for naming the reader and for having a deadline."""
    is_for_reader = dates.sentence.has("you", *span)
    if is_for_reader and draft.due:
        return _CERTAIN
    if is_for_reader:
        return _CLEAR
    if draft.due and (dates.marked or dates.sentence.has("giving", *span)):
        return _CLEAR
    return _LIKELY  # it may be just the writer's plan
