"""Mail and calendars on disk, as sources for `sync`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    Span,
    changes,
    horizon,
    view,
)
from hermes_proactive.adapters.sources.files.calendar_file import (
    file_ref,
    read_calendar,
    unreadable_file,
)
from hermes_proactive.adapters.sources.files.errors import cannot_read, shown
from hermes_proactive.adapters.sources.files.tree import ROOT, look_under
from hermes_proactive.adapters.stamps import is_settled, stamp, unchanged
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, opaque


def mail_files(path: Path, account: str) -> Source:
    """The source for an mbox, a Maildir, a single message, or a folder with any of them."""
    return Source(
        key=opaque("mail", account, str(path)),
        account=account,
        medium="mail",
        label=shown(path),
        pull=partial(_pull_mail, path),
    )


def calendar_files(path: Path, account: str, owner: Owner, horizon_days: int) -> Source:
    """The source for an iCalendar file, or a folder of them."""
    return Source(
        key=opaque("calendar", account, str(path)),
        account=account,
        medium="calendar",
        label=shown(path),
        pull=partial(_pull_calendars, path, owner, horizon_days),
    )


def _pull_mail(path: Path, pull: Pull) -> Iterator[Batch]:
    if unchanged(path, pull.cursor.get("stamps", {})):
        return
    # Imported here, so that a pull that finds no change loads no parser.
    from hermes_proactive.adapters.sources.files.mail_pass import MailPass

    yield from MailPass(path, pull).complete()


def _pull_calendars(path: Path, owner: Owner, horizon_days: int, pull: Pull) -> Iterator[Batch]:
    """Read all calendars under a path again when one has changed, or the span has moved."""
    names = _calendar_names(path)
    span = horizon(pull.now, owner, horizon_days)
    stamps = [stamp(path / name) for name in names]
    version = opaque(view(span, owner), *names, *stamps)
    if version == pull.cursor.get("version"):
        return

    listings = _read_calendars(path, names, owner, span)
    if not all(is_settled(file_stamp) for file_stamp in stamps):
        version = ""  # so that the next pull reads them again
    yield changes(pull.cursor, listings, span.start, version)


def _calendar_names(path: Path) -> list[str]:
    """The calendar files under a path. An unreadable folder may hide some, so it fails."""
    tree = look_under(path)
    for name, problem in tree.failed.items():
        if name == ROOT or (path / name).is_dir():
            raise cannot_read(path / name, problem)
    if not path.is_dir():
        return [ROOT]
    if not tree.calendars:
        raise cannot_read(path, Problem("file_error-no_calendar"))
    return tree.calendars


def _read_calendars(path: Path, names: list[str], owner: Owner, span: Span) -> dict[str, Listing]:
    """Read each file. The source fails only if none of them can be read."""
    listings = {}
    problems = []
    for name in names:
        try:
            listing = read_calendar(path / name, owner, span)
        except Problem as problem:
            problems.append(problem)
            listing = Listing(unreadable=(unreadable_file(path, name, problem),))
        listings[file_ref(name)] = listing
    if len(problems) == len(names):
        raise cannot_read(path, problems[0])
    return listings
