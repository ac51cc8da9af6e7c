"""The calendars of a CalDAV account as sources. What reads them is imported at the first pull."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, opaque

if TYPE_CHECKING:
    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings import Settings
    from hermes_proactive.model.settings.sources import CaldavCalendar, CaldavSource
    from hermes_proactive.model.writes import Grants


def source_key(entry: CaldavSource, calendar: CaldavCalendar) -> str:
    """It outlasts iCloud's moving an account to another host."""
    return opaque("caldav", entry.name, urlsplit(calendar.id).path)


def caldav_sources(
    entry: CaldavSource,
    settings: Settings,
    owner: Owner,
    secrets: Secrets,
) -> list[Source]:
    """A source for each chosen calendar."""
    days = settings.reading.horizon_days
    sources = []
    for calendar in entry.calendars:
        source = Source(
            key=source_key(entry, calendar),
            account=entry.account,
            medium="calendar",
            label=f"{calendar.name} ({entry.name})",
            pull=partial(_pull, entry, calendar, days, owner, secrets),
        )
        sources.append(source)
    return sources


def caldav_grants(entry: CaldavSource) -> Grants:
    """After `connect caldav --write`, the owner's own calendars may be written to."""
    from hermes_proactive.model.writes import Grant  # here, since a pull has no use for it

    if not entry.grant:
        return {}
    own = [calendar for calendar in entry.calendars if not calendar.shared]
    return {source_key(entry, one): Grant(id=entry.grant, calendar=one.name) for one in own}


def _pull(
    entry: CaldavSource,
    calendar: CaldavCalendar,
    days: int,
    owner: Owner,
    secrets: Secrets,
    pull: Pull,
) -> Iterator[Batch]:
    from hermes_proactive.adapters.sources.caldav.collection import Collection
    from hermes_proactive.adapters.sources.caldav.server import log_in
    from hermes_proactive.adapters.sources.caldav.walk import Walk

    server = log_in(entry, secrets.get(entry.secret_name))
    with server.session:
        yield from Walk(Collection(server, calendar.id), entry, calendar, owner, pull, days).run()
