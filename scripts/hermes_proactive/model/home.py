"""Where one Hermes profile keeps our state. Standard library only."""

import os
from pathlib import Path


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = state = root / "proactive"
        self.config, self.store, self.log = (
            state / "config.json",
            state / "store.db",
            state / "proactive.log",
        )
        self.templates, self.backups = state / "templates", state / "backups"
        self.run = (
            state / "run"
        )  # locks and wake-up times: impersonal, and safe to delete while no job runs

    @classmethod
    def current(cls) -> "Home":
        local = os.getenv("LOCALAPPDATA") if os.name == "nt" else None
        default = Path(local, "hermes") if local else Path("~/.hermes")
        return cls(Path(os.getenv("HERMES_HOME") or default).expanduser().resolve())

    def create(self) -> None:
        for folder in (self.state, self.run):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
