"""Finds a birthday wish, a time to meet or an absence in a mail's sentences."""

from datetime import date, datetime, timedelta

from hermes_proactive.model.letters import Arranging, Confirmation
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.sentences import Sentence

_BIRTHDAY = lazy("(?i){birthday}", "mail_sentences")
_MAY_NAME_A_TIME = lazy(r"\d|{time_of_day}", "mail_dates")
_NO_AGREEMENT = ("tentative", "negation", "ask")
_LONGEST_ABSENCE = timedelta(days=400)
_ANSWERING_SENTENCES = 3  # a yes comes at once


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


def arranging(sentences: list[Dates]) -> Arranging | None:
    """The times that a mail offers, its yes to an offer, or its calling a meeting off."""
    offers = [at for dates in sentences for at in _offers(dates)]
    calls_off = any(dates.sentence.has("calls_off") for dates in sentences)
    if offers or calls_off:
        return Arranging(offers=tuple(offers), calls_off=calls_off)
    return _assent(sentences[:_ANSWERING_SENTENCES])


def last_day_away(sentences: list[Dates]) -> date | None:
    """The latest day that an out-of-office reply names, be it the last one away or the return."""
    days = []
    for dates in sentences:
        limit = dates.setting.now.date() + _LONGEST_ABSENCE
        for mention in dates.all:
            if mention.due and not mention.dayless and mention.due.day <= limit:
                days.append(mention.due.day)
    return max(days, default=None)


def _offers(dates: Dates) -> list[datetime]:
    """Each time that a sentence proposes. The second of "Friday at 2 or 3pm" is Friday's too."""
    sentence = dates.sentence
    if not (_MAY_NAME_A_TIME.search(sentence.text) and sentence.has("proposes")):
        return []
    if sentence.has("negation") or _confirms(sentence):
        return []
    offers = []
    day = None
    for mention in dates.all:
        if mention.due is None or mention.deadline:
            continue
        if day is None or not mention.dayless:
            day = mention.due.day
        if mention.due.at:
            offers.append(datetime.combine(day, mention.due.at.timetz()))
    return offers


def _assent(opening: list[Dates]) -> Arranging | None:
    """A yes with no "but" near it."""
    yeses = [dates for dates in opening if dates.sentence.has("assent")]
    if not yeses or any(dates.sentence.is_question for dates in yeses):
        return None
    for dates in opening:
        if dates.sentence.has("negation") or dates.sentence.has("tentative"):
            return None
    named = [mention for dates in opening for mention in dates.all]
    if not named or named[0].due is None:
        return Arranging(assents=True)
    due = named[0].due
    return Arranging(
        assents=True,
        day=None if named[0].dayless else due.day,
        clock=due.at.time() if due.at else None,
    )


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
