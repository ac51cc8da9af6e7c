"""Look at any desktop through the ActivityWatch server on this machine."""

import json
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import quote

from hermes_proactive.adapters.desktop.look import Look, NoDesktop

# Its watcher reports nothing new in the three minutes before it decides on "afk".
STALE_SECONDS = 240
TIMEOUT = 5  # seconds
LONGEST_ANSWER = 1_000_000  # bytes


class _Event(NamedTuple):
    start: str
    seconds_since_start: float
    seconds_since_end: float
    data: dict[str, Any]


def look(port: int, now: datetime) -> Look:
    """What its AFK watcher and its window watcher reported last."""
    buckets = _get(port, "")
    status = _current_event(port, buckets, "afkstatus", now)
    if status is None:
        raise NoDesktop("no_desktop-watcher")
    idle_seconds = status.seconds_since_end
    if status.data["status"] == "afk":
        idle_seconds = status.seconds_since_start
    idle_seconds = max(0, idle_seconds)

    window = _current_event(port, buckets, "currentwindow", now)
    if window is None:
        return Look(idle_seconds=idle_seconds)
    return Look(
        idle_seconds=idle_seconds,
        window=window.start,
        app=window.data.get("app") or "",
        title=window.data.get("title") or "",
    )


def _current_event(port: int, buckets: Any, kind: str, now: datetime) -> _Event | None:
    """The newest event of a kind, unless it is stale. Old host names leave old buckets behind."""
    events = []
    for name, bucket in buckets.items():
        if bucket["type"] != kind:
            continue
        for event in _get(port, f"{quote(name, safe='')}/events?limit=1"):
            events.append(_read_event(event, now))
    fresh = [event for event in events if event.seconds_since_end < STALE_SECONDS]
    return min(fresh, key=lambda event: event.seconds_since_end, default=None)


def _read_event(event: Any, now: datetime) -> _Event:
    age = now - datetime.fromisoformat(event["timestamp"])
    return _Event(
        start=event["timestamp"],
        seconds_since_start=age.total_seconds(),
        seconds_since_end=age.total_seconds() - event["duration"],
        data=event["data"],
    )


def _get(port: int, path: str) -> Any:
    with closing(HTTPConnection("127.0.0.1", port, timeout=TIMEOUT)) as server:
        server.request("GET", f"/api/0/buckets/{path}")
        return json.loads(server.getresponse().read(LONGEST_ANSWER))
