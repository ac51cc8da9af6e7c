"""What the page shows. Masking is done here, so the template never holds personal text."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time
from typing import Any, NamedTuple

from hermes_proactive.adapters.profile import open_store
from hermes_proactive.adapters.turns import SoleTurns
from hermes_proactive.app.care.health import parts
from hermes_proactive.app.messages.explain import reason
from hermes_proactive.app.messages.gather import show_stored
from hermes_proactive.app.presence import history
from hermes_proactive.app.replies.inbox import sections
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh
from hermes_proactive.model.decisions import HOLD_REASONS
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Item
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.wording.lines import summary
from hermes_proactive.rules.wording.voice import Voice
from hermes_proactive.wiring import open_sources


class Row(NamedTuple):
    at: datetime
    lane: str
    state: str
    text: str
    why: str = ""
    counted: bool = False


def look(home: Home, reveal: bool) -> dict[str, Any]:
    with open_store(home) as store:
        store.execute("BEGIN IMMEDIATE")  # never committed: listing brings items up to date
        edges: dict[str, Any] = {
            "open_sources": open_sources,
            "open_channel": None,
            "start_executor": None,
        }
        runtime = Runtime(
            home=home, store=store, turns=SoleTurns(home), clock=lambda: datetime.now(UTC), **edges
        )
        return View(runtime, reveal).values()


class View:
    def __init__(self, runtime: Runtime, reveal: bool) -> None:
        self.runtime, self.store, self.reveal = runtime, runtime.store, reveal
        self.schedule = Schedule(runtime.settings.model_copy(update={"language": "en"}))

    def _name(self, item: Item, voice: Voice) -> str:
        if self.reveal:
            return summary(voice, show_stored(voice, self.store, item))
        due = item.due or item.happens_at
        return item.kind.replace("_", " ").capitalize() + (f", {voice.when(due)}" if due else "")

    def _rows(self, start: datetime) -> Iterator[Row]:
        store, zone = self.store, self.schedule.zone
        for post in store.outbox.since(start):
            message, voice = post.message, Voice(self.schedule, post.at)
            items = filter(None, (store.items.get(entry.item) for entry in message.entries))
            text = (self.reveal and post.text) or "\n".join(
                self._line(item, voice) for item in items
            )
            used = ("queued", "claimed", "sent", "unknown", *["shadow"] * (not store.mode.active))
            yield Row(
                post.at.astimezone(zone),
                message.lane,
                post.state,
                text,
                "",
                message.counted and post.state in used,
            )
        for logged in store.decisions.since(start):
            if logged.decision.reason in HOLD_REASONS and (
                item := store.items.get(logged.item or 0)
            ):
                voice = Voice(self.schedule, logged.at)
                yield Row(
                    logged.at.astimezone(zone),
                    "held",
                    "",
                    self._line(item, voice),
                    reason(voice, logged.decision),
                )

    def _line(self, item: Item, voice: Voice) -> str:
        """As it stood at the voice's time."""
        then = [
            revision.item
            for revision in self.store.items.revisions(item.id)
            if revision.at <= voice.now
        ]
        return f"{item.number or ''}  {self._name(then[-1] if then else item, voice)}".strip()

    def values(self) -> dict[str, Any]:
        runtime, store, reveal, settings = (
            self.runtime,
            self.store,
            self.reveal,
            self.runtime.settings,
        )
        voice, decisions = Voice(self.schedule, now := runtime.clock()), store.decisions.current()
        days = [self.schedule.day(now) - back * DAY for back in range(7)]
        rows = sorted(self._rows(self.schedule.at(days[-1])), reverse=True)
        why = {item: reason(voice, decision) for item, decision in decisions.items()}
        presence, sources = history.overview(store, settings, now), []
        for number, source in enumerate(runtime.sources, 1):
            health = store.health.get(source.key)
            name = source.label if reveal else f"Source {number} ({source.medium})"
            sources.append((name, health and health.read_at, is_fresh(health, settings, now)))
        found, proposals = parts(runtime), store.proposals.changed_after(now - 30 * DAY)
        writes = [
            (
                one.number,
                f"{one.write.verb.capitalize()} {one.write.title if reveal else ''}",
                one.at,
                one.state,
            )
            for one in reversed(proposals)
        ]
        if not reveal:
            fix = "Run: hermes-proactive status"
            found = [
                replace(one, name="", detail="", fix=fix if one.name else one.fix) for one in found
            ]
            presence = replace(
                presence, habits=presence.habits and replace(presence.habits, apps=())
            )
        return {
            "voice": voice,
            "reveal": reveal,
            "quiet": [
                hour
                for hour in range(24)
                if self.schedule.quiet_until(self.schedule.at(days[0], time(hour, 30)))
            ],
            "inbox": [
                [(item.number, self._name(item, voice), why.get(item.id, "")) for item in items]
                for items in sections(runtime).values()
            ],
            "week": {day: [row for row in rows if row.at.date() == day] for day in days},
            "budgets": {
                "digest": 1,
                "nudge": settings.nudges_per_day,
                "urgent": settings.urgent_per_day,
            }
            | ({"companion": settings.companion.per_day} if settings.companion.enabled else {}),
            "sources": sources,
            "parts": found,
            "presence": presence,
            "writes": writes,
        }
