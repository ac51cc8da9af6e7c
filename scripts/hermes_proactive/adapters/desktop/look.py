"""What every kind of desktop answers with."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Look:
    """One look at a desktop. What it cannot tell stays at its default."""

    idle_seconds: float
    app: str = ""  # the one in front; when empty, its process gives the name
    title: str = ""
    pid: int = 0
    locked: bool = False
    fullscreen: bool = False
    remote: bool = False
