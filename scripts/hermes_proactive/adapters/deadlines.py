"""Deadlines for programs, which end whatever those programs have started as well."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from hermes_proactive.model.log import log

TIMED_OUT = 124  # an exit status, which the launchers read


def run_within(
    seconds: float, command: Sequence[str], text: str, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Run a program with `text` as its input, and capture what it prints.

    Raises `TimeoutExpired`. `subprocess.run` would then end only a wrapper, and not its program.
    """
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, **options) as process:
        try:
            output, errors = process.communicate(text, seconds)
        except BaseException:
            _end_descendants(process.pid)
            process.kill()
            raise
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


@contextmanager
def ending_after(seconds: float) -> Iterator[None]:
    """End this process and its descendants if the block takes too long, whatever it waits for.

    Cron's own time limit would end only the launcher.
    """
    timer = threading.Timer(seconds, _end_this_process)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _end_this_process() -> None:
    try:
        log.error("timed_out")
        print("timed_out", file=sys.stderr, flush=True)
        _end_descendants(os.getpid())
    finally:
        os._exit(TIMED_OUT)


def _end_descendants(pid: int) -> None:
    # Imported here, since it is slow to load and hardly ever needed.
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
