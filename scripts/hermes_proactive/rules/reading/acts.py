"""What the sentences of one mail ask and promise. `rules/loops` gives that its meaning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hermes_proactive.model.acts import COMMITMENTS, REQUESTS, ActKind
from hermes_proactive.model.due import Due
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading import people, phrasing, tasks
from hermes_proactive.rules.reading.commitments import by_its_clause, commitments
from hermes_proactive.rules.reading.deadlines import Dates, nearby
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.phrasing import Purpose
from hermes_proactive.rules.reading.requests import request
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.topics import is_about_meeting, suggests_same_day, topic_of

_MOST_OF_A_KIND = 6  # requests, promises or tasks in one mail
_MOST_NAMES = 8
_NAME_REACH = 4  # sentences above an act in which its addressee may be called
_SHORT_NOTE = 4  # sentences
_GREETING = 2  # sentences
_ENDING = 6  # sentences in which "no need to reply" may stand
_GUESSED_SENTENCES = 12  # where the rules find nothing, so many are still judged
_WORTH_A_GUESS = -2.5  # in log-odds
_CLEARLY_IMPLIED = 0.7
_LONGEST_BARE_ANSWER = 32  # characters, as in "Friday at the latest"

_BARE_HOUR = lazy(r"{at_hour}(\d\d?)\W*$", "mail_topics")  # "... at 4?"
_FIRST_MORNING_HOUR = 8  # a lower one is in the afternoon


class Found(NamedTuple):
    """An act, and the number of its sentence."""

    position: int
    act: Act


def find(sentences: Sequence[Dates], *, attached: bool, is_reply: bool) -> list[Act]:
    """The requests, commitments and tasks of a mail, in the order of their sentences."""
    by_sentence = [
        seen_by_rules(sentences, position, attached=attached) for position in range(len(sentences))
    ]
    found = []
    for position, acts in enumerate(by_sentence):
        found += [Found(position, act) for act in _scored(sentences[position], acts)]

    gives = _best(found, *COMMITMENTS) + _best(found, ActKind.DELIVER)[:1]
    asks = _requests(found, sentences, is_reply=is_reply, may_be_implied=not gives)
    kept = asks + gives + _best(found, ActKind.TASK)
    if not asks and not _wants_no_reply(sentences):
        kept += _guess_request(sentences, by_sentence)
    kept.sort(key=lambda one: one.position)
    taken = {position for position, act in kept if act.kind in COMMITMENTS or act.due}
    return [_completed(one, sentences, taken) for one in kept]


def seen_by_rules(sentences: Sequence[Dates], position: int, *, attached: bool) -> list[Act]:
    """What the cues find in one sentence."""
    dates = sentences[position]
    asked = None
    if not tasks.is_table_row(dates):
        asked = request(dates, len(sentences), in_passing=_mail_talks_on(sentences, position))
    asked = asked or tasks.task(dates)
    found = commitments(dates, attached=attached)
    if asked is None:
        return found
    return [*_by_deadline(asked, dates), *found]


def _by_deadline(asked: Act, dates: Dates) -> list[Act]:
    """Two requests for "the contract by Wednesday and the invoice by Friday", and else the one."""
    if asked.kind != ActKind.ASK or len(dates.marked) != 2:
        return [asked]
    first, second = (
        by_its_clause(replace(asked, due=mention.due), dates.sentence, mention.start)
        for mention in dates.marked
    )
    topics = (topic_of(first.quote), topic_of(second.quote))
    if first.due == second.due or not all(topics) or topics[0].overlaps(topics[1]):
        return [asked]
    return [first, second]


def _mail_talks_on(sentences: Sequence[Dates], position: int) -> bool:
    """Whether plain statements follow a question, which may then be rhetorical."""
    if not sentences[position].sentence.is_question:
        return False
    for dates in sentences[position + 1 : position + 3]:
        sentence = dates.sentence
        is_statement = sentence.text.endswith((".", "!"))
        if is_statement and not (sentence.has("thanks") or sentence.has("obliges")):
            return True
    return False


def _scored(dates: Dates, acts: Sequence[Act]) -> list[Act]:
    if not acts:
        return []
    features = phrasing.features_of(dates.sentence, acts)
    scored = []
    for act in acts:
        if act.kind in COMMITMENTS:
            act = replace(act, phrasing=phrasing.score(Purpose.PROMISE, dates.sentence, features))
        elif act.kind in (*REQUESTS, ActKind.IMPLIED):
            act = replace(act, phrasing=phrasing.score(Purpose.REQUEST, dates.sentence, features))
        scored.append(act)
    return scored


def _best(found: Sequence[Found], *kinds: ActKind) -> list[Found]:
    chosen = [one for one in found if one.act.kind in kinds]
    chosen.sort(key=lambda one: (one.act.due is None, -one.act.phrasing))
    return chosen[:_MOST_OF_A_KIND]


def _requests(
    found: Sequence[Found], sentences: Sequence[Dates], *, is_reply: bool, may_be_implied: bool
) -> list[Found]:
    asks = _best(found, *REQUESTS)
    if asks and _wants_no_reply(sentences):
        return [one for one in asks if one.act.kind == ActKind.ASK]
    if asks or not may_be_implied:
        return asks
    for position, act in _best(found, ActKind.IMPLIED):
        is_clear = act.confidence >= _CLEARLY_IMPLIED and len(act.quote) > _LONGEST_BARE_ANSWER
        if is_clear or not is_reply:
            return [Found(position, replace(act, kind=ActKind.ASK))]
    return []


def _wants_no_reply(sentences: Sequence[Dates]) -> bool:
    return any(dates.sentence.has("no_reply") for dates in sentences[-_ENDING:])


def _guess_request(sentences: Sequence[Dates], by_sentence: Sequence[list[Act]]) -> list[Found]:
    """Where the rules keep no request, the sentence that reads most like one, if any does."""
    guesses = []
    for position, dates in enumerate(sentences[:_GUESSED_SENTENCES]):
        sentence = dates.sentence
        if not phrasing.has_own_weights(sentence) or _is_manners(sentence):
            continue
        if any(act.kind in COMMITMENTS for act in by_sentence[position]):
            continue
        features = phrasing.features_of(sentence, by_sentence[position])
        score = phrasing.score(Purpose.REQUEST, sentence, features)
        if score > _WORTH_A_GUESS:
            due = next((mention.due for mention in dates.marked), None)
            kind = ActKind.POSSIBLE_REQUEST
            act = Act(kind=kind, quote=sentence.quote(), due=due, phrasing=score)
            guesses.append(Found(position, act))
    return _best(guesses, ActKind.POSSIBLE_REQUEST)[:1]


def _is_manners(sentence: Sentence) -> bool:
    return sentence.has("courtesy") or sentence.has("footer")


def _completed(found: Found, sentences: Sequence[Dates], taken: set[int]) -> Act:
    """An act with what the sentences around it add: its addressee and its deadline."""
    position, act = found
    sentence = sentences[position].sentence
    is_request = act.kind in REQUESTS
    act = replace(
        act,
        to=act.to or _names_called(sentences, position),
        stands_apart=act.stands_apart or sentence.is_listed or sentence.has("also"),
    )
    if act.due is None and (is_request or act.kind in COMMITMENTS):
        act = replace(act, due=nearby(sentences, position, taken, asked=is_request))
    if act.due is None and act.kind == ActKind.ASK and len(sentences) <= _SHORT_NOTE:
        act = replace(act, due=_hour_later_today(sentences[position]))
    if is_request or act.kind == ActKind.POSSIBLE_REQUEST:
        act = replace(act, ends=_moment_asked_about(act, sentences, position))
    return act


def _hour_later_today(dates: Dates) -> Due | None:
    """The moment in "Can you pick her up at 4?", if it is still ahead."""
    found = _BARE_HOUR.search(dates.sentence.text)
    if found is None or dates.all or not 1 <= int(found[1]) <= 12:
        return None
    hour = int(found[1])
    if hour < _FIRST_MORNING_HOUR:
        hour += 12
    now = dates.setting.now
    moment = now.replace(hour=hour, minute=0, second=0, microsecond=0)
    if moment <= now:
        return None
    return Due(day=moment.date(), at=moment)


def _names_called(sentences: Sequence[Dates], position: int) -> tuple[str, ...]:
    """The words that may name whom a sentence addresses: in it, just above, or in the greeting."""
    names: list[str] = []
    if sentences[position].sentence.is_listed:
        names += tasks.label_of(sentences[position])
    for above in range(position, -1, -1):
        if position - above < _NAME_REACH or above < _GREETING:
            names += people.called(sentences[above].sentence)
    return tuple(dict.fromkeys(names))[:_MOST_NAMES]


def _moment_asked_about(act: Act, sentences: Sequence[Dates], position: int) -> Due | None:
    """The moment with which a request ends, as in "Lunch today?" or "Can you fetch her at 4?"."""
    dates = sentences[position]
    if dates.marked or topic_of(act.quote).things:
        return None
    is_own_time = _BARE_HOUR.search(dates.sentence.text) or act.due in _days_in([dates])
    if act.due is not None and act.due.at is not None and is_own_time:
        return act.due  # an appointment, and no deadline
    if not is_about_meeting(act.quote):
        return None
    named = _days_in([dates]) or _days_in(sentences[:_GUESSED_SENTENCES])
    if not named and act.due is None and suggests_same_day(act.quote):
        return Due(dates.setting.now.date())
    last = max(named, key=lambda due: (due.day, due.at is not None, due.isoformat()), default=None)
    if last is None or (act.due is not None and act.due.day > last.day):
        return None
    return last


def _days_in(sentences: Sequence[Dates]) -> list[Due]:
    """The days that some sentences name, other than as deadlines."""
    mentions = [mention for dates in sentences for mention in dates.all]
    return [mention.due for mention in mentions if mention.due and not mention.deadline]
