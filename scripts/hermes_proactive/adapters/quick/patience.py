"""A quick check must not hang on a disk or a display that does."""

import threading
from collections.abc import Callable
from contextlib import suppress

SECONDS = 5


def within_patience(check: Callable[[], int | None]) -> int | None:
    """A check's answer. None if it fails or takes too long: the job then finds out why."""
    answers = []

    def ask() -> None:
        with suppress(Exception):
            answers.append(check())

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(SECONDS)
    if not answers:
        return None
    return answers[0]
