"""What the sentences of one mail do. `thread` gives these acts their meaning."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading import people
from hermes_proactive.rules.reading.deadlines import Dates, nearby
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.requests import request
from hermes_proactive.rules.reading.sentences import MAX_QUOTE, Sentence

ASKS = ("ask", "question", "ask_when", "glance")  # for a thing, an answer, a date, a look
PROMISES = (
    "promise",
    "intent",
    "offer",
)  # will hand something over; will do something; would, or could
_HOLDS = (
    "stall",
    "remains",
    "delegate",
)  # keep a matter open; quoted where they may be about something else

_RESPONSES = ("decline", "stall", "delegate", "withdraw", "chase", "missing")
# These count in a short mail only.
_MANNERS = (
    "agree",
    "verdict",
    "received",
    "sorry",
    "thanks",
    "patient",
    "also",
    "remains",
    "relent",
)
_OPENING = 6  # a mail says what became of earlier business in its first sentences
_MAX_ACTS = 3  # of asks, and of promises
_TASK = lazy(r" (?:action: )?(\w{2,20})(?: ?:| to )")


def find(sentences: list[Dates], *, attached: bool, reply: bool) -> tuple[Act, ...]:
    opening = sentences[: _OPENING * reply]
    responses = {
        act.kind: act
        for one in reversed(opening)
        for act in _responses(one, len(sentences) <= _OPENING)
    }
    attached = attached or "deliver" in responses
    found = [
        (index, act)
        for index, dates in enumerate(sentences)
        for act in (_request(sentences, index) or _task(dates), *_promises(dates, attached))
        if act
    ]

    def best(*kinds: str) -> list[tuple[int, Act]]:
        chosen = (pair for pair in found if pair[1].kind in kinds)
        return sorted(chosen, key=lambda pair: (not pair[1].due, -pair[1].confidence))[:_MAX_ACTS]

    asks, gives = best(*ASKS), best(*PROMISES) + best("deliver")[: "deliver" not in responses]
    if asks and any(one.sentence.has("no_reply") for one in sentences[-_OPENING:]):
        asks = [pair for pair in asks if pair[1].kind == "ask"]
    elif not asks and not gives:
        # In a reply, "Friday at the latest" is an answer.
        implied = [
            pair
            for pair in best("implied")
            if not reply or (pair[1].confidence > 0.6 and len(pair[1].quote) > 32)
        ]
        asks = [(index, replace(act, kind=ActKind.ASK)) for index, act in implied[:1]]
    kept = sorted(asks + gives + best("task"), key=lambda pair: pair[0])
    taken = {index for index, act in kept if act.kind in PROMISES or act.due}
    return (*(_complete(act, index, sentences, taken) for index, act in kept), *responses.values())


def _request(sentences: list[Dates], index: int) -> Act | None:
    after = (
        one.sentence
        for one in sentences[index + 1 : index + 3]
        if sentences[index].sentence.is_question
    )
    in_passing = any(
        one.text[-1] in ".!" and not (one.has("thanks") or one.has("obliges")) for one in after
    )
    return request(sentences[index], len(sentences), in_passing=in_passing)


def _complete(act: Act, index: int, sentences: list[Dates], taken: set[int]) -> Act:
    above = [other for other in range(index, -1, -1) if other > index - 4 or other < 2]
    names = tuple(
        dict.fromkeys(name for other in above for name in people.called(sentences[other].sentence))
    )
    return replace(
        act,
        to=act.to or names[:8],
        due=act.due or nearby(sentences, index, taken, asked=act.kind in ASKS),
    )


def _task(dates: Dates) -> Act | None:
    """A line of minutes: "Dana to send the spec by Thursday". The thread knows who is meant."""
    found = not dates.sentence.has("commit") and _TASK.match(dates.sentence.text)
    return (
        Act(ActKind.TASK, dates.sentence.quote(), dates.likeliest(), 0.8, (found[1],))
        if found and dates.marked
        else None
    )


def _promises(dates: Dates, attached: bool) -> list[Act]:
    """The strongest commitment in a sentence, and any other with a deadline of its own."""
    sentence = dates.sentence
    cues = [] if sentence.is_question else list(filter(sentence.has, ("commit", "sending", "able")))
    text = sentence.without("idle") if cues else ""
    matches = [(cue, match) for cue in cues for match in sentence.cues[cue].finditer(text)][
        : _MAX_ACTS + 1
    ]
    places = {_promise(dates, cue, match, attached): match.end() - 1 for cue, match in matches}
    found = sorted(
        filter(None, places), key=lambda act: (act.kind != "promise", not act.due, -act.confidence)
    )
    others = [
        act for act in found[1:] if act.kind == "promise" and act.due not in (None, found[0].due)
    ]
    if not others:
        return found[:1]
    # Each is quoted by its own clause, so that delivering one leaves the other open.
    spans = ((act, *sentence.clause(places[act], narrow=True)) for act in (found[0], others[0]))
    return [
        replace(act, quote=sentence.raw[max(0, a - 1) : b - 1].strip(" ,;，")[:MAX_QUOTE])
        for act, a, b in spans
    ]


def _promise(dates: Dates, cue: str, match: re.Match[str], attached: bool) -> Act | None:
    sentence, at = dates.sentence, dates.sentence.place(match)
    start, end = sentence.clause(at)
    span = match.start() if sentence.cues.spaced else min(start, match.start()), end
    due, quote = dates.of(at), sentence.quote(at)
    if cue == "able":
        return (
            Act(ActKind.OFFER, quote, due, 0.7 if dates.marked else 0.6)
            if due or sentence.cues.spaced
            else None
        )
    if cue == "sending" and not due and not sentence.has("later"):
        now = attached or sentence.has_link or sentence.has("now") or sentence.text.endswith(":")
        return Act(ActKind.DELIVER, quote) if now else Act(ActKind.INTENT, quote, None, 0.65)
    if sentence.text.endswith(":") and not due:  # "I'll put it like this:"
        return None
    if sentence.has("depends"):
        return Act(ActKind.OFFER, quote, due, 0.6) if sentence.has("firm", *span) else None
    if not sentence.has("firm", *span):
        return (
            Act(ActKind.INTENT, quote, due, 0.8 if dates.marked else 0.65)
            if due or not sentence.has("look", *span)
            else None
        )
    personal = sentence.has("you", *span)
    if not (personal or dates.marked or sentence.has("giving", *span)):
        return Act(ActKind.PROMISE, quote, due, 0.8)  # it may be just the sender's plan
    return Act(
        ActKind.PROMISE, quote, due, 0.95 if due and personal else 0.9 if due or personal else 0.8
    )


def _responses(dates: Dates, brief: bool) -> Iterator[Act]:
    sentence = dates.sentence
    if _holds(sentence, "deliver") and not (
        sentence.has("delegate") or (sentence.has("commit") and dates.marked)
    ):
        yield Act(ActKind.DELIVER, sentence.quote())
    for kind in filter(sentence.has, _RESPONSES + _MANNERS * brief):
        untrue = (kind == "received" and not _holds(sentence, kind)) or (
            kind == "withdraw" and (sentence.has("depends") or dates.marked)
        )
        if not untrue and (kind in ("chase", "missing", "also") or not sentence.is_question):
            tied = sentence.has("anaphor") or (kind != "remains" and sentence.has("you"))
            quoted = sentence.has("thanks_for") if kind == "thanks" else kind in _HOLDS and not tied
            quote = sentence.quote() if quoted else ""
            yield Act(
                ActKind(kind), quote, dates.likeliest() if kind in ("chase", "delegate") else None
            )
    sets = sentence.has("redate") or sentence.has("deadline")
    due = dates.likeliest() if sets or brief else None
    if due and (
        sets or due.day > dates.setting.now.date() or len(sentence.text) < 30
    ):  # "today" is as often past
        yield Act(ActKind.REDATE if sets else ActKind.DATED, sentence.quote(), due)


def _holds(sentence: Sentence, cue: str) -> bool:
    """Whether a cue is stated as a fact: not asked, denied or still to come."""
    for match in sentence.cues[cue].finditer(sentence.text):
        start, end = sentence.clause(sentence.place(match))
        stop = end if sentence.cues.verb_last else match.end()
        asked = sentence.is_question and end >= len(sentence.text) - 1
        if not (
            asked
            or sentence.has("negation", start, stop)
            or sentence.has("unreal", start, match.start())
        ):
            return True
    return False


def says_something(sentences: list[Sentence], names: set[str]) -> bool:
    stated = (one for one in sentences[:_OPENING] if not (one.is_question or one.has("stall")))
    return any(
        set(re.findall(r"\w+|👍", one.cues["filler"].sub(" ", one.text))) - names for one in stated
    )
