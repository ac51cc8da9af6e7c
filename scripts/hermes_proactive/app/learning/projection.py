"""Keep one entry of Hermes's own memory in line with the kept facts."""

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.host.memory import MARK, our_entries, write_entry
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.learning import MeetingTime
from hermes_proactive.rules.learning.claims import facts
from hermes_proactive.rules.schedule import DAY

LONGEST_ENTRY = 300  # characters
_LOCK_WAIT_SECONDS = 90


def entry(runtime: Runtime) -> str:
    """The text that Hermes should have: whole facts, as many as fit."""
    if not runtime.settings.dream.project:
        return ""
    if not read_facts(runtime.home):  # not installed, as in a replay: there is no Hermes
        return ""

    study = Study.of(runtime)
    text = ""
    included: list[str] = []
    for fact in facts(study.claims.all(), study.circles):
        if isinstance(fact, MeetingTime):
            continue
        sentence = study.say(fact)
        longer = MARK + "; ".join([*included, sentence])
        if len(longer) <= LONGEST_ENTRY:
            included.append(sentence)
            text = longer
    return text


def project(runtime: Runtime, *, patient: bool = False) -> bool:
    """Give Hermes the current entry, and return whether it has it.

    A `patient` call offers a text that Hermes has refused only once a day.
    """
    writes = runtime.store.memory_writes
    now = runtime.clock()
    with runtime.turns.lock("memory", _LOCK_WAIT_SECONDS) as held:
        if not held:
            raise Problem("job_running", job="dream")
        text = entry(runtime)
        if _current_entry(runtime.home) == text:
            return True
        fingerprint = runtime.store.blind("memory", text)  # the outbox holds no copy of the facts
        if patient and writes.last_after(now - DAY) == fingerprint:
            return False
        row = writes.begin(fingerprint, now)
        taken = _write(runtime.home, text)
        writes.finish(row, taken=taken)
        return taken


def withdraw(home: Home) -> None:
    """Remove our entry from Hermes's memory."""
    if our_entries(home):
        _write(home, "")


def _current_entry(home: Home) -> str:
    return "".join(our_entries(home))


def _write(home: Home, text: str) -> bool:
    """Replace our entry, and return whether Hermes took the new one. The old one must be gone."""
    write_entry(home, text)
    found = _current_entry(home)
    if found and found != text:
        raise Problem("memory_outdated", mark=MARK)
    return found == text
