"""Where one Hermes profile keeps our state. Standard library only."""

import os
from pathlib import Path

OWNER_ONLY = 0o700


class Home:
    """The paths of our files in one profile, whose own folder is `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.plugin = root / "plugins" / "hermes-proactive"
        self.state = root / "proactive"
        self.config = self.state / "config.json"
        self.store = self.state / "store.db"
        self.log = self.state / "proactive.log"
        self.templates = self.state / "templates"
        self.backups = self.state / "backups"
        self.said = self.state / "said"  # an impersonal record of messages, which a restore reads
        # Locks and wake-up times: impersonal, and safe to delete while no job runs.
        self.run = self.state / "run"

    @classmethod
    def current(cls) -> "Home":
        """The profile that HERMES_HOME names, or else Hermes's default one."""
        root = Path(os.getenv("HERMES_HOME") or _default_root())
        return cls(root.expanduser().resolve())

    def create(self) -> None:
        """Make our folders, or make them private again."""
        for folder in (self.state, self.run):
            folder.mkdir(mode=OWNER_ONLY, parents=True, exist_ok=True)
            folder.chmod(OWNER_ONLY)


def _default_root() -> Path:
    local_data = os.getenv("LOCALAPPDATA")
    if os.name == "nt" and local_data:
        return Path(local_data, "hermes")
    return Path("~/.hermes")
