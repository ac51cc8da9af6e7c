"""The values of the page. They are masked here, so the template never holds personal text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.care.health import parts
from hermes_proactive.app.messages.explain import reason
from hermes_proactive.app.presence.history import Overview, overview
from hermes_proactive.app.replies.inbox import sections
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh
from hermes_proactive.dashboard.timeline import Row, Timeline, item_name
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Item
from hermes_proactive.model.languages import ENGLISH
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Source
from hermes_proactive.model.status import Part
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.wording.voice import Voice
from hermes_proactive.wiring import open_runtime

DAYS_SHOWN = 7
PROPOSALS_SHOWN_FOR = timedelta(days=30)


class InboxLine(NamedTuple):
    number: int | None
    name: str
    why: str  # the gate's latest reason


class SourceLine(NamedTuple):
    name: str
    read_at: datetime | None
    is_fresh: bool


class WriteLine(NamedTuple):
    number: int | None
    text: str
    at: datetime
    state: str


def look(home: Home, reveal: bool) -> dict[str, Any]:
    """The page of a profile as it is now."""
    with open_runtime(home) as runtime, runtime.store.read_only():
        return page_values(runtime, reveal=reveal)


def page_values(runtime: Runtime, *, reveal: bool) -> dict[str, Any]:
    """What `templates/dashboard/page.html` shows. The page is in English."""
    store = runtime.store
    settings = runtime.settings
    now = runtime.clock()
    schedule = Schedule(settings.model_copy(update={"language": ENGLISH}))
    voice = Voice(schedule, now)
    today = schedule.day(now)

    health = parts(runtime)
    presence = overview(store, settings, now)
    if not reveal:
        health = [_masked_part(part) for part in health]
        presence = _masked_presence(presence)
    return {
        "voice": voice,
        "reveal": reveal,
        "inbox": list(_inbox(store, voice, sections(runtime).values(), reveal=reveal)),
        "week": _week(store, schedule, today, reveal=reveal),
        "quiet": _quiet_hours(schedule, today),
        "budgets": _budgets(settings),
        "sources": list(_sources(store, runtime.sources, settings, now, reveal=reveal)),
        "presence": presence,
        "writes": list(_writes(store, now, reveal=reveal)),
        "parts": health,
    }


def _inbox(
    store: Store, voice: Voice, groups: Iterable[Sequence[Item]], *, reveal: bool
) -> Iterator[list[InboxLine]]:
    """The lines of each section of the inbox."""
    decisions = store.decisions.current()
    for items in groups:
        lines = []
        for item in items:
            why = ""
            if item.id in decisions:
                why = reason(voice, decisions[item.id])
            name = item_name(store, voice, item, reveal=reveal)
            lines.append(InboxLine(number=item.number, name=name, why=why))
        yield lines


def _week(store: Store, schedule: Schedule, today: date, *, reveal: bool) -> dict[date, list[Row]]:
    """The rows of each of the last days, today first."""
    days = [today - back * DAY for back in range(DAYS_SHOWN)]
    rows = Timeline(store, schedule, reveal=reveal).since(schedule.at(days[-1]))
    week = {}
    for day in days:
        week[day] = [row for row in rows if row.at.date() == day]
    return week


def _quiet_hours(schedule: Schedule, day: date) -> list[int]:
    """The hours of the day whose middle is quiet."""
    hours = []
    for hour in range(24):
        middle = schedule.at(day, time(hour, 30))
        if schedule.quiet_until(middle):
            hours.append(hour)
    return hours


def _budgets(settings: Settings) -> dict[Lane, int]:
    budgets = {
        Lane.DIGEST: 1,
        Lane.NUDGE: settings.nudges_per_day,
        Lane.URGENT: settings.urgent_per_day,
    }
    if settings.companion.enabled:
        budgets[Lane.COMPANION] = settings.companion.per_day
    return budgets


def _sources(
    store: Store, sources: Sequence[Source], settings: Settings, now: datetime, *, reveal: bool
) -> Iterator[SourceLine]:
    for number, source in enumerate(sources, start=1):
        name = f"Source {number} ({source.medium})"
        if reveal:
            name = source.label
        health = store.health.get(source.key)
        read_at = health.read_at if health else None
        yield SourceLine(name=name, read_at=read_at, is_fresh=is_fresh(health, settings, now))


def _writes(store: Store, now: datetime, *, reveal: bool) -> Iterator[WriteLine]:
    """The recent proposals, the newest first."""
    for proposal in reversed(store.proposals.changed_after(now - PROPOSALS_SHOWN_FOR)):
        text = proposal.write.verb.capitalize()
        if reveal:
            text += f" {proposal.write.title}"
        yield WriteLine(number=proposal.number, text=text, at=proposal.at, state=proposal.state)


def _masked_part(part: Part) -> Part:
    if part.name:  # a source's fix can name it too
        part = replace(part, fix="Run: hermes-proactive status")
    return replace(part, name="", detail="")


def _masked_presence(presence: Overview) -> Overview:
    if presence.habits is None:
        return presence
    return replace(presence, habits=replace(presence.habits, apps=()))
