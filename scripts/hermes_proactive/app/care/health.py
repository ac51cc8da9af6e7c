"""How each part is doing, from stored evidence alone. `doctor` makes the real calls."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from hermes_proactive.adapters.profile import exposing_copy
from hermes_proactive.adapters.secrets import KEYRING
from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import Binding
from hermes_proactive.app.care.host_health import DOCTOR, RESTART, dream, jobs, plugin
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh
from hermes_proactive.model.decisions import Mode
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.observations import Health
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Source
from hermes_proactive.model.status import Part, PartState
from hermes_proactive.model.writes import Grants, SentCopy, WriteState

STUCK_AFTER = timedelta(minutes=10)  # for a message or a write that is on its way
CATCHING_UP_FOR = timedelta(minutes=15)  # after a pass that did not reach the end
MESSAGES_COUNT_FOR = timedelta(days=30)
FAULTS_NAMED = 5
WRITES_COUNT_FOR = timedelta(days=7)

_KEY_PROBLEMS = ("key_missing", "key_unreadable", "keyring_unreachable", "wrong_key")


def parts(runtime: Runtime) -> list[Part]:
    """Every part of a profile whose store has opened."""
    store = runtime.store
    settings = runtime.settings
    now = runtime.clock()
    return [
        Part("store", PartState.HEALTHY, "open"),
        _key(runtime.home, store.binding),
        _mode(store.mode, now),
        _settings(runtime.settings_problem),
        *_sources(store, runtime.sources, settings, now),
        *_access(runtime.sources, runtime.grants, settings),
        jobs(runtime.home, now),
        dream(runtime.home, now),
        plugin(runtime.home, store.pin.get(), settings.channel),
        _channel(store, now),
        _outbox(store, now),
        _writes(store, now),
        _model(store, settings),
    ]


def unopened(problem: Problem) -> Part:
    """The only part that can be reported of a profile whose store does not open."""
    part = "key" if problem.code in _KEY_PROBLEMS else "store"
    return Part(part, PartState.BLOCKED, problem.code, problem.fix, detail=problem.cause)


def _key(home: Home, binding: Binding) -> Part:
    if binding.secrets == KEYRING:
        return Part("key", PartState.HEALTHY, "keyring")
    exposing = exposing_copy(home, binding)
    if exposing:
        detail = f"A copy of {exposing} opens the store."
        return Part("key", PartState.HEALTHY, "file", detail=detail)
    return Part("key", PartState.HEALTHY, "file")


def _mode(mode: Mode, now: datetime) -> Part:
    if mode.paused_until is not None and now < mode.paused_until:
        reason = "paused"
    elif mode.active:
        reason = "active"
    else:
        reason = "shadow"
    return Part("mode", PartState.HEALTHY, reason, required=False)


def _settings(problem: Problem | None) -> Part:
    if problem is None:
        return Part("settings", PartState.HEALTHY, "valid")
    fix = "Mend config.json."
    return Part("settings", PartState.DEGRADED, problem.code, fix, detail=str(problem))


def _sources(
    store: Store, sources: Sequence[Source], settings: Settings, now: datetime
) -> Iterator[Part]:
    for source in sources:
        yield _source(source.label, store.health.get(source.key), settings, now)
        faults = store.unreadable(source.key).all()
        if faults:
            yield _unreadable(source.label, faults)
    if not settings.sources:
        fix = "Run: hermes-proactive connect"
        yield Part("source", PartState.UNKNOWN, "none_linked", fix, required=False)


def _source(name: str, health: Health | None, settings: Settings, now: datetime) -> Part:
    if health is None or health.tried_at is None:
        fix = "Wait for the next sync, within five minutes."
        return Part("source", PartState.UNKNOWN, "never_read", fix, name=name)
    if health.code:
        state = PartState.BLOCKED if health.needs_login else PartState.STALE
        fix = health.fix or DOCTOR
        return Part("source", state, health.code, fix, name=name, detail=health.cause)
    if is_fresh(health, settings, now):
        return Part("source", PartState.HEALTHY, "fresh", name=name)
    if not health.complete and now - health.tried_at < CATCHING_UP_FOR:
        fix = "Wait: the sync job is reading the rest."
        return Part("source", PartState.DEGRADED, "catching_up", fix, name=name)
    return Part("source", PartState.STALE, "not_read_lately", RESTART, name=name)


def _access(sources: Sequence[Source], grants: Grants, settings: Settings) -> Iterator[Part]:
    """What an approved write can do, for each source that is not read-only."""
    for source in sources:
        if source.key not in grants:
            continue
        if source.medium == "calendar":
            reason = "can_change"
        elif settings.actions.send and grants[source.key].sends:
            reason = "can_send"
        else:
            reason = "can_draft"
        yield Part("access", PartState.HEALTHY, reason, required=False, name=source.label)


def _unreadable(name: str, faults: Sequence[str]) -> Part:
    return Part(
        part="unreadable",
        state=PartState.DEGRADED,
        reason="skipped",
        fix="Mend or remove them.",
        required=False,
        name=name,
        detail=f"{len(faults)} skipped, such as {'; '.join(faults[-FAULTS_NAMED:])}",
    )


def _channel(store: Store, now: datetime) -> Part:
    """The channel is as good as the last message that was tried."""
    outcomes = (Outcome.SENT, Outcome.NOT_SENT, Outcome.UNKNOWN)
    tried = store.outbox.since(now - MESSAGES_COUNT_FOR, *outcomes)
    if not tried:
        return Part("channel", PartState.UNKNOWN, "nothing_sent_yet", required=False)
    last = tried[-1]
    if last.state == Outcome.SENT:
        return Part("channel", PartState.HEALTHY, "delivered")
    reason = last.reason or last.state
    if last.state == Outcome.NOT_SENT:
        return Part("channel", PartState.BLOCKED, reason, DOCTOR)
    return Part("channel", PartState.DEGRADED, reason, DOCTOR)


def _outbox(store: Store, now: datetime) -> Part:
    under_way = store.outbox.in_state(Outcome.QUEUED) + store.outbox.in_state(Outcome.CLAIMED)
    if any(now - posting.at > STUCK_AFTER for posting in under_way):
        return Part("outbox", PartState.STALE, "stuck", RESTART)
    return Part("outbox", PartState.HEALTHY, "clear")


def _writes(store: Store, now: datetime) -> Part:
    recent = store.proposals.changed_after(now - WRITES_COUNT_FOR)
    for proposal in recent:
        is_under_way = proposal.state in (WriteState.QUEUED, WriteState.CLAIMED)
        if is_under_way and now - proposal.at > STUCK_AFTER:
            return Part("writes", PartState.STALE, "stuck", RESTART)
    if any(proposal.state == WriteState.UNKNOWN for proposal in recent):
        fix = "Look in your sent mail or calendar. It is not retried."
        return Part("writes", PartState.DEGRADED, "outcome_unknown", fix)
    if any(proposal.copy == SentCopy.MISSING for proposal in recent):
        fix = "A reply was sent, but its copy is not in Sent yet. Is the mailbox full?"
        return Part("writes", PartState.DEGRADED, "not_in_sent", fix, required=False)
    return Part("writes", PartState.HEALTHY, "clear")


def _model(store: Store, settings: Settings) -> Part:
    if not settings.wording.model:
        return Part("model", PartState.HEALTHY, "off", required=False)
    was_useful = store.model_calls.latest()
    if was_useful is None:
        return Part("model", PartState.UNKNOWN, "not_called_yet", required=False)
    if was_useful:
        return Part("model", PartState.HEALTHY, "worded", required=False)
    fix = "Check Hermes's model, or turn wording.model off. Templates are used meanwhile."
    return Part("model", PartState.DEGRADED, "not_usable", fix, required=False)
