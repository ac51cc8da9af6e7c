"""Which thread a mail belongs to. The store and `scan` both decide it here."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.rules.identity.settle import is_better_copy
from hermes_proactive.rules.reading.origin import bare_subject

# How long after a mail a reply that has lost its References may still be taken to answer it.
REPLY_WINDOW = timedelta(days=21)
REPLY_WINDOW_WITHOUT_SUBJECT = timedelta(days=2)
MOST_PAIRS = 4  # of a mail's sender and one recipient


class Heading(NamedTuple):
    """A mail under one subject between two people."""

    sent_at: datetime
    message_id: str
    is_orphan: bool  # its subject says that it is a reply, but no header says to what


class ThreadIndex(Protocol):
    """Remembers the thread of every Message-ID that has been seen or referred to."""

    def thread_of(self, message_id: str) -> int | None: ...

    def new_thread(self, sent_at: datetime) -> int:
        """Begin a thread for a mail. Its number is higher than that of every earlier one."""

    def link(self, message_id: str, thread: int) -> None: ...

    def merge(self, thread: int, into: int) -> None: ...

    def note_heading(self, key: str, heading: Heading) -> None: ...

    def thread_before(self, key: str, moment: datetime, window: timedelta) -> int | None:
        """The thread of the last mail under a key, in the window before a moment."""

    def orphan_after(self, key: str, moment: datetime, window: timedelta) -> int | None:
        """The thread of the first mail under a key in the window after it, if that is an orphan."""


class Placement(NamedTuple):
    thread: int
    absorbed: list[int]  # threads that turned out to be the same one, and no longer exist


def place(envelope: Envelope, index: ThreadIndex) -> Placement:
    """Enter a mail in the index. It joins every thread that it refers to, or that refers to it."""
    known = _threads_by_subject(envelope, index)
    unknown = []
    # A provider's number for the thread joins mails as the id of a common parent does.
    ids = (envelope.message_id, *envelope.parents, *envelope.conversations)
    for message_id in dict.fromkeys(ids):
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
    heading = Heading(envelope.sent_at, envelope.message_id, _is_orphan(envelope))
    for key in _heading_keys(envelope):
        index.note_heading(key, heading)
    return Placement(oldest, absorbed)


def _threads_by_subject(envelope: Envelope, index: ThreadIndex) -> set[int]:
    """A reply without References continues the last mail with its subject and its people.

    Either may be read first. Two mails that merely share a subject stay apart.
    """
    window = REPLY_WINDOW
    if not bare_subject(envelope.subject):
        window = REPLY_WINDOW_WITHOUT_SUBJECT
    found = set()
    for key in _heading_keys(envelope):
        if _is_orphan(envelope):
            found.add(index.thread_before(key, envelope.sent_at, window))
        found.add(index.orphan_after(key, envelope.sent_at, window))
    return {thread for thread in found if thread is not None}


def _is_orphan(envelope: Envelope) -> bool:
    has_prefix = bare_subject(envelope.subject) != " ".join(envelope.subject.split())
    return has_prefix and not envelope.parents


def _heading_keys(envelope: Envelope) -> list[str]:
    """The subject with each pair of people, the same whichever of the two wrote."""
    subject = bare_subject(envelope.subject).casefold()
    keys = []
    for recipient in (*envelope.to, *envelope.cc)[:MOST_PAIRS]:
        pair = sorted((envelope.sender.email, recipient.email))
        keys.append("\0".join((subject, *pair)))
    return keys


def group_threads(letters: Iterable[Letter]) -> list[list[Letter]]:
    """Sort letters into threads, in memory. Of several copies of a mail, the best counts."""
    index = _MemoryIndex()
    unique: dict[str, Letter] = {}
    for letter in letters:
        copy = unique.get(letter.envelope.message_id)
        if copy is None or is_better_copy(letter, copy):
            unique[letter.envelope.message_id] = letter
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
        self._headings: dict[str, list[Heading]] = defaultdict(list)  # by key, oldest first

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

    def note_heading(self, key: str, heading: Heading) -> None:
        insort(self._headings[key], heading)

    def thread_before(self, key: str, moment: datetime, window: timedelta) -> int | None:
        headings = self._headings[key]
        position = bisect_left(headings, moment, key=_sent_at)
        if position == 0 or headings[position - 1].sent_at < moment - window:
            return None
        return self.thread_of(headings[position - 1].message_id)

    def orphan_after(self, key: str, moment: datetime, window: timedelta) -> int | None:
        headings = self._headings[key]
        position = bisect_right(headings, moment, key=_sent_at)
        if position == len(headings):
            return None
        following = headings[position]
        if not following.is_orphan or following.sent_at > moment + window:
            return None
        return self.thread_of(following.message_id)


def _sent_at(heading: Heading) -> datetime:
    return heading.sent_at
