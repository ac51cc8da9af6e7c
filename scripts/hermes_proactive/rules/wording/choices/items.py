"""Choose the sentence that sums up an item."""

from hermes_proactive.model.steps import Step
from hermes_proactive.rules.reading.topics import topic_of
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase
from hermes_proactive.rules.wording.gist import needs_context
from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.sandbox import short

WEEK = 7
LONG_WAIT = 2  # working days, from which a wait is counted out


def _subject(phrase: Phrase) -> str:
    """What it is about: the heart of the sentence, the mail's subject, or both."""
    gist = phrase.values.get("gist")
    if gist and _title_adds_something(phrase["title"], gist):
        return phrase.variant("quoted_and_title")
    if gist:
        return phrase.variant("quoted")
    if phrase["title"]:
        return phrase.variant("title")
    if "forged" in phrase.values.get("facts", ()):
        return phrase.variant("forged")
    if phrase["stranger"]:
        return phrase.variant("stranger")
    return ""


def _title_adds_something(title: str, gist: str) -> bool:
    if title.casefold() in gist.casefold() or not needs_context(gist):
        return False
    return not topic_of(title).overlaps(topic_of(gist))


def _with_subject(phrase: Phrase, news: Worded) -> str:
    is_question = news.endswith(("?", "？"))
    if phrase.item.gist and not is_question:
        return phrase.say("about-quoted", news=news)
    return phrase.say("about-plain", news=news)


def _name(phrase: Phrase) -> str:
    if short(phrase["title"]):
        return phrase.variant("title")
    return phrase.say("untitled")


def _deadline(phrase: Phrase) -> str:
    if phrase["overdue"]:
        return phrase.variant("passed")
    return phrase.variant("ahead")


def _owed(phrase: Phrase) -> str:
    """A promise or a reply that the owner owes."""
    return _with_subject(phrase, _news_of_debt(phrase))


def _news_of_debt(phrase: Phrase) -> Worded:
    item = phrase.item
    if item.doubtful and item.due and not item.overdue:
        return phrase.variant("doubtful_dated")
    if item.doubtful:
        return phrase.variant("doubtful")
    if item.is_a_yes and item.due:
        return phrase.variant("agreed_dated")
    if item.is_a_yes:
        return phrase.variant("agreed")
    if item.due:
        return phrase.variant("dated")
    return phrase.variant("undated")


def _waiting(phrase: Phrase) -> str:
    news = _news_of_wait(phrase)
    item = phrase.item
    if item.usual_days and not (item.doubtful or item.away_until):
        news = phrase.variant("slower_than_usual", news=news)
    return _with_subject(phrase, news)


def _news_of_wait(phrase: Phrase) -> Worded:
    item = phrase.item
    if item.step == Step.BOUNCED:
        return phrase.variant("bounced")
    if item.away_until:
        return phrase.variant("away")
    if item.doubtful:
        return phrase.variant("doubtful")
    if item.due and item.overdue:
        return phrase.variant("overdue")
    if item.due:
        return phrase.variant("dated")
    if item.waited < LONG_WAIT:
        return phrase.variant("recent")
    if item.by_owner:
        return phrase.variant("unanswered")
    return phrase.variant("undelivered")


def _conflict(phrase: Phrase) -> str:
    if "other" not in phrase.item.facts:
        return phrase.variant("agreed")
    other = short(phrase.item.facts["other"]) or phrase.say("untitled")
    if _is_after_tomorrow(phrase):
        return phrase.variant("later", other=other)
    return phrase.variant("soon", other=other)


def _invite(phrase: Phrase) -> str:
    if "all_day" in phrase.item.facts:
        return phrase.variant("all_day")
    return phrase.variant("timed")


def _meeting_changed(phrase: Phrase) -> str:
    if phrase.item.step == Step.MOVED:
        return phrase.variant("moved")
    if phrase.item.step == Step.CANCELLED:
        return phrase.variant("cancelled")
    return phrase.variant("removed")


def _occasion(phrase: Phrase) -> str:
    if phrase.item.days_ahead == WEEK:
        return phrase.variant("in_a_week")
    if _is_after_tomorrow(phrase):
        return phrase.variant("later")
    return phrase.variant("soon")


def _source_down(phrase: Phrase) -> str:
    if phrase.item.days_ahead == 0:
        return phrase.variant("today")
    return phrase.variant("earlier")


def _is_after_tomorrow(phrase: Phrase) -> bool:
    days_ahead = phrase.item.days_ahead
    return days_ahead is not None and days_ahead > 1


def _unreadable(phrase: Phrase) -> str:
    return phrase.variant(phrase.item.facts["medium"])


CHOICES: Choices = {
    "items.subject": _subject,
    "items.name": _name,
    "items.deadline": _deadline,
    "items.promise": _owed,
    "items.reply_owed": _owed,
    "items.waiting": _waiting,
    "items.conflict": _conflict,
    "items.invite": _invite,
    "items.meeting_changed": _meeting_changed,
    "items.occasion": _occasion,
    "notices.source_down": _source_down,
    "notices.unreadable": _unreadable,
}
