"""A mailbox over IMAP as a source. The IMAP library is imported at the first pull."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from hermes_proactive.adapters.sources.imap.access import connect_command, source_key
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import REFUSED_LOGIN, Batch, Pull, Source

if TYPE_CHECKING:
    from hermes_proactive.model.settings import Settings
    from hermes_proactive.model.settings.sources import MailServer

# Servers lock an account that keeps failing, so the wait after a refused login doubles.
FIRST_WAIT_HOURS = 1
LONGEST_WAIT_HOURS = 24


def imap_source(
    entry: MailServer, settings: Settings, owner: Owner, credential: Callable[[], str]
) -> Source:
    """The source that reads an account's folders. It changes nothing on the server."""
    return Source(
        key=source_key(entry),
        account=entry.account,
        medium="mail",
        label=entry.account,
        pull=partial(_pull, entry, settings.reading.backfill_days, owner, credential),
    )


def _pull(
    entry: MailServer, days: int, owner: Owner, credential: Callable[[], str], pull: Pull
) -> Iterator[Batch]:
    from hermes_proactive.adapters.sources.imap.session import session
    from hermes_proactive.adapters.sources.imap.walk import walk

    now = pull.now.timestamp()
    wait_hours, refused_at = pull.cursor.get(REFUSED_LOGIN, (0, 0))
    if 0 <= now - refused_at < wait_hours * 3600:
        raise SourceProblem("imap_login-waiting", needs_login=True, command=connect_command(entry))

    try:
        with session(entry, credential()) as client:
            yield from walk(client, pull, days, owner)
    except SourceProblem as problem:
        if problem.needs_login:
            next_wait = min(2 * wait_hours or FIRST_WAIT_HOURS, LONGEST_WAIT_HOURS)
            yield Batch({**pull.cursor, REFUSED_LOGIN: [next_wait, now]})
        raise
