"""Every setting, with its default."""

from datetime import time
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.model.settings.types import (
    WEEKDAYS,
    ClockTime,
    Count,
    Days,
    Email,
    HolidayPlace,
    LanguageCode,
    Minutes,
    Section,
    Weekday,
    Zone,
    folded,
    one_or_many,
)
from hermes_proactive.model.workdays import Workdays


class Actions(Section):
    """What an approved proposal does."""

    send: bool = False
    """Send an approved reply. When off, it is only saved in Drafts."""
    book_minutes: Annotated[int, Field(ge=5, le=480)] = 30
    """How long `book` makes an event when you name no length."""


class Dream(Section):
    """What is learned overnight."""

    project: bool = False
    """Copy the facts that you kept into Hermes's memory."""
    settling_days: Days = 14
    """Days of running before reply times and importance are learned."""
    observations: Count = 5
    """Answered threads that either needs."""
    drops: Count = 3
    """Drops after which you are offered to mute their sender."""


class Wording(Section):
    """How messages are worded."""

    model: bool = False
    """Let your model word nudges, and drafts for which you give no text."""
    calls_per_day: Count = 8
    """The most calls a day, for both together."""
    quotes: bool = True
    """Quote a clause of what was asked or promised. When off, a line gives the mail's subject."""


Apps = Annotated[tuple[str, ...], BeforeValidator(one_or_many)]


class Presence(Section):
    """How the desktop is read."""

    activitywatch_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    """Read ActivityWatch on this local port (usually 5600) instead of the desktop."""
    titles: bool = False
    """Match the lists against window titles too. Titles are never stored."""
    idle_minutes: Annotated[Minutes, Field(ge=2)] = 5
    """This long without input is away."""
    busy_apps: Apps = ("steam_app_*",)
    """Games and other apps that mean busy. In every list `*` is any text."""
    call_apps: Apps = ("zoom", "zoom.us", "*teams", "webex*", "facetime", "meet - *")
    """Apps that mean a call while they use the CPU."""
    calm_apps: Apps = ("code", "*term*", "emacs")
    """Apps whose full screen does not mean busy."""
    remote_apps: Apps = ("teamviewer_desktop", "remoting_desktop", "screensharingd")
    """Processes that run only during remote control."""
    known_apps: Apps = ()
    """Apps that are not new. If empty, those of the first three days."""
    cpu_percent: Count = 5
    """Below this share of a core, an app is at rest."""
    wake_minutes: Minutes = 30
    """Continuous activity that ends the sleep mark."""


class Companion(Section):
    """Small talk."""

    enabled: bool = False
    """Small talk, prompted by presence."""
    per_day: Count = 3
    """Messages a day."""
    gap_minutes: Minutes = 30
    """The least time between two."""
    back_home: bool = True
    """Welcome you back."""
    absence_minutes: Annotated[Minutes, Field(ge=10)] = 90
    """A long absence."""
    evening: ClockTime = time(17)
    """A first start after this is welcomed too."""
    late_night: bool = True
    """Ask once when you are up late."""
    late_from: ClockTime = time(23)
    """When late begins."""
    late_until: ClockTime = time(2)
    """When it ends."""
    new_app: bool = True
    """Ask once about a new app."""
    topic_habit: bool = True
    """Ask after three late nights in seven."""
    topic_diary: bool = True
    """Ask about an open to-do in `notes`."""
    notes: str = ""
    """A Markdown file, or a folder of them."""


class QuietHours(Section):
    """The part of the day that is kept quiet."""

    start: ClockTime = time(21)
    """From this time only urgent changes and your own reminders are sent."""
    end: ClockTime = time(7)
    """The same time as `start` turns quiet hours off."""


class Digest(Section):
    """The daily list."""

    at: ClockTime = time(8)
    """When the day's digest is decided."""
    items: Annotated[Count, Field(ge=1)] = 7
    """Items in a digest; everything due today is shown even beyond this."""
    agenda: bool = False
    """Open the digest with the day's events."""


class Timing(Section):
    """When each kind of item is said."""

    default_deadline: ClockTime = time(17)
    """The time of a deadline that names only a day."""
    last_call_minutes: Minutes = 180
    """How long before a deadline the last call comes."""
    before_quiet_minutes: Minutes = 60
    """A last call that would fall in quiet hours comes this long before they begin."""
    reply_days: Days = 2
    """Working days before an undated request is raised."""
    priority_minutes: Minutes = 120
    """How long an undated request from a `priority` person may go unanswered before its nudge."""
    promise_days: Days = 3
    """Working days before an undated promise is raised."""
    waiting_days: Days = 3
    """Working days before a missing answer is raised."""
    again_days: Annotated[Days, Field(ge=1)] = 7
    """Days until an undated or awaited item is raised a second, last time."""
    expiry_days: Annotated[Days, Field(ge=1)] = 14
    """Working days after its deadline, or its last message, at which a loop expires, once said."""
    backlog_days: Days = 14
    """Loops this old at the first sync, with no deadline ahead, are listed but not raised."""
    near_hours: Count = 24
    """A clash or a changed meeting this near is a nudge."""
    conflict_days: Days = 7
    """A clash this near is in the digest."""
    invite_days: Days = 2
    """Working days before its start at which an unanswered invitation is raised."""
    deadline_days: Days = 3
    """Working days before its date at which a bill, a renewal or a form is first raised."""
    prep_minutes: Minutes = 30
    """How long before a meeting you hear what is open with its guests; 0 turns this off."""
    occasion_days: Days = 7
    """Days of warning for a birthday or anniversary."""
    urgent_minutes: Minutes = 120
    """A meeting that is moved or cancelled this near its start is urgent."""
    dawn_minutes: Minutes = 60
    """So is one moved to start less than this long after quiet hours end."""
    reminder_days: Annotated[Days, Field(ge=1)] = 3
    """Days for which a reminder stays open after its time, and a loop after it was said."""


class Holds(Section):
    """How long a message may be kept waiting."""

    busy_minutes: Minutes = 120
    """The longest that a game or call holds a nudge."""
    away_minutes: Minutes = 30
    """The longest that being away from the desk holds a nudge."""
    last_useful_minutes: Minutes = 30
    """No hold runs closer to a deadline than this."""
    stale_minutes: Annotated[Minutes, Field(ge=10)] = 30
    """Items wait when their source has been unread for this long."""
    failure_minutes: Minutes = 120
    """How long a source must fail before you are told."""


class Reading(Section):
    """How mail and calendars are read."""

    date_order: Annotated[Literal["auto", "dmy", "mdy"], BeforeValidator(folded)] = "auto"
    """How 3/4 is read. `auto` follows the mail's language, and gives no date where that
    leaves a doubt."""
    horizon_days: Annotated[int, Field(ge=8, le=366)] = 35
    """How far ahead calendars are read."""
    backfill_days: Annotated[Days, Field(ge=1)] = 30
    """How far back a live mailbox is read when it is first connected."""


class Retention(Section):
    """How long things are kept."""

    mail_days: Annotated[Days, Field(ge=30)] = 180
    """Days for which the headers and evidence of a finished thread are kept."""
    history_days: Annotated[Days, Field(ge=35)] = 90
    """Days for which closed items, sent messages and decisions are kept."""
    backups: Annotated[Count, Field(ge=1)] = 7
    """Nightly backups that are kept."""


class Settings(Section):
    """The whole of `config.json`."""

    me: Annotated[tuple[Email, ...], BeforeValidator(one_or_many), Field(min_length=1)]
    """Your mail addresses."""
    timezone: Zone
    """Your time zone, such as `Europe/Berlin`."""
    language: LanguageCode = ENGLISH
    """The language of messages: a folder of `templates/languages`. Mail is read in all of them."""
    channel: Annotated[str, Field(pattern=r"^\w[\w-]*(:\S+)?$")] = "console"
    """Where messages go: a Hermes platform such as `telegram`, `PLATFORM:CHAT`, or `console`."""
    sources: tuple[SourceSettings, ...] = ()
    """The mailboxes and calendars that are read."""
    working_days: Annotated[tuple[Weekday, ...], Field(min_length=1)] = (
        "mon",
        "tue",
        "wed",
        "thu",
        "fri",
    )
    """The days that count as working days."""
    holidays: HolidayPlace = ""
    """The country (`DE`) or region (`DE-BY`, `US-CA`) whose public holidays are days off."""
    priority: Annotated[tuple[Email, ...], BeforeValidator(one_or_many)] = ()
    """Addresses of people who should not wait: their requests are nudges even without a date."""
    nudges_per_day: Count = 4
    """Nudges a day; what is left goes to the next digest."""
    nudge_gap_minutes: Minutes = 30
    """The least time between two nudges."""
    urgent_per_day: Count = 3
    """Urgent messages a day."""
    quiet_hours: QuietHours = QuietHours()
    digest: Digest = Digest()
    timing: Timing = Timing()
    holds: Holds = Holds()
    reading: Reading = Reading()
    wording: Wording = Wording()
    actions: Actions = Actions()
    presence: Presence = Presence()
    companion: Companion = Companion()
    dream: Dream = Dream()
    retention: Retention = Retention()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def workdays(self) -> Workdays:
        weekdays = frozenset(map(WEEKDAYS.index, self.working_days))
        return Workdays(weekdays=weekdays, holidays=self.holidays)
