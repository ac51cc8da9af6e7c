"""ActivityWatch's local API."""

import json
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote

STALE_SECONDS = 240  # its watcher reports nothing new in the three minutes before it decides on "afk"


def read(port: int, now: datetime) -> dict[str, object]:
	def get(path: str) -> Any:
		with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as server:
			server.request("GET", f"/api/0/buckets/{path}")
			return json.loads(server.getresponse().read(1_000_000))

	def newest(kind: str) -> tuple[float, float, dict[str, Any]]:
		"""Seconds since its end and since its start, and its data. Old host names leave old buckets behind."""
		found = []
		for name in (name for name in buckets if buckets[name]["type"] == kind):
			for event in get(f"{quote(name, safe='')}/events?limit=1"):
				age = (now - datetime.fromisoformat(event["timestamp"])).total_seconds()
				found.append((age - event["duration"], age, event["data"]))
		return min(found, key=lambda event: event[0], default=(STALE_SECONDS, 0, {}))

	buckets = get("")
	ended, began, status = newest("afkstatus")
	if ended >= STALE_SECONDS:
		raise OSError("Its AFK watcher is not running.")
	age, _, window = newest("currentwindow")
	shown = {name: window.get(name) or "" for name in ("app", "title") if age < STALE_SECONDS}
	return {"idle_seconds": max(0, began if status["status"] == "afk" else ended), **shown}
