"""Keep the record of the desk small, and report the habits that it shows."""

from collections import defaultdict
from datetime import date, datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.presence.attention import asleep_until, desk_state
from hermes_proactive.model.presence import AT_DESK, Span
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.presence.habits import Habits, add_up, habits_of, summarise_day
from hermes_proactive.rules.presence.timeline import day_of
from hermes_proactive.rules.schedule import DAY, Schedule

DAYS_KEPT = 35 * DAY  # older days live on only in their month's sums
HABITS_FROM = 365 * DAY


@frozen
class Overview:
    """What the `presence` command and the dashboard show."""

    state: str  # the desk's, or "asleep"
    seen_at: datetime | None
    habits: Habits | None


def keep_span(store: Store, span: Span) -> None:
    store.spans.put(str(span.start), span, span.start)


def compact(store: Store, settings: Settings, now: datetime) -> None:
    """Sum past spans into days, and old days into months. Call it inside a transaction."""
    schedule = Schedule(settings)
    today = day_of(now, settings)
    seen = store.seen.get()
    if seen:  # a desk that was switched off never ended its last span
        keep_span(store, seen.span)
    _summarise_past_days(store, schedule, today)
    store.spans.clear(schedule.at(today - DAY))
    _fold_old_days_into_months(store, schedule, today)


def overview(store: Store, settings: Settings, now: datetime) -> Overview:
    """The present state, and the habits of the last year."""
    state = desk_state(store, now).value
    if asleep_until(store, settings, now):
        state = "asleep"
    seen = store.seen.get()
    seen_at = None
    if seen:
        seen_at = seen.at
    months = store.month_summaries.all(now - HABITS_FROM)
    days = store.day_summaries.all()
    total = add_up(day_of(now, settings), [*months, *days])
    return Overview(state=state, seen_at=seen_at, habits=habits_of(total))


def _summarise_past_days(store: Store, schedule: Schedule, today: date) -> None:
    spans_by_day: dict[date, list[Span]] = defaultdict(list)
    for span in store.spans.all():
        if span.day < today and span.state in AT_DESK:
            spans_by_day[span.day].append(span)
    for day, spans in spans_by_day.items():
        if store.day_summaries.get(str(day)) is None:
            summary = summarise_day(day, spans, schedule.zone)
            store.day_summaries.put(str(day), summary, schedule.at(day))


def _fold_old_days_into_months(store: Store, schedule: Schedule, today: date) -> None:
    for summary in store.day_summaries.all():
        if summary.day >= today - DAYS_KEPT:
            continue
        month = summary.day.replace(day=1)
        parts = [summary]
        so_far = store.month_summaries.get(str(month))
        if so_far:
            parts = [so_far, summary]
        store.month_summaries.put(str(month), add_up(month, parts), schedule.at(month))
        store.day_summaries.delete(str(summary.day))
