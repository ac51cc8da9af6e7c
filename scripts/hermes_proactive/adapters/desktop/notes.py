"""Find the open to-dos in the owner's Markdown notes."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.rules.presence.todos import todos_in

CHANGED_WITHIN = timedelta(days=14)
MOST_NOTES = 10_000
LONGEST_NOTE = 200_000  # characters; the rest is not read


class Todos(NamedTuple):
    open: list[str]  # those of the newest note first
    unreadable: list[Path]


def open_todos(place: str, now: datetime) -> Todos:
    """The to-dos in the recently changed notes of a file or a folder."""
    root = Path(place).expanduser()
    notes: list[tuple[float, list[str]]] = []  # the age of each in seconds, and its to-dos
    unreadable = []
    for path in _note_files(root):
        try:
            age = now.timestamp() - path.stat().st_mtime
            if age < CHANGED_WITHIN.total_seconds() and not _is_hidden(path, root):
                with path.open(encoding="utf-8-sig") as file:
                    notes.append((age, todos_in(file.read(LONGEST_NOTE))))
        except (OSError, ValueError):
            unreadable.append(path)

    found = []
    for _, todos in sorted(notes, key=lambda note: note[0]):
        found.extend(todos)
    return Todos(open=found, unreadable=unreadable)


def _note_files(root: Path) -> Iterable[Path]:
    if root.is_dir():
        return islice(root.rglob("*.[mM][dD]"), MOST_NOTES)
    return [root]


def _is_hidden(path: Path, root: Path) -> bool:
    """Such as a note in `.trash`."""
    return any(part.startswith(".") for part in path.relative_to(root).parts)
