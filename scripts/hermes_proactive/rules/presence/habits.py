"""Spans add up to days, days add up to months, and those give the owner's habits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from hermes_proactive.model.presence import Span, Summary
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import minutes

LATE_NIGHT_MINUTES = 10  # of late input, which make it a late night
MINUTES_A_DAY = 24 * 60
APPS_NAMED = 5


@frozen
class Habits:
    """The owner's average day at the desk."""

    days: int
    desk_minutes: int
    start: str  # "08:30"
    end: str
    late_nights: int
    apps: tuple[str, ...]  # the most used first


def summarise_day(day: date, spans: Sequence[Span], zone: ZoneInfo) -> Summary:
    """One day, from its spans at the desk in their order."""
    midnight = datetime.combine(day, time(), zone)

    def minute_of_day(span: Span) -> int:
        return (span.start.astimezone(zone) - midnight) // minutes(1)

    apps: Counter[str] = Counter()
    for span in spans:
        apps[span.app] += span.minutes
    late_minutes = sum(span.minutes for span in spans if span.late)
    last = spans[-1]
    sums = Counter(
        days=1,
        late=int(late_minutes >= LATE_NIGHT_MINUTES),
        desk=apps.total(),
        first=minute_of_day(spans[0]),
        last=minute_of_day(last) + last.minutes,
    )
    return Summary(day=day, sums=sums, apps=apps)


def add_up(day: date, summaries: Iterable[Summary]) -> Summary:
    """Several summaries as one, dated `day`."""
    sums: Counter[str] = Counter()
    apps: Counter[str] = Counter()
    for summary in summaries:
        sums += summary.sums
        apps += summary.apps
    return Summary(day=day, sums=sums, apps=apps)


def habits_of(total: Summary) -> Habits | None:
    """The averages of a summary, or None if it has no days."""
    days = total.sums["days"]
    if not days:
        return None
    most_used = [app for app, _ in total.apps.most_common(APPS_NAMED) if app]
    return Habits(
        days=days,
        desk_minutes=total.sums["desk"] // days,
        start=_as_clock(total.sums["first"] // days),
        end=_as_clock(total.sums["last"] // days),
        late_nights=total.sums["late"],
        apps=tuple(most_used),
    )


def _as_clock(minute_of_day: int) -> str:
    hour, minute = divmod(minute_of_day % MINUTES_A_DAY, 60)
    return f"{hour:02}:{minute:02}"
