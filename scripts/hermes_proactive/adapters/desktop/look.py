"""What every kind of desktop answers with."""

from typing import NamedTuple


class Look(NamedTuple):
    """One look at a desktop. What it cannot tell stays at its default."""

    idle_seconds: float
    app: str = ""  # the one in front; when empty, its process gives the name
    title: str = ""
    window: object = None  # changes with the window in front, and tells nothing of it
    pid: int = 0
    locked: bool = False
    fullscreen: bool = False
    remote: bool = False
