"""The days and moments that a text names, relative to when it was written.

`grammar` finds the phrases. This module groups them and reads the words around each group, and
`moments` and `days` work out what a group means.
"""

from datetime import date, datetime, time
from typing import NamedTuple

from hermes_proactive.model.due import Due, When
from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading import moments
from hermes_proactive.rules.reading.grammar import Grammar, Phrase, PhraseKind, grammar
from hermes_proactive.rules.reading.languages import detect, latin_languages, script_of
from hermes_proactive.rules.reading.moments import PhraseGroup, sort_of
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain
from hermes_proactive.rules.reading.zones import zone_length

_WORDS = "mail_dates"
_MAX_TEXT = 4000
_SHORT_TEXT = 60  # below this length, a text hardly shows its language
_MAX_NOTE = 16  # characters of a zone or a weekday after a date
_AFTERNOON_HOURS = range(1, 6)  # in "friday 3"

_LIMIT_IN_ITSELF = lazy("{limit_in_itself}", _WORDS)  # "within a week", "EOD"
_WEEKDAY_NOTE = lazy(" ?{weekday_note}", _WORDS)  # a weekday in brackets after a date
_ARTICLE = lazy("{article} ", _WORDS)  # the "le" of "le 15"
_BARE_HOUR = lazy(r" +([01]?\d|2[0-3])[ .!]*")  # the " 12" of "friday 12"


class Mention(NamedTuple):
    """A day or a moment in a text. Its span takes in any preposition."""

    due: Due | None  # None if it is past, vague or ambiguous
    start: int
    end: int
    deadline: bool  # "by Friday"
    aside: bool  # it dates something else: "Friday's meeting"
    dayless: bool  # only a clock time


def find_due(text: str, sent_at: datetime, owner: Owner) -> Due | None:
    """The first deadline in a mail's text or, failing that, its first date."""
    found = _in_any_language(text, Setting.of_mail(sent_at, owner))
    if not found:
        return None
    best = min(found, key=lambda mention: (not mention.deadline, mention.aside))
    return best.due


def find_when(text: str, now: datetime, owner: Owner) -> When | None:
    """The last time in something that the owner typed: "3pm", "2h", "tomorrow 15:30"."""
    setting = Setting.of_typing(now, owner)
    found = _in_any_language(text, setting)
    best = max(found, key=lambda mention: (not mention.aside, mention.start), default=None)
    if best is None or best.due is None:
        return None

    bare_hour = _BARE_HOUR.fullmatch(text, best.end)
    if best.due.at or not bare_hour:
        return When(due=best.due, start=best.start, end=best.end, dayless=best.dayless)

    at = _at_bare_hour(best.due.day, int(bare_hour[1]), setting)
    if at <= now:
        return None
    return When(due=Due(best.due.day, at), start=best.start, end=len(text))


def names_a_time(text: str, now: datetime, owner: Owner) -> bool:
    """Whether the owner typed a time at all, even one that is past or impossible."""
    setting = Setting.of_typing(now, owner)
    text = plain(text[:_MAX_TEXT])
    return any(mentions(text, code, setting) for code in _likely_languages(text, setting))


def _at_bare_hour(day: date, hour: int, setting: Setting) -> datetime:
    if hour in _AFTERNOON_HOURS:
        hour += moments.NOON
    return datetime.combine(day, time(hour), setting.now.tzinfo)


def _in_any_language(text: str, setting: Setting) -> list[Mention]:
    """The mentions that give a date, in whichever likely language understands most of a text."""
    text = plain(text[:_MAX_TEXT])
    readings = [mentions(text, code, setting) for code in _likely_languages(text, setting)]
    best = max(readings, key=_characters_understood)
    return [mention for mention in best if mention.due]


def _likely_languages(text: str, setting: Setting) -> list[str]:
    """The language that a text seems to be in, and for a short text those it is mistaken for."""
    likeliest = script_of(text) or detect(text, setting.owner.language).code
    if len(text) >= _SHORT_TEXT and not setting.typed:
        return [likeliest]
    if likeliest == ENGLISH:
        return [language.code for language in latin_languages()]
    return [likeliest, ENGLISH]


def _characters_understood(found: list[Mention]) -> int:
    return sum(mention.end - mention.start for mention in found)


def mentions(text: str, code: str, setting: Setting) -> list[Mention]:
    """Every day and moment in a plain text of one language, in order."""
    rules = grammar(code)
    groups: list[PhraseGroup] = []
    for phrase in rules.phrases(text, typed=setting.typed):
        if groups and _continues(groups[-1], phrase, text, rules):
            groups[-1].phrases.append(phrase)
        else:
            groups.append(PhraseGroup([phrase]))

    found = []
    for group in groups:
        mention = _mention(group, text, rules, setting)
        if mention:
            found.append(mention)
    return found


def _continues(group: PhraseGroup, phrase: Phrase, text: str, rules: Grammar) -> bool:
    """Whether a phrase says more about the moment that the group before it names."""
    sort = sort_of(phrase)
    if group.of_sort(sort):
        return False
    gap = text[group.end : phrase.start]
    if group.day and sort in (PhraseKind.DAY, PhraseKind.WEEKDAY):  # "tomorrow (Friday)"
        between = gap.strip(" ,(")
        return not between or between in word_list(_WORDS, "article")
    return rules.joins(gap[zone_length(gap) :])


def _mention(group: PhraseGroup, text: str, rules: Grammar, setting: Setting) -> Mention | None:
    """Read a group of phrases with the words around it. None if it is no date after all."""
    start = group.start
    end = _end_with_note(group, text)
    by = rules.before("by", text, start)
    by_after = rules.after("by_after", text, end)
    before = by or rules.before("on", text, start)
    after = by_after or rules.after("on_after", text, end)

    is_doubtful = len(group.phrases) == 1 and group.phrases[0].needs_support
    if is_doubtful and not (before or after or _stands_as_date(text, start, end, setting)):
        return None
    if not group.day and not setting.typed:
        # In mail, "afternoon" alone names no moment, and nor does "at 3".
        is_clear_time = group.clock and (by_after or not is_doubtful)
        if not is_clear_time:
            return None

    is_deadline = bool(by or by_after) or _holds_limit(group, text, rules)
    is_aside = not is_deadline and _dates_something_else(text, start, end, rules)
    due = moments.resolve(group, text, end, rules, setting)
    if before:
        start = before.start()
    if after:
        end = after.end()
    return Mention(
        due=due,
        start=start,
        end=end,
        deadline=is_deadline,
        aside=is_aside,
        dayless=not group.day,
    )


def _end_with_note(group: PhraseGroup, text: str) -> int:
    """Where a group ends, with the zone, the weekday or the closing bracket that follows it."""
    following = text[group.end : group.end + _MAX_NOTE]
    zone = zone_length(following)
    if zone:
        return group.end + zone
    if following.startswith(")") and "(" in text[group.start : group.end]:
        return group.end + 1
    weekday = _WEEKDAY_NOTE.match(following)
    if weekday:
        return group.end + weekday.end()
    return group.end


def _stands_as_date(text: str, start: int, end: int, setting: Setting) -> bool:
    """Whether a doubtful phrase has an article, is the whole text, or ends what was typed."""
    if _ARTICLE.match(text, start):
        return True
    is_first = not text[:start].strip()
    is_last = not text[end:].strip(" .!?")
    return is_last and (is_first or setting.typed)


def _holds_limit(group: PhraseGroup, text: str, rules: Grammar) -> bool:
    """Whether the mark of a deadline is inside a group: "Friday by 3pm", "within a week"."""
    for phrase in group.phrases[1:]:
        if rules.before("by", text, phrase.start):
            return True
    for phrase in group.phrases:
        words = text[phrase.start : phrase.end]
        if _LIMIT_IN_ITSELF.search(words):
            return True
    return False


def _dates_something_else(text: str, start: int, end: int, rules: Grammar) -> bool:
    """Whether it is like "since Friday" or "Friday's meeting"."""
    return bool(rules.before("aside", text, start) or rules.after("aside_after", text, end))
