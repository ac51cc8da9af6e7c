"""Mail and calendars on disk, as sources for `sync` and read once for `scan`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.listing import Listing, changes, horizon, view
from hermes_proactive.adapters.sources.tree import (
    UNSETTLED,
    Tree,
    cannot_read,
    explain,
    shown,
    stamp,
    unchanged,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.records import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, Unreadable, opaque


def mail_files(path: Path, account: str) -> Source:
    def pull(pull: Pull) -> Iterator[Batch]:
        if not unchanged(path, pull.cursor.get("stamps", {})):
            from hermes_proactive.adapters.sources.mail_files import MailPass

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
    from hermes_proactive.adapters.sources import ical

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


def read_paths(
    paths: Sequence[Path], owner: Owner, now: datetime, horizon_days: int
) -> Iterator[Batch]:
    """Read any mix of mail and calendar files and folders once. What is not read is named in `unreadable`."""
    from hermes_proactive.adapters.sources.mail_files import MailPass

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
