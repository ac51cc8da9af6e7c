"""Whether Hermes runs our jobs and our plugin, going by the marks that they leave on disk."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from hermes_proactive.adapters.host import cron
from hermes_proactive.adapters.host.facts import facts_path, read_facts
from hermes_proactive.adapters.processes import writer_is_alive
from hermes_proactive.model.home import Home
from hermes_proactive.model.pin import Pin
from hermes_proactive.model.status import Part, PartState

DOCTOR = "Run: hermes-proactive doctor"
RESTART = "Start or restart Hermes's gateway."

_NEEDED_JOBS = ("sync", "gate", "deliver", "dream")
_SYNC_RUNS_WITHIN = timedelta(minutes=20)
_FIRST_RUN_WITHIN = timedelta(minutes=10)  # after set-up
_DREAM_RUNS_WITHIN = timedelta(hours=3)


def jobs(home: Home, now: datetime) -> Part:
    facts = read_facts(home)
    if facts and not facts.hermes:
        fix = "Run the scripts yourself, or run setup with Hermes."
        return Part("jobs", PartState.UNKNOWN, "no_hermes", fix, required=False)
    if not all(cron.registered(home, f"proactive-{job}") for job in _NEEDED_JOBS):
        fix = "Run: hermes-proactive setup --yes"
        return Part("jobs", PartState.BLOCKED, "not_registered", fix)
    if any(home.run.glob("broken-*")):
        return Part("jobs", PartState.DEGRADED, "failing", DOCTOR)
    if _touched_after(home.run / "ran-sync", now - _SYNC_RUNS_WITHIN):
        return Part("jobs", PartState.HEALTHY, "running")
    if _touched_after(facts_path(home), now - _FIRST_RUN_WITHIN):
        return Part("jobs", PartState.HEALTHY, "just_registered")
    return Part("jobs", PartState.STALE, "not_running", RESTART)


def dream(home: Home, now: datetime) -> Part:
    mark = home.run / "ran-dream"
    if _touched_after(mark, now - _DREAM_RUNS_WITHIN):
        return Part("dream", PartState.HEALTHY, "running", required=False)
    fix = "It runs hourly, with the gateway."
    if mark.exists():
        return Part("dream", PartState.STALE, "not_running", fix, required=False)
    return Part("dream", PartState.UNKNOWN, "not_running", fix, required=False)


def plugin(home: Home, pin: Pin | None, channel: str) -> Part:
    """Whether the gateway that loaded the plugin is alive. Required once the owner has replied."""
    has_replied = bool(pin and pin.chat_id)
    if writer_is_alive(home.run / "plugin"):
        return Part("plugin", PartState.HEALTHY, "loaded", required=has_replied)
    if channel == "console":
        return Part("plugin", PartState.UNKNOWN, "console", required=False)
    return Part("plugin", PartState.BLOCKED, "not_loaded", RESTART, required=has_replied)


def _touched_after(path: Path, limit: datetime) -> bool:
    if not path.exists():
        return False
    return datetime.fromtimestamp(path.stat().st_mtime, UTC) > limit
