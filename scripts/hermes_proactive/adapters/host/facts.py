"""`install.json`: where things are on this machine. Standard library only.

The file is impersonal. The launchers and the plugin read it too, and a running gateway may still
hold an earlier release's plugin, so a field keeps its name and its meaning.
"""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import Home


@dataclass(frozen=True)
class Facts:
    """What is installed. Replaced in one step, so that interpreter and code change together."""

    home: str  # the profile's folder; a copy of the profile elsewhere does not run
    python: str  # the interpreter that runs the jobs
    code: str  # the folder that holds the package
    hermes: str | None = None  # Hermes's executable
    skill: str | None = None  # the Hub's folder, which `code` was copied from
    command: str | None = None  # the short way to the command line
    # What a launcher needs in order to tell the owner, when nothing else works.
    notice: dict[str, Any] = field(default_factory=dict)

    def belong_to(self, home: Home) -> bool:
        """False in a clone of the profile, which has the original's file."""
        return self.home == str(home.root)


def facts_path(home: Home) -> Path:
    return home.state / "install.json"


def read_facts(home: Home) -> Facts | None:
    """What set-up recorded. None when the file is missing or damaged: set-up writes it again."""
    names = [known.name for known in fields(Facts)]
    try:
        stored = json.loads(facts_path(home).read_bytes())
        return Facts(**{name: stored[name] for name in names if name in stored})
    except (OSError, ValueError, TypeError):
        return None


def write_facts(home: Home, facts: Facts) -> None:
    text = json.dumps(asdict(facts), indent=2) + "\n"
    write_private(facts_path(home), text.encode())
