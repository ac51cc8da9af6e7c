"""What every kind of desktop answers with. A quick check loads this, so it imports little."""

from types import SimpleNamespace


class NoDesktop(Exception):
    """The desktop cannot be read. The argument is the name of the `Problem` that says why."""


class Look(SimpleNamespace):
    """One look at a desktop. What it cannot tell stays at its default."""

    idle_seconds: float
    app: str = ""  # the one in front; when empty, its process gives the name
    title: str = ""
    window: object = None  # changes with the window in front, and tells nothing of it
    pid: int = 0
    locked: bool = False
    fullscreen: bool = False
    remote: bool = False
