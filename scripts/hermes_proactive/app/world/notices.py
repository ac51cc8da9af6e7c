"""Tell the owner, once, when something that we depend on is broken."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.details import Notice
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.observations import Health
from hermes_proactive.model.sources import Source
from hermes_proactive.rules.schedule import DAY

# The names of our own phrases under `notices`.
SOURCE_DOWN = "source_down"
SOURCE_LOGIN = "source_login"
SOURCE_BACK = "source_back"
SETTINGS_BROKEN = "settings_broken"
UNREADABLE = "unreadable"
STORE_MENDED = "store_mended"
STORE_DAMAGED = "store_damaged"

ALL_CLEAR_LASTS = 2 * DAY


def notify(
    store: Store,
    key: str,
    phrase: str,
    facts: Mapping[str, str],
    now: datetime,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    sources: tuple[str, ...] = (),
) -> None:
    """Queue a notice, unless one with the same key has ever been queued."""
    item = Item(
        key=_item_key(key),
        kind=Kind.NOTICE,
        opened_at=now,
        expires_at=until,
        sources=sources,
        notice=Notice(phrase=phrase, facts=facts, since=since),
    )
    if store.items.by_key(item.key) is None:
        store.items.save(item, Actor.SOURCE, phrase, now)


def source_failing(store: Store, health: Health, label: str, now: datetime) -> None:
    """Tell of an outage, and take back an all-clear that is no longer true."""
    for all_clear in _open_with_phrase(store, SOURCE_BACK):
        if health.key in all_clear.sources:
            _close(store, all_clear, now)

    phrase = SOURCE_DOWN
    if health.needs_login:
        if _is_already_asked_for(store, health.fix):
            return
        phrase = SOURCE_LOGIN
    facts = {"source": label, "cause": health.cause, "fix": health.fix}
    notify(store, _outage_key(health), phrase, facts, now, since=health.failing_since)


def source_recovered(store: Store, before: Health, label: str | None, now: datetime) -> None:
    """End an outage. One that the owner never heard of gets no all-clear.

    `label` is None for a source that was removed, which gets none either.
    """
    key = _outage_key(before)
    outage = store.items.by_key(_item_key(key))
    if outage is None:
        return
    if label and store.outbox.was_said(outage.id):
        notify(
            store,
            f"{key}:over",
            SOURCE_BACK,
            {"source": label},
            now,
            until=now + ALL_CLEAR_LASTS,
            sources=(before.key,),
        )
    _close(store, outage, now)


def settings_state(store: Store, problem: Problem | None, language: str, now: datetime) -> None:
    """Tell of broken settings once, however many edits it takes to mend them."""
    told = _open_with_phrase(store, SETTINGS_BROKEN)
    if problem is None:
        for item in told:
            _close(store, item, now)
    elif not told:
        explanation = problem.explain(language)
        facts = {"cause": explanation.cause, "fix": explanation.fix}
        notify(store, f"settings:{now.timestamp()}", SETTINGS_BROKEN, facts, now)


def unreadable_state(store: Store, source: Source, patience: timedelta, now: datetime) -> bool:
    """Tell once of what a source skips, when that has lasted. True if there is a new notice.

    What turns up later is told too, a day after the last such notice at the soonest.
    """
    faults = store.unreadable(source.key)
    if not faults.count():
        all_readable(store, source.key, now)
        return False

    told_until = store.unreadable_told.get(source.key)
    if told_until and abs(now - told_until) < DAY:
        return False
    since = faults.first_time_after(told_until)
    if since is None or abs(now - since) < patience:
        return False
    key = f"{UNREADABLE}:{source.key}:{now.timestamp()}"
    facts = {"source": source.label, "medium": source.medium, "count": str(faults.count())}
    notify(store, key, UNREADABLE, facts, now, since=since)
    store.unreadable_told.put(source.key, now)
    return True


def all_readable(store: Store, source_key: str, now: datetime) -> None:
    """Take back a notice of what a source skipped, if it has not been said yet."""
    if store.unreadable_told.get(source_key) is None:
        return
    store.unreadable_told.delete(source_key)
    for item in _open_with_phrase(store, UNREADABLE):
        if item.key.startswith(_item_key(f"{UNREADABLE}:{source_key}:")):
            _close(store, item, now)


def store_mended(store: Store, now: datetime) -> None:
    notify(store, f"{STORE_MENDED}:{now.date()}", STORE_MENDED, {}, now)


def store_damaged(store: Store, now: datetime) -> None:
    """Told once, since only a restore ends it, and that takes the notice away too."""
    notify(store, STORE_DAMAGED, STORE_DAMAGED, {}, now)


def _item_key(key: str) -> str:
    return f"{Kind.NOTICE}:{key}"


def _outage_key(health: Health) -> str:
    began = None
    if health.failing_since:
        began = health.failing_since.timestamp()
    return f"source:{health.key}:{began}"


def _open_with_phrase(store: Store, phrase: str) -> list[Item]:
    notices = store.items.open(Kind.NOTICE)
    return [item for item in notices if item.notice and item.notice.phrase == phrase]


def _is_already_asked_for(store: Store, fix: str) -> bool:
    """One login serves a mailbox and its calendars, so one notice does too."""
    notices = store.items.open(Kind.NOTICE)
    return any(item.notice and item.notice.facts.get("fix") == fix for item in notices)


def _close(store: Store, item: Item, now: datetime) -> None:
    if item.is_open:
        settled = item.closed(ItemState.SETTLED, Actor.SOURCE, now)
        store.items.save(settled, Actor.SOURCE, "resolved", now)
