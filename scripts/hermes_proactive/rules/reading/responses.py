"""What the opening of a mail says about earlier business: that it is done, late or withdrawn."""

from collections.abc import Iterator, Sequence

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.sentences import Sentence

OPENING = 6  # sentences
_BARE_DAY = 30  # characters of a sentence that is little more than its day
_WORD = lazy(r"\w+|👍")

# Each is found by the cue that has its name.
_RESPONSES = (
    ActKind.DECLINE,
    ActKind.STALL,
    ActKind.DELEGATE,
    ActKind.WITHDRAW,
    ActKind.CHASE,
    ActKind.MISSING,
)
# These count in a short mail only.
_MANNERS = (
    ActKind.AGREE,
    ActKind.VERDICT,
    ActKind.RECEIVED,
    ActKind.SORRY,
    ActKind.THANKS,
    ActKind.PATIENT,
    ActKind.ALSO,
    ActKind.REMAINS,
    ActKind.RELENT,
)
# A mail that is no reply can still say these of business in another conversation.
IN_ANY_MAIL = (
    ActKind.DELIVER,
    ActKind.STALL,
    ActKind.REMAINS,
    ActKind.WITHDRAW,
    ActKind.CHASE,
    ActKind.MISSING,
    ActKind.RECEIVED,
    ActKind.THANKS,
)
_ALSO_AS_QUESTIONS = (ActKind.CHASE, ActKind.MISSING, ActKind.ALSO)
_WITH_DEADLINE = (ActKind.CHASE, ActKind.DELEGATE)


def responses(sentences: Sequence[Dates]) -> list[Act]:
    """The first response of each kind in a mail's opening, and every delivery."""
    is_brief = len(sentences) <= OPENING
    first_of_kind: dict[ActKind, Act] = {}
    deliveries = []
    for dates in sentences[:OPENING]:
        if _delivers(dates):
            deliveries.append(Act(kind=ActKind.DELIVER, quote=dates.sentence.quote()))
        for act in _responses_in(dates, is_brief=is_brief):
            first_of_kind.setdefault(act.kind, act)
    return [*deliveries, *first_of_kind.values()]


def _delivers(dates: Dates) -> bool:
    sentence = dates.sentence
    if not _is_stated(sentence, "deliver") or sentence.has("delegate"):
        return False
    return not (sentence.has("commit") and dates.marked)


def _responses_in(dates: Dates, *, is_brief: bool) -> Iterator[Act]:
    kinds: tuple[ActKind, ...] = _RESPONSES
    if is_brief:
        kinds += _MANNERS
    for kind in kinds:
        if _responds(dates, kind):
            due = None
            if kind in _WITH_DEADLINE:
                due = dates.likeliest()
            yield Act(kind=kind, quote=_quote(dates.sentence, kind), due=due)
    day = _day_named(dates, is_brief=is_brief)
    if day is not None:
        yield day


def _responds(dates: Dates, kind: ActKind) -> bool:
    sentence = dates.sentence
    if not sentence.has(kind):
        return False
    if sentence.is_question:
        return kind in _ALSO_AS_QUESTIONS
    if kind == ActKind.RECEIVED:
        return _is_stated(sentence, kind)
    if kind == ActKind.WITHDRAW:  # not "I don't need it until Friday"
        return not (sentence.has("depends") or dates.marked)
    return True


def _quote(sentence: Sentence, kind: ActKind) -> str:
    """A response keeps its sentence only where that may name another thing than the one owed."""
    if kind == ActKind.THANKS:
        names_a_thing = sentence.has("thanks_for")
    elif kind == ActKind.REMAINS:
        names_a_thing = not sentence.has("anaphor")
    elif kind in (ActKind.STALL, ActKind.DELEGATE):
        names_a_thing = not (sentence.has("anaphor") or sentence.has("you"))
    else:
        names_a_thing = False
    if names_a_thing:
        return sentence.quote()
    return ""


def _day_named(dates: Dates, *, is_brief: bool) -> Act | None:
    sentence = dates.sentence
    sets_deadline = sentence.has("redate") or sentence.has("deadline")
    if not sets_deadline and not is_brief:
        return None
    due = dates.likeliest()
    if due is None:
        return None
    if sets_deadline:
        return Act(kind=ActKind.REDATE, quote=sentence.quote(), due=due)
    is_ahead = due.day > dates.setting.now.date()  # "today" is as often past
    if is_ahead or len(sentence.text) < _BARE_DAY:
        return Act(kind=ActKind.DATED, quote=sentence.quote(), due=due)
    return None


def _is_stated(sentence: Sentence, cue: str) -> bool:
    """Whether a cue is stated as a fact: not asked, denied or still to come."""
    for match in sentence.cues[cue].finditer(sentence.text):
        start, end = sentence.clause(sentence.place(match))
        is_asked = sentence.is_question and end >= len(sentence.text) - 1
        if not sentence.cues.verb_last:  # a negation then comes before the verb
            end = match.end()
        is_denied = sentence.has("negation", start, end)
        if not (is_asked or is_denied or sentence.has("unreal", start, match.start())):
            return True
    return False


def says_something(sentences: Sequence[Sentence], names: set[str]) -> bool:
    """Whether a mail opens with more than manners, `names`, questions and excuses."""
    for sentence in sentences[:OPENING]:
        if sentence.is_question or sentence.has("stall"):
            continue
        text = sentence.cues["filler"].sub(" ", sentence.text)
        if set(_WORD.findall(text)) - names:
            return True
    return False
