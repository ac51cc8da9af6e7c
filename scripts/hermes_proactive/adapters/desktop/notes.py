"""Open to-dos in the owner's Markdown notes."""

import re
from datetime import datetime
from itertools import islice
from pathlib import Path

from hermes_proactive.rules.schedule import DAY

_HIDDEN = re.compile(r"^[ \t]*(```|~~~).*?(?:\1|\Z)|<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_TODO = re.compile(r"^[ \t>]*(?:[-*+]|\d+[.)])[^\S\n]+\[[^\S\n]\][^\S\n]+(\S.*)", re.MULTILINE)
_MARKUP = re.compile(r"\]\([^)]*\)|[][*`]")


def open_todos(place: str, now: datetime) -> tuple[list[str], list[Path]]:
    """Those in notes changed within 14 days, newest note first; and the files that could not be read."""
    root, unreadable = Path(place).expanduser(), []
    found: list[tuple[float, str]] = []
    for path in islice(root.rglob("*.[mM][dD]"), 10_000) if root.is_dir() else [root]:
        try:
            age = now.timestamp() - path.stat().st_mtime
            if age < 14 * DAY.total_seconds() and not any(
                part[0] == "." for part in path.relative_to(root).parts
            ):
                with path.open(encoding="utf-8-sig") as file:
                    found += [
                        (age, todo[:200])
                        for todo in _TODO.findall(_HIDDEN.sub("", file.read(200_000)))
                    ]
        except (OSError, ValueError):
            unreadable.append(path)
    return [
        " ".join(_MARKUP.sub("", todo).split())
        for _, todo in sorted(found, key=lambda pair: pair[0])
    ], unreadable
