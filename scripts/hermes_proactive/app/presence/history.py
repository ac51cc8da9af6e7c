"""Spans become day summaries, those become month summaries, and the summaries give the habits."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.attention import asleep_until
from hermes_proactive.model.presence import Span, Summary
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

DAWN = timedelta(hours=5)  # a night belongs to the day before it
LATE_MINUTES = 10


@frozen
class Habits:
    days: int
    desk_minutes: int  # on an average day
    start: str
    end: str
    late_nights: int
    apps: tuple[str, ...]


@frozen
class Overview:
    state: str
    seen_at: datetime | None
    habits: Habits | None


def day_of(moment: datetime, settings: Settings) -> date:
    return (moment.astimezone(settings.zone) - DAWN).date()


def _summarise(day: date, spans: Sequence[Span], schedule: Schedule) -> Summary:
    midnight, apps = datetime.combine(day, time(), schedule.zone), Counter[str]()
    first, last = (
        (spans[end].start.astimezone(schedule.zone) - midnight) // minutes(1) for end in (0, -1)
    )
    for span in spans:
        apps[span.app] += span.minutes
    late = int(sum(span.minutes for span in spans if span.late) >= LATE_MINUTES)
    return Summary(
        day,
        Counter(days=1, late=late, desk=apps.total(), first=first, last=last + spans[-1].minutes),
        apps,
    )


def compact(store: Store, settings: Settings, now: datetime) -> None:
    """Inside a transaction."""
    today, schedule = day_of(now, settings), Schedule(settings)
    raw, days, months = (
        store.spans,
        store.day_summaries,
        store.month_summaries,
    )
    if seen := store.seen.get():  # a desk that was switched off never ended its last span
        raw.put(str(seen.span.start), seen.span, seen.span.start)
    spans = [span for span in raw.all() if span.day < today and span.state in ("active", "busy")]
    for day in {span.day for span in spans}:
        if not days.get(str(day)):
            days.put(
                str(day),
                _summarise(day, [span for span in spans if span.day == day], schedule),
                schedule.at(day),
            )
    raw.clear(schedule.at(today - DAY))
    for old in days.all():
        if old.day < today - 35 * DAY:
            first = old.day.replace(day=1)
            month = months.get(str(first)) or Summary(first, Counter(), Counter())
            months.put(
                str(first),
                Summary(first, month.sums + old.sums, month.apps + old.apps),
                schedule.at(first),
            )
            days.delete(str(old.day))


def overview(store: Store, settings: Settings, now: datetime) -> Overview:
    seen = store.seen.get()
    state = (
        "asleep" if asleep_until(store, settings, now) else seen.state(now) if seen else "unknown"
    )
    sums, apps, habits = Counter[str](), Counter[str](), None
    for summary in store.month_summaries.all(now - 365 * DAY) + store.day_summaries.all():
        sums += summary.sums
        apps += summary.apps
    if days := sums["days"]:
        start, end = (
            "{:02}:{:02}".format(*divmod(sums[name] // days % 1440, 60))
            for name in ("first", "last")
        )
        most = tuple(app for app, _ in apps.most_common(5) if app)
        habits = Habits(days, sums["desk"] // days, start, end, sums["late"], most)
    return Overview(state, seen.at if seen else None, habits)
