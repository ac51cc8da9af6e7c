"""Take a source's batches without ever being stuck in it.

No time-out on a socket stops a server that drips, or a disk that hangs. So the pull runs in a
thread, which its caller can leave behind.
"""

import threading
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from enum import Enum, auto
from queue import Empty, SimpleQueue

from hermes_proactive.model.sources import Batch, Pull, Source

# For how long a source is waited for before others get a turn: at first, and once it has been slow.
HEAD_START_SECONDS = 2.0
POLL_SECONDS = 0.05


class _Signal(Enum):
    WANTS_KNOWN = auto()
    ENDED = auto()


class _LeftBehind(BaseException):
    """Unwinds a pull that nobody waits for any more."""


def batches(source: Source, pull: Pull) -> Generator[Batch | None, None, None]:
    """The source's batches, with a None now and then while it keeps us waiting."""
    if source.in_memory:
        yield from source.pull(pull)
    else:
        yield from _Feed(source.pull, pull).take()


class _Feed:
    """A pull in a thread. It works only when asked, and never touches the store itself."""

    def __init__(self, read: Callable[[Pull], Iterator[Batch]], pull: Pull) -> None:
        self._read = read
        self._pull = pull
        self._from_thread: SimpleQueue[Batch | BaseException | _Signal] = SimpleQueue()
        # The known refs if it asked for them, or else any set to go on. None to stop.
        self._to_thread: SimpleQueue[set[str] | None] = SimpleQueue()

    def take(self) -> Iterator[Batch | None]:
        thread = threading.Thread(target=self._work, daemon=True)
        thread.start()
        patience = HEAD_START_SECONDS
        try:
            while True:
                try:
                    news = self._from_thread.get(timeout=patience)
                except Empty:
                    patience = POLL_SECONDS
                    yield None
                    continue
                if news is _Signal.ENDED:
                    return
                if isinstance(news, BaseException):
                    raise news
                if isinstance(news, Batch):
                    yield news
                    self._to_thread.put(set())
                else:
                    self._to_thread.put(self._pull.known())
        finally:
            self._to_thread.put(None)
            thread.join(patience)

    def _work(self) -> None:
        pull = replace(self._pull, known=lambda: self._hand_over(_Signal.WANTS_KNOWN))
        try:
            for batch in self._read(pull):
                self._hand_over(batch)
        except _LeftBehind:
            return
        except BaseException as error:
            self._from_thread.put(error)
        else:
            self._from_thread.put(_Signal.ENDED)

    def _hand_over(self, news: Batch | _Signal) -> set[str]:
        self._from_thread.put(news)
        answer = self._to_thread.get()
        if answer is None:
            raise _LeftBehind
        return answer
