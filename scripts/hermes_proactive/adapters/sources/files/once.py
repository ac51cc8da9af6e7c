"""Reading any mix of mail and calendar files once, for `scan`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.calendars.listing import Span, horizon
from hermes_proactive.adapters.sources.files.calendar_file import (
    file_ref,
    read_calendar,
    unreadable_file,
)
from hermes_proactive.adapters.sources.files.errors import shown
from hermes_proactive.adapters.sources.files.tree import ROOT, Tree, look_under
from hermes_proactive.adapters.stamps import MISSING, stamp
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull


def read_paths(
    paths: Sequence[Path],
    owner: Owner,
    now: datetime,
    horizon_days: int,
) -> Iterator[Batch]:
    """Read all under these paths. What cannot be read is named in a batch's `unreadable`."""
    for path in paths:
        if stamp(path) == MISSING:
            raise Problem("path_missing", path=shown(path))

    span = horizon(now, owner, horizon_days)
    for path in dict.fromkeys(paths):
        tree = look_under(path)
        for batch in _read_mail(tree, now):
            yield _with_unique_refs(batch, path)
        for name in tree.calendars:
            batch = _read_events(path, name, owner, span)
            yield _with_unique_refs(batch, path / name)


def _read_mail(tree: Tree, now: datetime) -> Iterator[Batch]:
    """The mail in a tree, and then the files that could not be looked into."""
    # Imported here, so that other commands load no parser.
    from hermes_proactive.adapters.sources.files.mail_pass import MailPass

    mail_pass = MailPass(tree.root, Pull(cursor={}, now=now, known=set))
    yield from mail_pass.arrivals(tree)
    yield from mail_pass.progress.flush()

    failed = tree.failed
    has_stored_mail = any(box.size for box in mail_pass.progress.boxes.values())
    if not (has_stored_mail or tree.files or tree.calendars or failed):
        failed = {ROOT: Problem("file_error-empty")}
    unreadable = [unreadable_file(tree.root, name, problem) for name, problem in failed.items()]
    yield Batch(cursor={}, unreadable=tuple(unreadable))


def _read_events(root: Path, name: str, owner: Owner, span: Span) -> Batch:
    try:
        listing = read_calendar(root / name, owner, span)
    except Problem as problem:
        return Batch(cursor={}, unreadable=(unreadable_file(root, name, problem),))
    return Batch(cursor={}, events=listing.events, unreadable=listing.unreadable)


def _with_unique_refs(batch: Batch, path: Path) -> Batch:
    """Make a batch's refs differ from those of every other path."""
    prefix = file_ref(str(path))
    mails = [replace(arrival, ref=prefix + arrival.ref) for arrival in batch.mails]
    events = {prefix + ref: event for ref, event in batch.events.items()}
    unreadable = [replace(item, ref=prefix + item.ref) for item in batch.unreadable]
    return Batch(cursor={}, mails=tuple(mails), events=events, unreadable=tuple(unreadable))
