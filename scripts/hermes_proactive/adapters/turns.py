"""Whose turn it is: a lock for each stage, and the wake-up times that let an idle tick end at once.

A wake-up file is one line, which the launchers read too: when it was written, until when there is nothing to do, and
`config.json`'s timestamp then. Set and clear them inside a store transaction, so that a change and a pass cannot cross.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import Home

LONGEST_SLEEP = 900
Wake = tuple[int, int, int]


class Turns:
    def __init__(self, home: Home) -> None:
        self._home = home

    @contextmanager
    def lock(self, stage: str, wait_seconds: float = 0) -> Iterator[bool]:
        """Yields whether the lock was had. The system drops the lock of a process that dies."""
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

    def config_stamp(self) -> int:
        try:
            return self._home.config.stat().st_mtime_ns
        except OSError:
            return 0

    def _read(self, job: str) -> Wake | None:
        try:
            written, until, stamp = map(int, (self._home.run / f"wake-{job}").read_bytes().split())
        except (OSError, ValueError):
            return None
        return written, until, stamp

    def _write(self, job: str, wake: Wake) -> None:
        write_private(self._home.run / f"wake-{job}", b"%d %d %d\n" % wake, durable=False)

    def rouse(self, job: str) -> None:
        (self._home.run / f"wake-{job}").unlink(missing_ok=True)

    def sleep(self, job: str, now: datetime, until: datetime | None, stamp: int) -> None:
        latest = int(now.timestamp()) + LONGEST_SLEEP
        self._write(
            job,
            (int(now.timestamp()), min(int(until.timestamp()), latest) if until else latest, stamp),
        )

    def is_due(self, job: str, now: datetime) -> bool:
        written, until, stamp = self._read(job) or (0, 0, 0)
        return not (
            written <= now.timestamp() < until <= written + LONGEST_SLEEP
            and stamp == self.config_stamp()
        )


class SoleTurns(Turns):
    """For a profile that only this process uses, as in a replay."""

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self._wakes: dict[str, Wake] = {}

    @contextmanager
    def lock(self, stage: str, wait_seconds: float = 0) -> Iterator[bool]:
        yield True

    def config_stamp(self) -> int:
        return 0

    def _read(self, job: str) -> Wake | None:
        return self._wakes.get(job)

    def _write(self, job: str, wake: Wake) -> None:
        self._wakes[job] = wake

    def rouse(self, job: str) -> None:
        self._wakes.pop(job, None)
