"""Let a job that has done everything rest, so that a quick check is made instead."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from hermes_proactive.adapters import quick
from hermes_proactive.adapters.quick import marks
from hermes_proactive.adapters.quick.files import FILE_SOURCES
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.presence import AT_DESK, STALE
from hermes_proactive.model.writes import UNDER_WAY
from hermes_proactive.rules.presence.state import app_name
from hermes_proactive.rules.presence.timeline import day_of, is_late
from hermes_proactive.rules.schedule import DAY, minutes

# After this long, sync and snapshot run in full even though nothing seems to have changed.
LONGEST_REST = timedelta(hours=1)


class Terms(NamedTuple):
    """For how long a job may rest, and how far apart its quick checks may be."""

    until: datetime
    longest_gap: timedelta


@contextmanager
def resting_afterwards(runtime: Runtime, job: str) -> Iterator[None]:
    """Around a job's run. It may rest on a sign only if that is the same afterwards as before."""
    if job not in _TERMS:
        yield
        return
    state = str(runtime.home.state)
    options = _options(runtime, job)
    marks.end_rest(state, job)
    began = runtime.clock()
    sign_before = quick.sign(job, state, options)
    yield

    sign = quick.sign(job, state, options)
    asks_servers = job == "sync" and _has_server(runtime)
    if not asks_servers and (sign is None or sign != sign_before):
        return
    terms = _TERMS[job](runtime, began)
    if job == "snapshot" and sign == marks.NO_DESKTOP:
        terms = _terms_without_desktop(runtime, began)
    if terms is None or runtime.settings_problem:
        return
    rest = marks.Rest(
        since=began.timestamp(),
        until=terms.until.timestamp(),
        longest_gap=terms.longest_gap.total_seconds(),
        config_stamp=runtime.settings_stamp,
        sign=sign,
        options=options,
    )
    if asks_servers:
        from hermes_proactive.adapters.sync_note import seal_note

        rest.sign = None
        rest.note = seal_note(runtime.store, runtime.settings, runtime.owner)
    with suppress(OSError):  # then the job runs again
        marks.write_rest(state, job, rest)


def _has_server(runtime: Runtime) -> bool:
    return any(entry.type not in FILE_SOURCES for entry in runtime.settings.sources)


def _options(runtime: Runtime, job: str) -> marks.Options:
    if job != "snapshot":
        return marks.Options()
    from hermes_proactive.adapters.desktop.probe import SCREEN_LOCKERS, desktop_name

    rules = runtime.settings.presence
    return marks.Options(
        desktop=desktop_name(rules),
        port=rules.activitywatch_port,
        idle_seconds=60 * rules.idle_minutes,
        processes=[*SCREEN_LOCKERS, *map(app_name, rules.remote_apps)],
    )


def terms_for_sync(runtime: Runtime, began: datetime) -> Terms | None:
    """Sync rests once every source is read, until midnight moves the calendars' horizon."""
    from hermes_proactive.app.actions.follow_up import WORTH_TELLING

    store = runtime.store
    keys = {source.key for source in runtime.sources}
    healths = store.health.all()
    if keys != {health.key for health in healths}:
        return None
    for health in healths:
        if not (health.complete and health.read_at and health.read_at >= began):
            return None
        if _has_work_ahead(runtime, health.key):
            return None
    if store.proposals.changed_after(began - WORTH_TELLING, *UNDER_WAY):
        return None
    until = min(began + LONGEST_REST, _next_midnight(runtime, began))
    return Terms(until, minutes(runtime.settings.holds.stale_minutes))


def _has_work_ahead(runtime: Runtime, source: str) -> bool:
    """Whether old mail is still to be read again, or the owner to be told of unreadable mail."""
    store = runtime.store
    rereading = store.rereading.get(source)
    if rereading and (rereading.refs or rereading.before):
        return True
    told_until = store.unreadable_told.get(source)
    return store.unreadable(source).first_time_after(told_until) is not None


def _terms_for_snapshot(runtime: Runtime, began: datetime) -> Terms | None:
    """Snapshot rests while time alone can change nothing but the length of the present span."""
    settings = runtime.settings
    until = began + LONGEST_REST
    seen = runtime.store.seen.get()
    if seen is None or seen.at < began or seen.ingested or not seen.steady:
        return None
    is_at_desk = seen.span.state in AT_DESK
    if is_at_desk and (settings.companion.enabled or runtime.store.sleep_mark.get()):
        return None  # small talk and waking up go by each minute's input

    def lasts_until(moment: datetime) -> bool:
        if is_at_desk and is_late(settings, moment) != seen.span.late:
            return False
        return day_of(moment, settings) == seen.span.day

    while until > began and not lasts_until(until):
        until -= minutes(1)
    return Terms(until, STALE)


def _terms_without_desktop(runtime: Runtime, began: datetime) -> Terms | None:
    """While the desktop cannot be read, there is nothing to record."""
    seen = runtime.store.seen.get()
    if seen and seen.at >= began:
        return None  # it could be read after all
    return Terms(began + LONGEST_REST, STALE)


def _next_midnight(runtime: Runtime, now: datetime) -> datetime:
    schedule = runtime.schedule
    return schedule.at(schedule.day(now) + DAY)


_TERMS = {"sync": terms_for_sync, "snapshot": _terms_for_snapshot}
