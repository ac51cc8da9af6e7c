"""Choose the desktop to look at. Standard library only, since a quick check looks too."""

import sys
from datetime import datetime
from importlib import import_module

from hermes_proactive.adapters.desktop.look import Look

# The module for each platform's desktop. Any other is taken to have X11.
DESKTOPS = {"win32": "windows", "darwin": "macos"}


def desktop_name(activitywatch_port: int | None) -> str:
    if activitywatch_port:
        return "activitywatch"
    return DESKTOPS.get(sys.platform, "x11")


def look_at_desktop(activitywatch_port: int | None, now: datetime, *, titles: bool) -> Look:
    """Only the one module is loaded, so a Python without ctypes can fail no other command."""
    desktop = import_module(f"hermes_proactive.adapters.desktop.{desktop_name(activitywatch_port)}")
    look: Look
    if activitywatch_port:
        look = desktop.look(activitywatch_port, now)
    else:
        look = desktop.look(titles=titles)
    return look
