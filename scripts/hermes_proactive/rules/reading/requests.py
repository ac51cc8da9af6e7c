"""Whether a sentence asks for something. Rules decide; for English, a logistic regression tempers them.

`requests.json` holds its weights, in hundredths. `tests/training/requests_model.py` makes them from the Email Intent
Data Set, labelled by Parakweet Labs (Apache-2.0).
"""

import json
import math
import re
from functools import cache
from itertools import pairwise

from hermes_proactive.model.languages import language_folder
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.text import lazy

_LIKELY, _UNLIKELY = 0.55, 0.2  # enough without a cue; too little with one
_SHORT_MAIL = 8  # sentences; in a longer one, a question is often musing
_TOKEN = lazy(r"[a-z]+(?:'[a-z]+)?|[?!:$]|\d")


def cue(sentence: Sentence) -> tuple[str, int]:
    if not (sentence.is_question or sentence.has("ask") or sentence.has("hint")) or sentence.has(
        "footer"
    ):
        return "", 0
    text = sentence.without("courtesy")
    for name in ("ask", "hint"):
        if found := sentence.cues[name].search(text):
            return name, sentence.place(found)
    return (
        ("question", len(text) - 2)
        if sentence.is_question and re.search(r"\w\W{0,4}$", text[-6:])
        else ("", 0)
    )


def features(sentence: Sentence, name: str) -> set[str]:
    words = ["0" if word.isdigit() else word[:7] for word in _TOKEN.findall(sentence.text)[:60]]
    signs = (
        "",
        name or "none",
        min(len(words) // 6, 6),
        *filter(sentence.has, ("commit", "verbal")),
    )
    return {*words, *map(" ".join, pairwise(["^", *words])), *(f"={sign}" for sign in signs)}


@cache
def _weights() -> dict[str, int]:
    groups = json.loads((language_folder("en") / "reading" / "requests.json").read_bytes())
    return {name: int(weight) for weight, names in groups.items() for name in names.split("|")}


def likelihood(sentence: Sentence, name: str) -> float:
    """That it is a request or a proposal, in the wide sense of the model's corpus."""
    if sentence.cues.code != "en":
        return bool(name)
    weights = _weights()
    return 1 / (
        1 + math.exp(-sum(weights[one] for one in features(sentence, name) & weights.keys()) / 100)
    )


def is_request(sentence: Sentence) -> bool:
    name = cue(sentence)[0]
    well_formed = name == "question" and sentence.has("question")
    return well_formed or likelihood(sentence, name) >= (_UNLIKELY if name else _LIKELY)


def request(dates: Dates, length: int, *, in_passing: bool) -> Act | None:
    """`length` is the number of sentences in the mail; `in_passing`, that the mail talks on after this one."""
    sentence, (name, at) = dates.sentence, cue(dates.sentence)
    if not name:  # a deadline can ask by itself: "The forms are due by Friday"
        if length > 2 * _SHORT_MAIL or not sentence.has("obliges") or sentence.has("own_duty"):
            return None
        due = dates.likeliest() if dates.marked or sentence.has("deadline") else None
        return Act("implied", sentence.quote(), due, 0.7 if dates.marked else 0.6) if due else None
    if (
        name == "question"
        and in_passing
        and not (dates.all or any(map(sentence.has, ("pointed", "verbal"))))
    ):
        return None  # rhetorical
    start, end = sentence.clause(at)
    verbal = name == "question" or sentence.has(
        "verbal", at - 1 if sentence.cues.spaced else start, min(end, at + 45)
    )
    kind = "ask" if not verbal else "ask_when" if sentence.has("when") else "question"
    due = dates.of(at, marked_only=kind == "question")
    confidence = {"ask": 0.9, "hint": 0.8, "question": 0.85}[name] + 0.05 * bool(due)
    if name == "question":
        personal = not sentence.cues.spaced or sentence.has("you")
        confidence -= 0.15 * (length > _SHORT_MAIL) + 0.28 * (
            not personal and (length > 5 or not sentence.has("question"))
        )
    if not due and sentence.has("optional") and not sentence.is_question:
        confidence = 0.4
    elif not due and likelihood(sentence, name) < _UNLIKELY:
        confidence -= 0.2
    return Act(
        "glance" if not due and sentence.has("glance") else kind,
        sentence.quote(at),
        due,
        round(confidence, 2),
    )
