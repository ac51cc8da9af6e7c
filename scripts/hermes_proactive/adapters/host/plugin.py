"""Putting our plugin into Hermes's gateway, and seeing whether it is there."""

import json
import subprocess
import tempfile
from pathlib import Path

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

NAME = "hermes-proactive"
SOURCE = SHIPPED / "scripts" / "plugin"


def folder(home: Home) -> Path:
    return home.plugin


def copy(home: Home) -> None:
    """Give the profile this release's plugin.

    The whole folder is swapped, so a gateway that starts meanwhile never finds half of a version.
    """
    installed = folder(home)
    files = _files_in(SOURCE)
    if _files_in(installed) == files:
        return
    installed.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.run) as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        for name, content in files.items():
            (staged / name).write_bytes(content)
        installed.rename(Path(scratch, "old"))
        staged.rename(installed)


def is_loaded(home: Home, gateway_pid: int | None) -> bool:
    """Whether that gateway has loaded the plugin since it was last copied.

    A plugin that is loaded writes its process id to `run/plugin`.
    """
    announcement = home.run / "plugin"
    manifest = folder(home) / "plugin.yaml"
    try:
        announced_pid = int(announcement.read_bytes())
        announced_at = announcement.stat().st_mtime
        copied_at = manifest.stat().st_mtime
    except (OSError, ValueError):
        return False
    return announced_pid == gateway_pid and announced_at >= copied_at


def is_enabled(hermes: Hermes) -> bool:
    try:
        listing = hermes.run("plugins", "list", "--json", "--no-bundled")
        for entry in json.loads(listing.stdout):
            if entry["name"] == NAME and entry["status"] == "enabled":
                return True
    except (OSError, subprocess.TimeoutExpired, ValueError, KeyError, TypeError):
        return False
    return False


def enable(hermes: Hermes) -> None:
    said = hermes.attempt("plugins", "enable", NAME)
    if not is_enabled(hermes):
        raise Problem("plugin_failed", said=said)


def disable(hermes: Hermes) -> None:
    hermes.attempt("plugins", "disable", NAME)


def _files_in(place: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in place.glob("*") if path.is_file()}
