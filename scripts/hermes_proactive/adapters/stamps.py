"""Telling cheaply whether a file or a folder has changed. A quick check loads this too."""

import os
import time
from collections.abc import Mapping

MISSING = "missing"  # the stamp of a path that does not exist
UNSETTLED = "?"  # ends a stamp that a further change could still leave the same

_TICK_SECONDS = 0.1
_COARSE_TICK_SECONDS = 2.1  # FAT counts time in steps of two seconds
_COARSE_STEP_NANOSECONDS = 10_000_000


def stamp(path: str | os.PathLike[str]) -> str:
    """A short text that changes when the file or folder does."""
    try:
        status = os.stat(path)
    except OSError:
        return MISSING
    text = f"{status.st_size}:{status.st_mtime_ns:x}:{status.st_ctime_ns:x}"
    if _changed_within_a_tick(status):
        return text + UNSETTLED
    return text


def _changed_within_a_tick(status: os.stat_result) -> bool:
    """Whether the file system's clock may not have moved on since the last change."""
    tick = _TICK_SECONDS
    if status.st_mtime_ns % _COARSE_STEP_NANOSECONDS == 0:
        tick = _COARSE_TICK_SECONDS
    now = time.time()
    return abs(now - status.st_mtime) < tick or abs(now - status.st_ctime) < tick


def is_settled(text: str) -> bool:
    """Whether any later change is sure to give another stamp."""
    return UNSETTLED not in text


def look_alike(first: str, second: str) -> bool:
    """Whether two stamps show the same size and times, settled or not."""
    return first.rstrip(UNSETTLED) == second.rstrip(UNSETTLED)


def unchanged(root: os.PathLike[str], stamps: Mapping[str, str]) -> bool:
    """Whether it is certain that nothing has changed since these stamps were taken."""
    if not stamps:
        return False
    for name, old in stamps.items():
        path = os.path.join(root, name).removesuffix(os.sep) or os.sep
        if not is_settled(old) or stamp(path) != old:
            return False
    return True
