"""Fold each snapshot into what the earlier ones showed."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from hermes_proactive.model.presence import AT_DESK, STALE, Seen, Snapshot, Span
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.presence.state import app_name, state_of
from hermes_proactive.rules.schedule import minutes

DAWN = timedelta(hours=5)


def day_of(moment: datetime, settings: Settings) -> date:
    """The day that a moment counts for. A night belongs to the day before it."""
    local = moment.astimezone(settings.zone)
    return (local - DAWN).date()


def is_late(settings: Settings, now: datetime) -> bool:
    """Whether it is late at night, a range that may run past midnight."""
    start = settings.companion.late_from
    end = settings.companion.late_until
    clock = now.astimezone(settings.zone).time()
    if start <= end:
        return start <= clock < end
    return clock >= start or clock < end


def follows_closely(before: Seen, now: datetime) -> bool:
    """Whether the desk has been watched without a gap since `before`."""
    return abs(now - before.at) <= STALE


def advance(
    before: Seen | None,
    snapshot: Snapshot,
    settings: Settings,
    now: datetime,
    *,
    ingested: bool,
) -> Seen:
    """What is known about the desk after one more snapshot."""
    idle_limit = minutes(settings.presence.idle_minutes)
    input_at = _last_input_at_desk(before, snapshot, now, idle_limit)
    span = _span_of(snapshot, settings, now, has_input=now - input_at < idle_limit)

    first_at = now
    input_since = input_at
    if before:
        first_at = before.first_at
        if abs(input_at - before.input_at) < idle_limit:
            input_since = before.input_since
        if follows_closely(before, now) and _continues(before.span, span):
            length = (now - before.span.start) // minutes(1)
            span = replace(before.span, minutes=length + 1)

    return Seen(
        at=now,
        span=span,
        first_at=first_at,
        there_at=_last_at_desk(before, span, input_at, now),
        input_at=input_at,
        input_since=input_since,
        ingested=ingested,
        steady=_is_steady(snapshot, settings),
    )


def prolong(seen: Seen, until: datetime) -> Seen:
    """What is known about a desk that has stayed as it was seen."""
    length = (until - seen.span.start) // minutes(1)
    longer = replace(seen, at=until, span=replace(seen.span, minutes=length + 1))
    if seen.span.state in AT_DESK:
        return replace(longer, there_at=until, input_at=until)
    return longer


def _is_steady(snapshot: Snapshot, settings: Settings) -> bool:
    rules = settings.presence
    at_rest = snapshot.model_copy(update={"cpu_percent": 0})
    at_work = snapshot.model_copy(update={"cpu_percent": None})
    return not rules.titles and state_of(at_rest, rules) == state_of(at_work, rules)


def _last_input_at_desk(
    before: Seen | None,
    snapshot: Snapshot,
    now: datetime,
    idle_limit: timedelta,
) -> datetime:
    """Input on a locked screen or by remote control is not the owner's at the desk."""
    input_at = now - timedelta(seconds=snapshot.idle_seconds or 0)
    if not (snapshot.locked or snapshot.remote):
        return input_at
    if before:
        return before.input_at
    return input_at - idle_limit


def _span_of(snapshot: Snapshot, settings: Settings, now: datetime, *, has_input: bool) -> Span:
    state = state_of(snapshot, settings.presence)
    app = ""
    late = False
    if state in AT_DESK:
        app = app_name(snapshot.app)
        late = has_input and is_late(settings, now)
    return Span(start=now, day=day_of(now, settings), state=state, app=app, late=late)


def _continues(earlier: Span, span: Span) -> bool:
    return replace(span, start=earlier.start, minutes=earlier.minutes) == earlier


def _last_at_desk(before: Seen | None, span: Span, input_at: datetime, now: datetime) -> datetime:
    """Where nothing was watching, the last input shows when the owner was there."""
    if span.state in AT_DESK:
        return now
    if before is None:
        return input_at
    if follows_closely(before, now):
        return before.there_at
    return max(before.there_at, input_at)
