"""Whose turn it is: a lock for each job, and the wake-up times that let an idle job end at once.

A wake-up file is one line of three numbers, which the launchers read too. Set and clear it inside
a store transaction, so that a change and a pass cannot cross.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.adapters.quick.marks import end_rest, end_rests
from hermes_proactive.model.home import Home

LONGEST_SLEEP = 900  # seconds
LONGEST_DREAM_SLEEP = 86_400
_LATE_SECONDS = 300  # a job that starts later than this has missed some turns


class Sleep(NamedTuple):
    """The content of a wake-up file."""

    since: int  # in seconds since the epoch
    until: int
    config_stamp: int  # of the settings under which there was nothing to do


def _longest_sleep(job: str) -> int:
    if job == "dream":
        return LONGEST_DREAM_SLEEP
    return LONGEST_SLEEP


class Turns:
    """The locks and wake-up times of one profile, shared between processes through files."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @contextmanager
    def lock(self, stage: str, wait_seconds: float = 0) -> Iterator[bool]:
        """Yields whether the lock was had. The system drops the lock of a process that dies."""
        # Imported here, since it is slow to load and most commands take no lock.
        from filelock import FileLock, Timeout

        lock = FileLock(self._home.run / f"{stage}.lock", mode=0o600)
        try:
            lock.acquire(timeout=wait_seconds)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    @contextmanager
    def source_lock(self, key: str) -> Iterator[bool]:
        """Yields whether one source may be read now. The lock `sync` is held only on the way in."""
        with ExitStack() as locks:
            with self.lock("sync") as is_open:
                held = is_open and locks.enter_context(self.lock(f"source-{key}"))
            if held:  # a quick check would compare the source with what was known before this read
                self._end_rest_of_sync()
            yield held

    @contextmanager
    def all_sources_lock(self, wait_seconds: float) -> Iterator[bool]:
        """Yields whether no source is being read any more. If so, none can begin."""
        with ExitStack() as locks:
            held = locks.enter_context(self.lock("sync", wait_seconds))
            for path in self._home.run.glob("source-*.lock"):
                held = held and locks.enter_context(self.lock(path.stem, wait_seconds))
            yield held

    def config_stamp(self) -> int:
        """A number that changes whenever `config.json` does."""
        try:
            return self._home.config.stat().st_mtime_ns
        except OSError:
            return 0

    def wake(self, job: str) -> None:
        """Make a job due."""
        self._path(job).unlink(missing_ok=True)

    def note_change(self) -> None:
        """The store has changed by more than new mail, so any job may have work."""
        self.wake("gate")
        self.wake("dream")
        self._end_rests()

    def sleep(self, job: str, now: datetime, until: datetime | None, stamp: int) -> None:
        """Note that a job has nothing to do before `until`, or for as long as it may sleep."""
        since = int(now.timestamp())
        end = since + _longest_sleep(job)
        if until:
            end = min(end, int(until.timestamp()))
        self._write(job, Sleep(since, end, stamp))

    def is_due(self, job: str, now: datetime) -> bool:
        """Whether a job may have work. After a change of the clock or the settings, it may."""
        sleep = self._read(job)
        if sleep is None or sleep.until > sleep.since + _longest_sleep(job):
            return True
        if not sleep.since <= now.timestamp() < sleep.until:
            return True
        return sleep.config_stamp != self.config_stamp()

    def has_slept_through(self, job: str, since: datetime, now: datetime) -> bool:
        """Whether a job's longest sleep began at `since` and has just ended, undisturbed."""
        start = int(since.timestamp())
        end = start + LONGEST_SLEEP
        if not end <= now.timestamp() < end + _LATE_SECONDS:
            return False
        return self._read(job) == Sleep(start, end, self.config_stamp())

    def _end_rests(self) -> None:
        end_rests(str(self._home.state))

    def _end_rest_of_sync(self) -> None:
        end_rest(str(self._home.state), "sync")

    def _path(self, job: str) -> Path:
        return self._home.run / f"wake-{job}"

    def _read(self, job: str) -> Sleep | None:
        try:
            numbers = self._path(job).read_bytes().split()
            since, until, stamp = map(int, numbers)
        except (OSError, ValueError):
            return None
        return Sleep(since, until, stamp)

    def _write(self, job: str, sleep: Sleep) -> None:
        write_private(self._path(job), b"%d %d %d\n" % sleep, durable=False)


class SoleTurns(Turns):
    """The turns of a profile that only this process uses, as in a replay. It touches no file."""

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self._sleeps: dict[str, Sleep] = {}

    @contextmanager
    def lock(self, stage: str, wait_seconds: float = 0) -> Iterator[bool]:
        yield True

    def config_stamp(self) -> int:
        return 0

    def wake(self, job: str) -> None:
        self._sleeps.pop(job, None)

    def _end_rests(self) -> None:
        pass

    def _end_rest_of_sync(self) -> None:
        pass

    def _read(self, job: str) -> Sleep | None:
        return self._sleeps.get(job)

    def _write(self, job: str, sleep: Sleep) -> None:
        self._sleeps[job] = sleep
