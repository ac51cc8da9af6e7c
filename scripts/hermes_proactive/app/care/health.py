"""How each part is doing, from stored evidence alone. `doctor` makes the real calls."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import psutil

from hermes_proactive.adapters.host import cron
from hermes_proactive.adapters.host.facts import facts_path, read_facts
from hermes_proactive.adapters.secrets import KEYRING
from hermes_proactive.adapters.store.database import moment
from hermes_proactive.app.mode import pinned_owner
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import is_fresh
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.sources import Source
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.wiring import open_runtime

State = Literal["healthy", "degraded", "stale", "blocked", "unknown"]
DOCTOR = "Run: hermes-proactive doctor"
RESTART = "Start or restart Hermes's gateway."


@frozen
class Part:
    """Only `name`, `detail` and a source's `fix` can hold personal text."""

    part: str
    state: State
    reason: str
    fix: str = ""
    required: bool = True
    name: str = ""
    detail: str = ""

    @property
    def failing(self) -> bool:
        return self.required and self.state != "healthy"


def _source(runtime: Runtime, source: Source, now: datetime) -> Iterator[Part]:
    health, name = runtime.store.health.get(source.key), source.label
    if health is None or health.tried_at is None:
        yield Part(
            "source",
            "unknown",
            "never_read",
            "Wait for the next sync, within five minutes.",
            name=name,
        )
    elif health.code:
        state: State = "blocked" if health.needs_login else "stale"
        yield Part(
            "source", state, health.code, health.fix or DOCTOR, name=name, detail=health.cause
        )
    elif is_fresh(health, runtime.settings, now):
        yield Part("source", "healthy", "fresh", name=name)
    elif not health.complete and now - health.tried_at < minutes(15):
        yield Part(
            "source",
            "degraded",
            "catching_up",
            "Wait: it reads more every five minutes.",
            name=name,
        )
    else:
        yield Part("source", "stale", "not_read_lately", RESTART, name=name)
    if faults := runtime.store.unreadable(source.key).all():
        detail = f"{len(faults)} skipped, such as {faults[-1]}"
        yield Part("unreadable", "degraded", "skipped", "Mend or remove them.", False, name, detail)


def _age(now: datetime, *paths: Path) -> float:
    """Minutes since any of them was touched."""
    times = [moment(path.stat().st_mtime) for path in paths if path.exists()]
    return (now - max(times)) / minutes(1) if times else float("inf")


def _jobs(home: Home, now: datetime) -> Iterator[Part]:
    facts = read_facts(home)
    if facts and not facts.hermes:
        yield Part(
            "jobs",
            "unknown",
            "no_hermes",
            "Run the scripts yourself, or run setup with Hermes.",
            False,
        )
    elif not all(
        cron.registered(home, f"proactive-{job}") for job in ("sync", "gate", "deliver", "dream")
    ):
        yield Part("jobs", "blocked", "not_registered", "Run: hermes-proactive setup --yes")
    elif any(home.run.glob("broken-*")):
        yield Part("jobs", "degraded", "failing", DOCTOR)
    elif _age(now, home.run / "ran-sync") < 20:
        yield Part("jobs", "healthy", "running")
    elif _age(now, facts_path(home)) < 10:
        yield Part("jobs", "healthy", "just_registered")
    else:
        yield Part("jobs", "stale", "not_running", RESTART)
    age = _age(now, home.run / "ran-dream")
    if age < 180:
        yield Part("dream", "healthy", "running", required=False)
    else:
        never = age == float("inf")
        yield Part(
            "dream",
            "unknown" if never else "stale",
            "not_running",
            "It runs hourly, with the gateway.",
            False,
        )


def _plugin(runtime: Runtime) -> Part:
    """Required once the owner has replied through it."""
    pin = pinned_owner(runtime.store)
    required = bool(pin and pin.chat_id)
    mark = runtime.home.run / "plugin"
    with suppress(OSError, ValueError, psutil.Error):
        if (
            psutil.Process(int(mark.read_text())).create_time() <= mark.stat().st_mtime + 5
        ):  # else the id was reused
            return Part("plugin", "healthy", "loaded", required=required)
    if runtime.settings.channel == "console":
        return Part("plugin", "unknown", "console", required=False)
    return Part("plugin", "blocked", "not_loaded", RESTART, required)


def _messages(runtime: Runtime, now: datetime) -> Iterator[Part]:
    outbox = runtime.store.outbox
    tried = outbox.since(now - 30 * DAY, "sent", "not_sent", "unknown")
    if not tried:
        yield Part("channel", "unknown", "nothing_sent_yet", required=False)
    elif tried[-1].state == "sent":
        yield Part("channel", "healthy", "delivered")
    else:
        state: State = "blocked" if tried[-1].state == "not_sent" else "degraded"
        yield Part("channel", state, tried[-1].reason or tried[-1].state, DOCTOR)
    waiting = (*outbox.in_state("queued"), *outbox.in_state("claimed"))
    if any(now - posting.at > minutes(10) for posting in waiting):
        yield Part("outbox", "stale", "stuck", RESTART)
    else:
        yield Part("outbox", "healthy", "clear")


def _writes(runtime: Runtime, now: datetime) -> Part:
    recent = runtime.store.proposals.changed_after(now - 7 * DAY)
    if any(
        write.state in ("queued", "claimed") and now - write.at > minutes(10) for write in recent
    ):
        return Part("writes", "stale", "stuck", RESTART)
    if any(write.state == "unknown" for write in recent):
        return Part(
            "writes",
            "degraded",
            "outcome_unknown",
            "Look in your sent mail or calendar. It is not retried.",
        )
    return Part("writes", "healthy", "clear")


def _model(runtime: Runtime) -> Part:
    useful = runtime.store.model_calls.latest()
    if not runtime.settings.wording.model:
        return Part("model", "healthy", "off", required=False)
    if useful is None:
        return Part("model", "unknown", "not_called_yet", required=False)
    fix = (
        ""
        if useful
        else "Check Hermes's model, or turn wording.model off. Templates are used meanwhile."
    )
    return Part(
        "model",
        "healthy" if useful else "degraded",
        "worded" if useful else "not_usable",
        fix,
        False,
    )


def parts(runtime: Runtime) -> list[Part]:
    store, now = runtime.store, runtime.clock()
    mode = store.mode
    paused = mode.paused_until is not None and now < mode.paused_until
    found = [
        Part("store", "healthy", "open"),
        Part("key", "healthy", "keyring" if store.binding.secrets == KEYRING else "file"),
        Part(
            "mode",
            "healthy",
            "paused" if paused else "active" if mode.active else "shadow",
            required=False,
        ),
    ]
    if problem := runtime.settings_problem:
        found.append(
            Part("settings", "degraded", problem.code, "Mend config.json.", detail=str(problem))
        )
    else:
        found.append(Part("settings", "healthy", "valid"))
    for source in runtime.sources:
        found += _source(runtime, source, now)
    if not runtime.settings.sources:
        found.append(
            Part("source", "unknown", "none_linked", "Run: hermes-proactive connect", False)
        )
    found += [*_jobs(runtime.home, now), _plugin(runtime), *_messages(runtime, now)]
    return [*found, _writes(runtime, now), _model(runtime)]


def check(home: Home) -> list[Part]:
    """Never raises: a store that does not open is a finding."""
    try:
        with open_runtime(home) as runtime:
            return parts(runtime)
    except Problem as problem:
        part = "key" if "key" in problem.code else "store"
        return [Part(part, "blocked", problem.code, problem.fix, detail=problem.cause)]
