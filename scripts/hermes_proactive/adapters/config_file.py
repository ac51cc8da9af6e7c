"""Read and write `config.json`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.model import Settings
from hermes_proactive.model.settings.parsing import (
    parse_json,
    parse_settings,
    render_json,
    render_settings,
    with_changes,
)

MEGABYTE = 1_000_000


def read_json(path: Path, max_bytes: int = MEGABYTE) -> dict[str, Any]:
    """The JSON object in a file that a person wrote."""
    try:
        if path.stat().st_size > max_bytes:
            raise Problem("bad_json-too_large", file=path.name, megabytes=max_bytes // MEGABYTE)
        content = path.read_bytes()
    except FileNotFoundError as error:
        raise Problem("file_unreadable-no_json", file=path.name, detail=error.strerror) from error
    except OSError as error:
        raise Problem("file_unreadable-json", file=path.name, detail=error.strerror) from error
    return parse_json(content, path.name)


def read_settings(path: Path) -> Settings:
    return parse_settings(read_json(path))


def save_settings(path: Path, settings: Settings) -> None:
    """Write every setting, including those at their defaults."""
    write_private(path, render_settings(settings).encode())


def update_settings(path: Path, changes: Mapping[str, Any]) -> Settings:
    """Change some settings by their dotted keys, and keep the rest as the owner wrote it.

    Nothing is saved unless the result is valid.
    """
    data = with_changes(read_json(path), changes)
    settings = parse_settings(data)
    write_private(path, render_json(data).encode())
    return settings
