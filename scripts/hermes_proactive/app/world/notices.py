"""Tell the owner, once, when something that we depend on is broken."""

from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world.items import settle
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.observations import Health
from hermes_proactive.rules.schedule import DAY


def notify(
    store: Store,
    key: str,
    step: str,
    facts: dict[str, str],
    now: datetime,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    sources: tuple[str, ...] = (),
) -> None:
    """Queue a notice, worded by the phrase `notices.STEP`, or by a whole `TOPIC.NAME`. A key is told once."""
    item = Item(
        key=f"notice:{key}",
        kind="notice",
        opened_at=now,
        step=step,
        facts=facts,
        was=since,
        end=until,
        sources=sources,
    )
    if store.items.by_key(item.key) is None:
        store.items.save(item, "source", step, now)


def _outage(health: Health) -> str:
    return f"source:{health.key}:{health.failing_since and health.failing_since.timestamp()}"


def source_failing(store: Store, health: Health, label: str, now: datetime) -> None:
    pending = store.items.open("notice")
    for item in pending:
        if item.step == "source_back" and health.key in item.sources:
            settle(store, item, item.step, now)  # an all-clear that is no longer true
    if health.needs_login and any(item.facts.get("fix") == health.fix for item in pending):
        return  # one login serves a mailbox and its calendars
    facts = {"source": label, "cause": health.cause, "fix": health.fix}
    step = "source_login" if health.needs_login else "source_down"
    notify(store, _outage(health), step, facts, now, since=health.failing_since)


def source_recovered(store: Store, before: Health, label: str | None, now: datetime) -> None:
    """An outage that ended before the owner heard of it is not mentioned. `label` is None for a removed source."""
    if notice := store.items.by_key(f"notice:{_outage(before)}"):
        if label and store.outbox.was_said(notice.id):
            key, facts = f"{_outage(before)}:over", {"source": label}
            notify(
                store, key, "source_back", facts, now, until=now + 2 * DAY, sources=(before.key,)
            )
        settle(store, notice, notice.step, now)


def settings_state(store: Store, problem: Problem | None, now: datetime) -> None:
    """Told once for each spell in which the file is broken, however many edits it takes to mend."""
    current = next(
        (item for item in store.items.open("notice") if item.step == "settings_broken"), None
    )
    if problem is None:
        settle(store, current, "settings_broken", now)
    elif current is None:
        notify(
            store,
            f"settings:{now.timestamp()}",
            "settings_broken",
            {"cause": problem.cause, "fix": problem.fix},
            now,
        )
