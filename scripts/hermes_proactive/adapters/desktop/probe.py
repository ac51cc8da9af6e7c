"""Take a snapshot of whichever desktop there is."""

import os
import sys
import time
from contextlib import suppress
from datetime import datetime

import psutil

from hermes_proactive.adapters.desktop.front import look_at
from hermes_proactive.adapters.desktop.look import Look, NoDesktop
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.presence import LONGEST_NAME, Snapshot
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.presence.state import listed

# The desktop of each platform. Any other is taken to have X11.
_DESKTOPS = {"win32": "windows", "darwin": "macos"}
SCREEN_LOCKERS = ("i3lock", "slock", "xlock", "xsecurelock", "swaylock", "hyprlock")
CPU_SAMPLE_SECONDS = 0.5


def has_desktop() -> bool:
    """Whether this process runs where somebody may sit."""
    if sys.platform in _DESKTOPS:
        return True
    return bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def desktop_name(rules: Presence) -> str:
    if rules.activitywatch_port:
        return "activitywatch"
    return _DESKTOPS.get(sys.platform, "x11")


def probe(rules: Presence, now: datetime) -> tuple[Snapshot, str]:
    """A snapshot, and an empty text. Any failure gives an unknown snapshot, and its cause."""
    desktop = desktop_name(rules)
    try:
        look = look_at(desktop, rules.activitywatch_port, now, titles=rules.titles)
        return _with_processes(look, rules, now), ""
    except NoDesktop as error:
        detail = str(Problem(str(error)))
    except Exception as error:
        detail = str(error)
    problem = Problem("probe_failed", desktop=desktop, detail=detail)
    return Snapshot(at=now, idle_seconds=None), str(problem)


def _with_processes(look: Look, rules: Presence, now: datetime) -> Snapshot:
    """Add what the running processes show: CPU use, a screen locker, remote control."""
    process_name, cpu_percent = _name_and_cpu(look.pid)
    app = look.app or process_name
    title = ""
    if rules.titles:
        title = look.title
    running = [process.info["name"] for process in psutil.process_iter(["name"])]
    has_locker = any(name in SCREEN_LOCKERS for name in running)
    has_remote_control = any(listed(name, rules.remote_apps) for name in running)
    return Snapshot(
        at=now,
        idle_seconds=look.idle_seconds,
        app=app[:LONGEST_NAME],
        title=title[:LONGEST_NAME],
        locked=look.locked or has_locker,
        fullscreen=look.fullscreen,
        remote=look.remote or has_remote_control,
        cpu_percent=cpu_percent,
    )


def _name_and_cpu(pid: int) -> tuple[str, float | None]:
    """A process's name and the CPU that it and its children use, as far as they can be read."""
    name = ""
    if not pid:
        return name, None
    try:
        app = psutil.Process(pid)
        name = app.name()
        children = app.children(recursive=True)
        _cpu_percent(app, children)  # the first reading only starts the count
        time.sleep(CPU_SAMPLE_SECONDS)
        return name, _cpu_percent(app, children)
    except psutil.Error:
        return name, None


def _cpu_percent(app: psutil.Process, children: list[psutil.Process]) -> float:
    used: float = app.cpu_percent()
    for child in children:
        with suppress(psutil.Error):  # it may have ended
            used += child.cpu_percent()
    return used
