"""What the desk gives cause to talk about. Whether it was said already is the caller's to check."""

from datetime import datetime

from hermes_proactive.model.presence import DeskState, Seen
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.presence.state import listed
from hermes_proactive.rules.presence.timeline import follows_closely
from hermes_proactive.rules.schedule import DAY, minutes

DWELL_MINUTES = 3  # in front, before an app counts as being tried
FIRST_DAYS = 3 * DAY
ABSENCE_BEFORE_EVENING = minutes(60)
JUST_TYPED = minutes(1)
QUARTER_HOUR = 15 * 60  # seconds


def name_of_return(before: Seen | None, seen: Seen, settings: Settings) -> str | None:
    """A name for this return to the desk, if it deserves a welcome.

    A gap in the snapshots is no absence, except before a first start in the evening.
    """
    now = seen.at
    if before and follows_closely(before, now):
        if now - before.there_at >= minutes(settings.companion.absence_minutes):
            return str(now)
        return None
    if now.astimezone(settings.zone).time() < settings.companion.evening:
        return None
    if before and now - before.there_at < ABSENCE_BEFORE_EVENING:
        return None
    return str(seen.span.day)


def is_trying_app(seen: Seen, settings: Settings) -> bool:
    """Whether the owner has stayed in an app that the settings do not list as known."""
    span = seen.span
    if not span.app or span.minutes < DWELL_MINUTES:
        return False
    return not listed(span.app, settings.presence.known_apps)


def is_learning_apps(seen: Seen, settings: Settings) -> bool:
    """Whether an app that is met now is taken for one that the owner has long used."""
    if not (settings.companion.enabled and settings.companion.new_app):
        return True
    if settings.presence.known_apps:
        return False
    return seen.at - seen.first_at < FIRST_DAYS


def is_approachable(seen: Seen) -> bool:
    """Whether the owner is at the keyboard this minute, and not absorbed."""
    return seen.span.state == DeskState.ACTIVE and seen.at - seen.input_at < JUST_TYPED


def is_time_for_topics(before: Seen | None, now: datetime) -> bool:
    """Topics take reading the notes, so they are sought only as each quarter of an hour begins."""
    if before is None:
        return False
    return before.at.timestamp() // QUARTER_HOUR != now.timestamp() // QUARTER_HOUR
