"""Whether a sentence asks for something. Rules decide, and a logistic regression tempers them.

A language has that model if its folder has `reading/requests.json`, which holds the weights in
hundredths. `tests/training/requests_model.py` makes the English ones from the Email Intent Data
Set, labelled by Parakweet Labs (Apache-2.0).
"""

import json
import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.due import Due
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.languages import language
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.sentences import Sentence

# The model's probabilities.
_LIKELY = 0.55  # enough without a cue
_UNLIKELY = 0.2  # too little even with one

# Lengths of a mail, in sentences.
_VERY_SHORT_MAIL = 5  # a question in it is meant, though it does not say "you"
_SHORT_MAIL = 8  # in a longer one, a question is often musing
_LONG_MAIL = 16  # in a longer one, a deadline alone asks nothing

_CONFIDENCE_BY_CUE = {"ask": 0.9, "hint": 0.8, "question": 0.85}
_IMPLIED_BY_MARKED_DATE = 0.7
_IMPLIED_BY_OTHER_DATE = 0.6
_OPTIONAL = 0.4
_DEADLINE_BONUS = 0.05
_MUSING_PENALTY = 0.15
_IMPERSONAL_PENALTY = 0.28
_UNLIKELY_PENALTY = 0.2

_VERB_REACH = 45  # how far after its cue a request's verb may stand
_ENDS_IN_A_WORD = lazy(r"\w\W{0,4}$")  # so that the question's end was not blanked as a courtesy

_TOKEN = lazy(r"[a-z]+(?:'[a-z]+)?|[?!:$]|\d")  # "i'd", "?", "3"
_MAX_TOKENS = 60
_STEM_LENGTH = 7
_LENGTH_STEP = 6  # tokens in each class of sentence length
_LONGEST_CLASS = 6


class RequestCue(NamedTuple):
    """What makes a sentence look like a request, and where."""

    name: str  # "ask", "hint" or "question"; empty if nothing does
    at: int


_NO_CUE = RequestCue(name="", at=0)


def cue(sentence: Sentence) -> RequestCue:
    """The strongest sign of a request in a sentence, courtesies aside."""
    might_ask = sentence.is_question or sentence.has("ask") or sentence.has("hint")
    if not might_ask or sentence.has("footer"):
        return _NO_CUE
    text = sentence.without("courtesy")
    for name in ("ask", "hint"):
        match = sentence.cues[name].search(text)
        if match:
            return RequestCue(name=name, at=sentence.place(match))
    if sentence.is_question and _ENDS_IN_A_WORD.search(text[-6:]):
        return RequestCue(name="question", at=len(text) - 2)
    return _NO_CUE


def features(sentence: Sentence, cue_name: str) -> set[str]:
    """What the model weighs: words, pairs of words, and facts, which start with "="."""
    tokens = _TOKEN.findall(sentence.text)[:_MAX_TOKENS]
    words = [_stem(token) for token in tokens]
    pairs = map(" ".join, pairwise(["^", *words]))
    length_class = min(len(words) // _LENGTH_STEP, _LONGEST_CLASS)

    found = {*words, *pairs}
    found.add("=")  # every sentence has it, so its weight is the bias
    found.add("=" + (cue_name or "none"))
    found.add(f"={length_class}")
    for other_cue in ("commit", "verbal"):
        if sentence.has(other_cue):
            found.add(f"={other_cue}")
    return found


def _stem(token: str) -> str:
    if token.isdigit():
        return "0"
    return token[:_STEM_LENGTH]


@cache
def _weights(code: str) -> dict[str, int]:
    """A language's weight for each feature. Empty if it has no model."""
    path = language(code).folder / "requests.json"
    if not path.is_file():
        return {}
    weights = {}
    for weight, names in json.loads(path.read_bytes()).items():
        for name in names.split("|"):
            weights[name] = int(weight)
    return weights


def likelihood(sentence: Sentence, cue_name: str) -> float:
    """How likely a sentence is a request or a proposal, in the wide sense of the model's corpus.

    In a language without a model, the cue alone decides.
    """
    weights = _weights(sentence.cues.code)
    if not weights:
        return float(cue_name != "")
    hundredths = sum(weights.get(name, 0) for name in features(sentence, cue_name))
    return 1 / (1 + math.exp(-hundredths / 100))


def is_request(sentence: Sentence) -> bool:
    """Whether a sentence is any request or proposal, whomever it is for."""
    cue_name = cue(sentence).name
    if cue_name == "question" and sentence.has("question"):
        return True
    if cue_name:
        return likelihood(sentence, cue_name) >= _UNLIKELY
    return likelihood(sentence, cue_name) >= _LIKELY


def request(dates: Dates, length: int, *, in_passing: bool) -> Act | None:
    """What a sentence asks for, if anything.

    `length` is the number of sentences in the mail. `in_passing` says that the mail talks on
    after this one.
    """
    sentence = dates.sentence
    found = cue(sentence)
    if not found.name:
        return _implied_request(dates, length)
    if found.name == "question" and in_passing and _is_rhetorical(dates):
        return None

    kind = _kind(sentence, found)
    due = dates.of(found.at, marked_only=kind == ActKind.QUESTION)
    if not due and sentence.has("glance"):
        kind = ActKind.GLANCE
    confidence = _confidence(sentence, found.name, due, length)
    return Act(kind=kind, quote=sentence.quote(found.at), due=due, confidence=round(confidence, 2))


def _implied_request(dates: Dates, length: int) -> Act | None:
    """A deadline can ask by itself: "The forms are due by Friday"."""
    sentence = dates.sentence
    if length > _LONG_MAIL or not sentence.has("obliges") or sentence.has("own_duty"):
        return None
    if dates.marked:
        confidence = _IMPLIED_BY_MARKED_DATE
    elif sentence.has("deadline"):
        confidence = _IMPLIED_BY_OTHER_DATE
    else:
        return None
    due = dates.likeliest()
    if due is None:
        return None
    return Act(kind=ActKind.IMPLIED, quote=sentence.quote(), due=due, confidence=confidence)


def _is_rhetorical(dates: Dates) -> bool:
    """Whether a question has no date, nor any other sign that it wants an answer."""
    sentence = dates.sentence
    return not (dates.all or sentence.has("pointed") or sentence.has("verbal"))


def _kind(sentence: Sentence, found: RequestCue) -> ActKind:
    """Whether a request wants a deed, a date or some other answer."""
    if found.name != "question" and not _words_can_satisfy(sentence, found.at):
        return ActKind.ASK
    if sentence.has("when"):
        return ActKind.ASK_WHEN
    return ActKind.QUESTION


def _words_can_satisfy(sentence: Sentence, at: int) -> bool:
    start, end = sentence.clause(at)
    if sentence.cues.spaced:  # the verb follows its cue; elsewhere it may come first
        start = at - 1
    return sentence.has("verbal", start, min(end, at + _VERB_REACH))


def _confidence(sentence: Sentence, cue_name: str, due: Due | None, length: int) -> float:
    """How sure it is that the writer expects something."""
    if not due and sentence.has("optional") and not sentence.is_question:
        return _OPTIONAL
    confidence = _CONFIDENCE_BY_CUE[cue_name]
    if due:
        confidence += _DEADLINE_BONUS
    elif likelihood(sentence, cue_name) < _UNLIKELY:
        confidence -= _UNLIKELY_PENALTY
    if cue_name == "question":
        confidence -= _doubt_about_question(sentence, length)
    return confidence


def _doubt_about_question(sentence: Sentence, length: int) -> float:
    """What a question loses by standing in a long mail, and by being put to nobody."""
    doubt = 0.0
    if length > _SHORT_MAIL:
        doubt += _MUSING_PENALTY
    # The unspaced languages leave "you" out as a matter of course.
    is_impersonal = sentence.cues.spaced and not sentence.has("you")
    if is_impersonal and (length > _VERY_SHORT_MAIL or not sentence.has("question")):
        doubt += _IMPERSONAL_PENALTY
    return doubt
