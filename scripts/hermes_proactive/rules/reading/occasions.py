"""Finds a birthday wish or an agreed meeting in a mail's sentences."""

from datetime import datetime

from hermes_proactive.model.letters import Confirmation
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.sentences import Sentence

_BIRTHDAY = lazy("(?i){birthday}", "mail_sentences")
_MAY_NAME_A_TIME = lazy(r"\d|{time_of_day}", "mail_dates")
_NO_AGREEMENT = ("tentative", "negation", "ask")


def mentions_birthday(subject: str) -> bool:
    return _BIRTHDAY.search(subject) is not None


def birthday_wish(sentences: list[Sentence]) -> str:
    """The sentence that wishes the reader a happy birthday today. Empty if there is none."""
    wishes = [sentence for sentence in sentences if sentence.has("birthday")]
    if not wishes:
        return ""
    if any(sentence.has("off_day") for sentence in sentences):
        return ""
    if any(wish.has("not_a_wish") for wish in wishes):
        return ""
    return wishes[-1].quote()


def agreed_meeting(sentences: list[Dates]) -> Confirmation | None:
    """The first meeting that a sentence confirms for a certain day and time."""
    for dates in sentences:
        sentence = dates.sentence
        if not _confirms(sentence):
            continue
        at = _only_moment(dates)
        if at:
            return Confirmation(at=at, quote=sentence.quote())
    return None


def _confirms(sentence: Sentence) -> bool:
    if sentence.is_question or not _MAY_NAME_A_TIME.search(sentence.text):
        return False
    return sentence.has("confirm") and not any(map(sentence.has, _NO_AGREEMENT))


def _only_moment(dates: Dates) -> datetime | None:
    """The time on the one day that a sentence names, deadlines aside."""
    days = [mention.due for mention in dates.all if not (mention.dayless or mention.deadline)]
    if len(days) != 1 or days[0] is None:
        return None
    return days[0].at
