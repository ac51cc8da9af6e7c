"""Reading one calendar file."""

from dataclasses import replace
from pathlib import Path

from hermes_proactive.adapters.sources.calendars.listing import Listing, Span
from hermes_proactive.adapters.sources.files.errors import as_problem, check_is_regular, shown
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Unreadable, opaque


def file_ref(name: str) -> str:
    """The ref under which a whole file is listed or reported."""
    return opaque(name)[:12]


def read_calendar(path: Path, owner: Owner, span: Span) -> Listing:
    """List a file's occurrences in a span. Raises `Problem` if none of it can be read."""
    # Imported here, so that a pull that finds no change loads no parser.
    from hermes_proactive.adapters.sources.calendars import ical, ical_text

    try:
        ical_text.check_size(path.stat().st_size)
        check_is_regular(path)
        listing = ical.parse_calendar(path.read_bytes(), owner, span.start, span.end)
    except OSError as error:
        raise as_problem(error) from error

    unreadable = []
    for event in listing.unreadable:
        unreadable.append(replace(event, name=f"{shown(path)}, {event.name}"))
    return replace(listing, unreadable=tuple(unreadable))


def unreadable_file(root: Path, name: str, problem: Problem) -> Unreadable:
    """The report of a file under `root` of which nothing could be read."""
    return Unreadable(ref=file_ref(name), name=shown(root / name), reason=str(problem))
