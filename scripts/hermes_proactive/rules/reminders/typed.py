"""Read the text after `/nudge add`: what to say, when, and whether again."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time
from enum import StrEnum

from hermes_proactive.model.details import Reminder
from hermes_proactive.model.due import Due, When
from hermes_proactive.model.people import Owner
from hermes_proactive.model.repeats import LAST_DAY, Repeat, Unit
from hermes_proactive.rules.reading.dates import names_a_time
from hermes_proactive.rules.reading.text import plain
from hermes_proactive.rules.reminders.rule_words import RulePhrase, find_rule, signs
from hermes_proactive.rules.replies.vocabulary import any_of
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.turns import turn_after
from hermes_proactive.rules.typed_times import typed_when
from hermes_proactive.rules.wording.neutral import one_line

LONGEST_REMINDER = 200  # characters, without its time
MORNING = time(9)  # for a reminder that names only a day
_MOST_BETWEEN_TURNS = {Unit.DAY: 365, Unit.WEEK: 52, Unit.MONTH: 24, Unit.YEAR: 10}

# "remind me to " in "remind me to call Tom".
_LEAD_IN = f"(?i)^{any_of('reminder_lead_ins')}"

# What names no time, whatever it holds: a quotation, a link, a mail address or a path.
_LITERAL = re.compile(r'"[^"]+"|(?:https?://|www\.|~/|[a-z0-9.+_-]+@)[!-~]+')

# The 16 of "every friday 16".
_BARE_HOUR = re.compile(r" +(?P<hour>[01]?\d|2[0-3])[ .!]*")


class Unclear(StrEnum):
    """Why a text makes no reminder. The values name the answers."""

    TIME = "when"
    RULE = "no_rule"


def read_reminder(text: str, schedule: Schedule, owner: Owner, now: datetime) -> Reminder | Unclear:
    """The reminder that a text asks for. One that names no time is for the next digest."""
    reader = _Reader(one_line(text[: 4 * LONGEST_REMINDER]), schedule, owner, now)
    reminder = reader.read()
    if isinstance(reminder, Reminder) and not 0 < len(reminder.text) <= LONGEST_REMINDER:
        return Unclear.TIME
    return reminder


def moment_of(due: Due, schedule: Schedule) -> datetime:
    """When a reminder for a day or a time is said."""
    if due.at:
        return due.at.astimezone(UTC)
    return schedule.at(due.day, MORNING)


class _Reader:
    """Takes the rule and the time out of a text. What is left is the reminder's own words."""

    def __init__(self, text: str, schedule: Schedule, owner: Owner, now: datetime) -> None:
        self.text = text
        # The same text, character for character, as it is searched.
        self.searched = _LITERAL.sub(lambda found: "_" * len(found[0]), plain(text))
        self.schedule = schedule
        self.owner = owner
        self.now = now

    def read(self) -> Reminder | Unclear:
        rule = find_rule(self.searched, self.schedule.settings.working_days)
        if rule:
            return self._repeating(rule)

        when = self._when()
        names_a_day = when is not None and not when.dayless
        if self._has("unreadable") or (self._has("hints") and not names_a_day):
            return Unclear.RULE
        if when is None and names_a_time(self.searched, self.now, self.owner):
            return Unclear.TIME  # it is past or impossible
        if when is None or (when.dayless and self._is_a_word_among_others(when)):
            return self._for_next_digest()
        at = moment_of(when.due, self.schedule)
        if at <= self.now:
            return Unclear.TIME
        if not self.searched.startswith("'", when.end):  # "prepare Friday's talk" needs its day
            self._replace(when.start, when.end)
        return Reminder(text=self._title(), at=at)

    def _for_next_digest(self) -> Reminder:
        today = self.schedule.day(self.now)
        at = self.schedule.digest_time(today)
        if at <= self.now:
            at = self.schedule.digest_time(today + DAY)
        return Reminder(text=self._title(), at=at, timed=False)

    def _repeating(self, rule: RulePhrase) -> Reminder | Unclear:
        for limit in signs("limits", self.searched):
            if limit.start() < rule.start or limit.end() > rule.end:
                return Unclear.RULE
        self._take_rule(rule)
        has_start_word = self._take_start_word()
        when = self._take_time_of_rule(rule)

        names_two_days = when and not when.dayless and (rule.weekdays or rule.month_day)
        if (names_two_days and not has_start_word) or self._says_more():
            return Unclear.RULE
        repeat = self._repeat(rule, when)
        if repeat is None:
            return Unclear.RULE
        at = self.schedule.at(repeat.first, repeat.clock)
        return Reminder(text=self._title(), at=at, repeat=repeat)

    def _take_rule(self, rule: RulePhrase) -> None:
        """Take out the rule's words, and leave what they say of the time of day."""
        bare_hour = _BARE_HOUR.fullmatch(self.searched, rule.end)
        if bare_hour:
            self._replace(rule.start, bare_hour.end(), f"{rule.part_of_day} {bare_hour['hour']}:00")
        else:
            self._replace(rule.start, rule.end, rule.part_of_day)

    def _take_start_word(self) -> bool:
        """Take "starting" out of "at 9 starting monday", which leaves one time to read."""
        for word in signs("start_words", self.searched):
            self._replace(word.start(), word.end())
            return True
        return False

    def _take_time_of_rule(self, rule: RulePhrase) -> When | None:
        """Take out the time of day, or the day, with which the series starts."""
        when = self._when()
        if when is None:
            return None
        follows_rule = when.start in (rule.start, rule.start + 1)
        if self._is_a_word_among_others(when) and not follows_rule:
            return None
        self._replace(when.start, when.end)
        return when

    def _says_more(self) -> bool:
        """Whether what is left holds a second rule, a second hour, or one that cannot be read."""
        if find_rule(self.searched, ()) or self._has("unreadable") or self._has("hours"):
            return True
        when = self._when()
        return when is not None and when.dayless and self._has_digits(when)

    def _repeat(self, rule: RulePhrase, when: When | None) -> Repeat | None:
        """The rule, completed from the day on which it starts. None if it is impossible."""
        if not 1 <= rule.every <= _MOST_BETWEEN_TURNS[rule.unit]:
            return None
        if rule.month_day is not None and not 1 <= rule.month_day <= LAST_DAY:
            return None
        start, clock = self._start_and_clock(when)
        repeat = Repeat(unit=rule.unit, every=rule.every, first=start, clock=clock)
        if rule.unit == Unit.WEEK:
            repeat = replace(repeat, weekdays=rule.weekdays or (start.weekday(),))
        elif rule.unit != Unit.DAY:
            repeat = replace(repeat, month_day=rule.month_day or start.day)

        searched = repeat
        if rule.weekdays or rule.month_day:  # "every other friday" begins with the coming one
            searched = replace(repeat, every=1)
        first_turn = turn_after(searched, self.now, self.schedule)
        return replace(repeat, first=self.schedule.day(first_turn))

    def _start_and_clock(self, when: When | None) -> tuple[date, time]:
        start = self.schedule.day(self.now)
        if when is None:
            return start, MORNING
        if not when.dayless:
            start = self.schedule.due_day(when.due)
        if when.due.at is None:
            return start, MORNING
        return start, when.due.at.astimezone(self.schedule.zone).time()

    def _when(self) -> When | None:
        """The last time in the text. An hour in words may be readable only when it stands alone."""
        when = typed_when(self.searched, self.schedule, self.owner, self.now)
        if when or names_a_time(self.searched, self.now, self.owner):
            return when
        for hour in signs("hours", self.searched):
            alone = typed_when(hour[0], self.schedule, self.owner, self.now)
            if alone:
                return replace(alone, start=hour.start(), end=hour.end())
        return None

    def _is_a_word_among_others(self, when: When) -> bool:
        """Whether it is like the "morning" of "buy the morning paper"."""
        is_first = not self.searched[: when.start].strip()
        is_last = not self.searched[when.end :].strip(" .!")
        is_one_word = re.fullmatch("[a-z]+", self.searched[when.start : when.end])
        return bool(is_one_word) and not (is_first or is_last)

    def _has(self, name: str) -> bool:
        return any(signs(name, self.searched))

    def _has_digits(self, when: When) -> bool:
        return any(map(str.isdigit, self.searched[when.start : when.end]))

    def _replace(self, start: int, end: int, words: str = "") -> None:
        """Put words, or a gap, in place of a span. Spaces do not pile up, so a time stays whole."""
        start = len(self.searched[:start].rstrip())
        end = len(self.searched) - len(self.searched[end:].lstrip())
        gap = f" {words.strip()} ".replace("  ", " ")
        self.text = self.text[:start] + gap + self.text[end:]
        self.searched = self.searched[:start] + gap + self.searched[end:]

    def _title(self) -> str:
        title = self.text.lstrip(" ,:，").rstrip(" ,.:，。")
        return re.sub(_LEAD_IN, "", title).strip()
