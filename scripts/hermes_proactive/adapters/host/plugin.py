"""Our plugin in Hermes's gateway."""

import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from hermes_proactive.adapters.host.hermes import RETRY, Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

NAME, SOURCE = "hermes-proactive", SHIPPED / "scripts" / "plugin"


def folder(home: Home) -> Path:
    return home.root / "plugins" / NAME


def _content(place: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in place.glob("*") if path.is_file()}


def copy(home: Home) -> None:
    """A gateway that starts meanwhile never finds half of one version."""
    if _content(folder(home)) != _content(SOURCE):
        folder(home).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.run) as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            for name, content in _content(SOURCE).items():
                (new / name).write_bytes(content)
            folder(home).rename(Path(scratch, "old"))
            new.rename(folder(home))


def is_loaded(home: Home, gateway: int | None) -> bool:
    mark, copied = home.run / "plugin", folder(home) / "plugin.yaml"
    with suppress(OSError, ValueError):
        return int(mark.read_bytes()) == gateway and mark.stat().st_mtime >= copied.stat().st_mtime
    return False


def is_enabled(hermes: Hermes) -> bool:
    with suppress(OSError, subprocess.TimeoutExpired, ValueError, KeyError, TypeError):
        listed = hermes.run("plugins", "list", "--json", "--no-bundled").stdout
        return any(
            (entry["name"], entry["status"]) == (NAME, "enabled") for entry in json.loads(listed)
        )
    return False


def enable(hermes: Hermes) -> None:
    said = hermes.tell("plugins", "enable", NAME)
    if not is_enabled(hermes):
        raise Problem(
            "plugin_failed", f"`hermes plugins enable` had no effect. Hermes said: {said}", RETRY
        )
