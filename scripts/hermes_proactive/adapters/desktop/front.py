"""Look at a desktop by its name. Standard library only, since a quick check looks too."""

from collections.abc import Callable
from datetime import datetime
from importlib import import_module

from hermes_proactive.adapters.desktop.look import Look


def look_at(desktop: str, activitywatch_port: int | None, now: datetime, *, titles: bool) -> Look:
    """Only that desktop's module is loaded, so a Python without ctypes fails no other command."""
    module = import_module(f"hermes_proactive.adapters.desktop.{desktop}")
    look: Callable[..., Look] = module.look
    if activitywatch_port:
        return look(activitywatch_port, now)
    return look(titles=titles)
