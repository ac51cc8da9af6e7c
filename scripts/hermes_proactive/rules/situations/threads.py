"""Mail's side of the situations: threads, and the items that their loops make."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.loops import Loop
from hermes_proactive.rules.schedule import DAY, Schedule


def worth_keeping(letter: Letter) -> bool:
    """Drafts and bulk mail can neither open nor settle anything."""
    return not letter.draft and letter.origin != "bulk"


def group_threads(letters: Iterable[Letter]) -> list[list[Letter]]:
    unique: dict[str, Letter] = {}
    above: dict[str, str] = {}

    def root(name: str) -> str:
        while (parent := above.setdefault(name, name)) != name:
            above[name] = above[parent]
            name = above[name]
        return name

    for letter in letters:
        unique.setdefault(letter.envelope.message_id, letter)
        for parent in letter.envelope.parents:
            above[root(letter.envelope.message_id)] = root(parent)
    threads = defaultdict(list)
    for name, letter in unique.items():
        threads[root(name)].append(letter)
    return list(threads.values())


def loop_key(kind: str, thread: int) -> str:
    return f"{kind}:{thread}"


def loop_item(loop: Loop, thread: int) -> Item:
    return Item(
        key=loop_key(loop.kind, thread),
        kind=loop.kind,
        thread=thread,
        title=loop.subject,
        about=loop.about,
        person=loop.person,
        quote=loop.quote,
        by_owner=loop.by_owner,
        step=loop.step,
        opened_at=loop.opened_at,
        raised_at=loop.raised_at,
        last_at=loop.last_at,
        due=loop.due,
        confidence=loop.confidence,
    )


def is_backlog(loop: Loop, first_sync: datetime, schedule: Schedule) -> bool:
    old = first_sync - loop.last_at >= DAY * schedule.settings.timing.backlog_days
    return old and not (loop.due and schedule.deadline(loop.due) > first_sync)
