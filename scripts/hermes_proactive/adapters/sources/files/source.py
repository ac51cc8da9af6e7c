"""Mail and calendars on disk, as sources for `sync` and read once for `scan`."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.calendars.listing import Listing, changes, horizon, view
from hermes_proactive.adapters.sources.files.tree import (
    UNSETTLED,
    Tree,
    cannot_read,
    explain,
    shown,
    stamp,
    unchanged,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, Unreadable, opaque


def mail_files(path: Path, account: str) -> Source:
    def pull(pull: Pull) -> Iterator[Batch]:
        if not unchanged(path, pull.cursor.get("stamps", {})):
            from hermes_proactive.adapters.sources.files.mail_pass import MailPass

            yield from MailPass(path, pull).complete()

    return Source(opaque("mail", account, str(path)), account, "mail", shown(path), pull)


def calendar_files(path: Path, account: str, owner: Owner, horizon_days: int) -> Source:
    def pull(pull: Pull) -> Iterator[Batch]:
        tree = Tree.of(path)
        for name, reason in tree.failed.items():
            if not name or (path / name).is_dir():
                raise cannot_read(path / name, reason)
        names = tree.calendars if path.is_dir() else [""]
        span = horizon(pull.now, owner, horizon_days)
        stamps = [stamp(path / name) for name in names]
        version = opaque(view(span, owner), *names, *stamps)
        if version == pull.cursor.get("version"):
            return
        listings = {
            _name(name): _read_calendar(path / name, _name(name), owner, span) for name in names
        }
        failures = [
            item
            for name, listing in listings.items()
            for item in listing.unreadable
            if item.ref == name
        ]
        if len(failures) == len(listings):
            raise cannot_read(
                path, failures[0].reason if failures else "there is no .ics file in it"
            )
        yield changes(
            pull.cursor, listings, span[0], "" if UNSETTLED in "".join(stamps) else version
        )

    return Source(opaque("calendar", account, str(path)), account, "calendar", shown(path), pull)


def _name(file: str) -> str:
    return opaque(file)[:12]


def _read_calendar(path: Path, ref: str, owner: Owner, span: tuple[datetime, datetime]) -> Listing:
    from hermes_proactive.adapters.sources.calendars import ical

    try:
        ical.check_size(path.stat().st_size)
        if not path.is_file():
            raise OSError(0, "It is not a regular file")
        listing = ical.parse_calendar(path.read_bytes(), owner, *span)
    except (OSError, Problem) as error:
        reason = explain(error) if isinstance(error, OSError) else str(error)
        return Listing(unreadable=(Unreadable(ref, shown(path), reason),))
    named = tuple(replace(item, name=f"{shown(path)}, {item.name}") for item in listing.unreadable)
    return Listing(listing.events, named)
