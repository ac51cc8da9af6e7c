"""Keep Hermes's memory in line with the kept facts."""

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.host.memory import MARK, our_entries, write_entry
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.learning import MeetingTime
from hermes_proactive.rules.learning.claims import facts
from hermes_proactive.rules.schedule import DAY

LONGEST = 300


def entry(runtime: Runtime) -> str:
    """Whole facts, as many as fit. Only an installed profile has a Hermes; a replay's has none."""
    if not (runtime.settings.dream.project and read_facts(runtime.home)):
        return ""
    study, parts = Study(runtime), list[str]()
    for fact in facts(study.claims.all(), study.circles):
        part = study.say(fact)
        if not isinstance(fact, MeetingTime) and len(MARK + "; ".join([*parts, part])) <= LONGEST:
            parts.append(part)
    return MARK + "; ".join(parts) if parts else ""


def project(runtime: Runtime, *, patient: bool = False) -> bool:
    """Whether Hermes has it. A `patient` call tries what was refused once a day."""
    store = runtime.store
    now = runtime.clock()
    with runtime.turns.lock("memory", 90):
        text = entry(runtime)
        stamp = store.blind("memory", text)  # the outbox holds no copy of the facts
        if "".join(our_entries(runtime.home)) == text:
            return True
        if patient and store.memory_writes.last_after(now - DAY) == stamp:
            return False
        row = store.memory_writes.begin(stamp, now)
        took = _write(runtime.home, text)
        store.memory_writes.finish(row, taken=took)
        return took


def withdraw(home: Home) -> None:
    if our_entries(home):
        _write(home, "")


def _write(home: Home, text: str) -> bool:
    write_entry(home, text)
    if (found := "".join(our_entries(home))) not in (text, ""):
        raise Problem(
            "memory_outdated",
            "Hermes kept an outdated memory.",
            f'Delete "{MARK}…" from its MEMORY.md.',
        )
    return found == text
