"""Mail and calendars on disk, as sources for `sync` and read once for `scan`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.calendars.listing import horizon
from hermes_proactive.adapters.sources.files.source import _name, _read_calendar
from hermes_proactive.adapters.sources.files.tree import (
    Tree,
    shown,
    stamp,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Unreadable


def read_paths(
    paths: Sequence[Path], owner: Owner, now: datetime, horizon_days: int
) -> Iterator[Batch]:
    """Read any mix of mail and calendar files and folders once. What is not read is named in `unreadable`."""
    from hermes_proactive.adapters.sources.files.mail_pass import MailPass

    for path in paths:
        if stamp(path) == "missing":
            raise Problem(
                "path_missing", f"There is no file or folder {shown(path)}.", "Check the path."
            )
    span = horizon(now, owner, horizon_days)
    for path in dict.fromkeys(paths):
        tree, reader = Tree.of(path), MailPass(path, Pull({}, now, set))
        for batches in (reader.arrivals(tree), reader.flush()):
            yield from (_within(str(path), batch) for batch in batches)
        if not (
            tree.calendars
            or tree.failed
            or tree.files
            or any(box["size"] for box in reader.boxes.values())
        ):
            tree.failed[""] = "It is empty."
        failed = tuple(
            Unreadable(_name(name), shown(path / name), why) for name, why in tree.failed.items()
        )
        yield _within(str(path), Batch({}, unreadable=failed))
        for name in tree.calendars:
            listing = _read_calendar(path / name, _name(name), owner, span)
            yield _within(
                str(path / name), Batch({}, events=listing.events, unreadable=listing.unreadable)
            )


def _within(place: str, batch: Batch) -> Batch:
    prefix = _name(place)
    return Batch(
        {},
        tuple(replace(arrival, ref=prefix + arrival.ref) for arrival in batch.mails),
        {prefix + ref: event for ref, event in batch.events.items()},
        unreadable=tuple(replace(item, ref=prefix + item.ref) for item in batch.unreadable),
    )
