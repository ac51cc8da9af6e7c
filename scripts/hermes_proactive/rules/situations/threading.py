"""Which thread a mail belongs to. The store and `scan` both decide it here."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple, Protocol

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope


class ThreadIndex(Protocol):
    """Remembers the thread of every Message-ID that has been seen or referred to."""

    def thread_of(self, message_id: str) -> int | None: ...

    def new_thread(self, sent_at: datetime) -> int:
        """Begin a thread for a mail. Its number is higher than that of every earlier one."""

    def link(self, message_id: str, thread: int) -> None: ...

    def merge(self, thread: int, into: int) -> None: ...


class Placement(NamedTuple):
    thread: int
    absorbed: list[int]  # threads that turned out to be the same one, and no longer exist


def place(envelope: Envelope, index: ThreadIndex) -> Placement:
    """Enter a mail in the index. It joins every thread that it refers to, or that refers to it."""
    known = set()
    unknown = []
    for message_id in dict.fromkeys((envelope.message_id, *envelope.parents)):
        found = index.thread_of(message_id)
        if found is None:
            unknown.append(message_id)
        else:
            known.add(found)

    if not known:
        known.add(index.new_thread(envelope.sent_at))
    oldest, *absorbed = sorted(known)
    for thread in absorbed:
        index.merge(thread, into=oldest)
    for message_id in unknown:
        index.link(message_id, oldest)
    return Placement(oldest, absorbed)


def group_threads(letters: Iterable[Letter]) -> list[list[Letter]]:
    """Sort letters into threads, in memory. Of several copies of a mail, the first counts."""
    index = _MemoryIndex()
    unique: dict[str, Letter] = {}
    for letter in letters:
        unique.setdefault(letter.envelope.message_id, letter)
        place(letter.envelope, index)

    threads = defaultdict(list)
    for message_id, letter in unique.items():
        threads[index.thread_of(message_id)].append(letter)
    return list(threads.values())


class _MemoryIndex:
    """A `ThreadIndex` that stores nothing."""

    def __init__(self) -> None:
        self._first_thread: dict[str, int] = {}
        self._merged_into: list[int] = []  # by thread; its own number while it still exists

    def thread_of(self, message_id: str) -> int | None:
        thread = self._first_thread.get(message_id)
        if thread is None:
            return None
        merged_into = self._merged_into
        while merged_into[thread] != thread:
            # Skip a step for next time, so that long chains of merges stay quick to follow.
            merged_into[thread] = merged_into[merged_into[thread]]
            thread = merged_into[thread]
        return thread

    def new_thread(self, sent_at: datetime) -> int:
        thread = len(self._merged_into)
        self._merged_into.append(thread)
        return thread

    def link(self, message_id: str, thread: int) -> None:
        self._first_thread[message_id] = thread

    def merge(self, thread: int, into: int) -> None:
        self._merged_into[thread] = into
