"""`install.json`: where things are on this machine. Impersonal, and read by the launchers too."""

import json
from dataclasses import asdict, field, fields
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen


@frozen
class Facts:
    """Replaced in one step, so that the interpreter and the code always change together."""

    home: str  # a copy of the profile elsewhere does not run
    python: str
    code: str  # the folder that holds the package
    hermes: str | None = None
    skill: str | None = None  # the Hub's folder, which `code` was copied from
    command: str | None = None  # the short way to the command line
    notice: dict[str, Any] = field(
        default_factory=dict
    )  # what a launcher needs when nothing else works


def facts_path(home: Home) -> Path:
    return home.state / "install.json"


def read_facts(home: Home) -> Facts | None:
    """None when the file is missing or damaged: set-up writes it again."""
    try:
        data = json.loads(facts_path(home).read_bytes())
        return Facts(
            **{known.name: data[known.name] for known in fields(Facts) if known.name in data}
        )
    except (OSError, ValueError, TypeError):
        return None


def write_facts(home: Home, facts: Facts) -> None:
    write_private(facts_path(home), json.dumps(asdict(facts), indent=2).encode() + b"\n")
