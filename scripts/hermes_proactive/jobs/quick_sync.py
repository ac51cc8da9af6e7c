"""The quick check of a resting sync job that has a source on a server.

A launcher has neither the libraries nor the key, so the job makes this check before it loads the
store. It pulls the real sources, and gives up at the first sign of anything new.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from hermes_proactive.adapters import quick
from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.adapters.sources.feed import batches
from hermes_proactive.adapters.sync_note import open_note
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.sources import Batch, Cursor, Pull, Source

SECONDS = 20  # for all sources. The whole job has more patience, and reads them side by side


class Refusal(NamedTuple):
    """A source has refused the login or asked for a pause, so it must not be asked again now."""

    key: str
    cursor: Cursor  # as the source left it
    problem: SourceProblem

    def standing_in(self, sources: Sequence[Source]) -> list[Source]:
        """The sources, of which this one only repeats what it said."""
        return [replace(one, pull=self._repeat) if one.key == self.key else one for one in sources]

    def _repeat(self, pull: Pull) -> Iterator[Batch]:
        yield Batch(self.cursor)
        raise self.problem


class Finding(NamedTuple):
    """What the check has found. Unless the job is idle, it must run."""

    is_idle: bool = False
    refusal: Refusal | None = None


class _MayHaveNews(Exception):
    """A source has something to give, or is too slow to tell."""


def check(home: Home) -> Finding:
    """Ask every source whether anything is new. If not, that is recorded in place of a run."""
    state = str(home.state)
    began = time.time()
    try:
        rest = quick.unbroken_rest("sync", state, began)
        if rest is None or rest.note is None:
            return Finding()
        start_log(home)
        deadline = time.monotonic() + SECONDS
        for source, cursor in open_note(rest.note, home):
            refusal = _ask(source, cursor, deadline)
            if refusal:
                return Finding(refusal=refusal)
        if quick.unbroken_rest("sync", state, time.time()) != rest:
            return Finding()
        quick.confirm("sync", state, rest, began)
    except Exception:  # whatever it is, the job will meet it too, and knows what to do
        return Finding()
    return Finding(is_idle=True)


def _ask(source: Source, cursor: Cursor, deadline: float) -> Refusal | None:
    """Pull a source to the end. A cursor that only moves on can wait for the next whole run."""
    pull = Pull(cursor, datetime.now(UTC), known=_no_refs_at_hand)
    try:
        with closing(batches(source, pull)) as pulling:
            for batch in pulling:
                if batch:
                    cursor = batch.cursor
                has_news = batch is not None and batch != Batch(cursor)
                if has_news or time.monotonic() > deadline:
                    raise _MayHaveNews
    except SourceProblem as problem:
        if problem.needs_login or problem.retry_after:
            return Refusal(source.key, cursor, problem)
        raise
    return None


def _no_refs_at_hand() -> set[str]:
    """A source asks what is known only when it has seen a change."""
    raise _MayHaveNews
