"""The problems of reading from disk."""

import os
from pathlib import Path

from hermes_proactive.model.errors import Problem, SourceProblem


def shown(path: Path) -> str:
    """A path as text that can be stored and printed, whatever bytes its name has."""
    return os.fsencode(path).decode(errors="replace")


def cannot_read(path: Path, reason: Problem) -> SourceProblem:
    """The problem that makes a whole source stale."""
    return SourceProblem("path_unreadable", path=shown(path), reason=reason)


def as_problem(error: OSError | Problem) -> Problem:
    """Why a file could not be read, in a form that can be worded in any language."""
    if isinstance(error, Problem):
        return error
    if not error.strerror:
        return Problem("file_error-unknown")
    if isinstance(error, FileNotFoundError):
        return Problem("file_error-missing", detail=error.strerror)
    if isinstance(error, PermissionError):
        return Problem("file_error-denied", detail=error.strerror)
    return Problem("file_error", detail=error.strerror)


def check_is_regular(path: Path) -> None:
    """Refuse a pipe or a device, since reading one may never end."""
    if not path.is_file():
        raise Problem("file_error-special")
