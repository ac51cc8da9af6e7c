"""A sign that changes when the desktop does, in any way that could change the owner's state.

It is made from window and process numbers, never from an app's name or a title.
"""

import os
import re
import sys
import zlib
from contextlib import suppress
from datetime import UTC, datetime

from hermes_proactive.adapters.desktop.front import look_at
from hermes_proactive.adapters.quick.marks import NO_DESKTOP, Options

_WILDCARD = re.compile(r"[*?[]")
_KEPT_OF_A_NAME = 15  # characters of a process's name, by Linux


def sign_of_desk(options: Options) -> int | None:
    """Processes matter only while there is input, and only Linux lists them quickly."""
    try:
        look = look_at(options.desktop, options.port, datetime.now(UTC), titles=False)
    except Exception:  # as in the full probe, where any failure means that presence is unknown
        return NO_DESKTOP

    has_input = look.idle_seconds < options.idle_seconds
    processes = []
    if has_input:
        if sys.platform != "linux":
            return None
        processes = _running(options.processes)
    state = (look.window, look.pid, look.locked, look.fullscreen, look.remote, has_input, processes)
    return zlib.crc32(repr(state).encode())


def _running(patterns: list[str]) -> list[str]:
    """The numbers of the processes whose name may match a pattern."""
    beginnings = tuple(_WILDCARD.split(pattern)[0][:_KEPT_OF_A_NAME] for pattern in patterns)
    found = []
    for number in filter(str.isdigit, sorted(os.listdir("/proc"))):
        with suppress(OSError), open(f"/proc/{number}/comm", "rb", buffering=0) as file:
            name = os.fsdecode(file.read(_KEPT_OF_A_NAME)).strip().lower()
            if name.startswith(beginnings):
                found.append(number)
    return found
