"""A sign that changes when anything under some paths does."""

import json
import os
import zlib
from collections.abc import Iterator

from hermes_proactive.adapters.stamps import MISSING, is_settled, stamp

FILE_SOURCES = ("mail", "calendar")


def sign_of_sources(state: str) -> int | None:
    """The sign of all sources, if all are files.

    Their paths are taken from `config.json`, so that they are written nowhere else.
    """
    paths = []
    try:
        with open(f"{state}/config.json", "rb") as file:
            entries = json.load(file).get("sources", [])
        for entry in entries:
            if entry["type"] not in FILE_SOURCES:
                return None
            paths.append(os.path.join(state, os.path.expanduser(entry["path"])))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return _sign_of(paths)


def _sign_of(roots: list[str]) -> int | None:
    """None if a root is missing, a folder is closed to us, or something has only just changed."""
    checksum = 0
    try:
        for root in roots:
            for path in _paths_under(root, set()):
                text = stamp(path)
                if not is_settled(text) or (path == root and text == MISSING):
                    return None
                checksum = zlib.crc32(os.fsencode(f"{path} {text}"), checksum)
    except OSError:
        return None
    return checksum


def _paths_under(path: str, visited: set[str]) -> Iterator[str]:
    """Everything but a Maildir's messages, which never change without their folder."""
    yield path
    if not os.path.isdir(path) or _holds_maildir_messages(path):
        return
    real_path = os.path.realpath(path)
    if real_path in visited:
        return
    visited.add(real_path)
    for name in sorted(os.listdir(path)):
        yield from _paths_under(os.path.join(path, name), visited)


def _holds_maildir_messages(folder: str) -> bool:
    parent, name = os.path.split(folder)
    return name in ("cur", "new") and os.path.isdir(os.path.join(parent, "cur"))
