"""Deadlines, and the phrases that name them."""

from datetime import date, datetime

from hermes_proactive.model.values import frozen


@frozen
class Due:
    """A deadline: a day, and a moment only when one was named."""

    day: date
    at: datetime | None = None

    def isoformat(self) -> str:
        return (self.at or self.day).isoformat()


@frozen
class When:
    """A time in typed text. `text[start:end]` is the phrase, with its preposition."""

    due: Due
    start: int
    end: int
