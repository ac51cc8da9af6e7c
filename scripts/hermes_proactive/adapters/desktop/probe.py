"""Take a snapshot of the desktop."""

import os
import sys
import time
from contextlib import suppress
from datetime import datetime

import psutil

from hermes_proactive.app.presence.attention import Snapshot, listed
from hermes_proactive.model.settings.model import Presence

_PLATFORMS = {"win32": "windows", "darwin": "macos"}
_LOCKERS = ("i3lock", "slock", "xlock", "xsecurelock", "swaylock", "hyprlock")


def has_desktop() -> bool:
    return sys.platform in _PLATFORMS or bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def _usage(pid: int) -> tuple[str, float | None]:
    """The process's name, and the CPU that it and its children use."""
    name, used = "", None
    with suppress(psutil.Error):
        app = psutil.Process(pid)
        name, family = app.name(), [app, *app.children(recursive=True)]
        for pause in (0.5, 0):  # the first reading only starts the count
            used = app.cpu_percent()
            for child in family[1:]:
                with suppress(psutil.Error):
                    used += child.cpu_percent()
            time.sleep(pause)
    return name, used


def probe(rules: Presence, now: datetime) -> tuple[Snapshot, str]:
    """Any failure gives an unknown snapshot, and its cause."""
    module = "activitywatch" if rules.activitywatch_port else _PLATFORMS.get(sys.platform, "x11")
    try:
        from hermes_proactive.adapters.desktop import (
            desktops,  # here, so that ctypes can fail no other command
        )

        read = getattr(desktops, module)
        found = (
            read(rules.activitywatch_port, now) if rules.activitywatch_port else read(rules.titles)
        )
        name, found["cpu_percent"] = _usage(pid) if (pid := found.get("pid")) else ("", None)
        found["app"] = (found.get("app") or name)[:200]
        found["title"] = found.get("title", "")[:200] if rules.titles else ""
        for process in psutil.process_iter(["name"]):
            found["remote"] = found.get("remote") or listed(process.info["name"], rules.remote_apps)
            found["locked"] = found.get("locked") or process.info["name"] in _LOCKERS
        return Snapshot(at=now, **found), ""
    except Exception as error:
        return Snapshot(at=now, idle_seconds=None), f"The {module} probe failed: {error}"
