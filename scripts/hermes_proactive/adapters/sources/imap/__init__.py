"""A mailbox over IMAP, read-only."""

import shlex
from collections.abc import Iterator

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import ImapSource
from hermes_proactive.model.sources import Batch, Pull, Source, opaque


def imap_source(entry: ImapSource, settings: Settings, owner: Owner, secrets: Secrets) -> Source:
    def pull(pull: Pull) -> Iterator[Batch]:
        from hermes_proactive.adapters.sources.imap.session import session
        from hermes_proactive.adapters.sources.imap.walk import walk

        fix = f"Run: hermes-proactive connect imap {shlex.quote(entry.account)}"
        if not (password := secrets.get(entry.secret_name)):
            raise SourceProblem("imap_login", "No password is saved.", fix, needs_login=True)
        # Servers lock an account that keeps failing, so the wait doubles from an hour to a day.
        hours, at = pull.cursor.get("refused", (0, 0))
        if 0 <= pull.now.timestamp() - at < hours * 3600:
            raise SourceProblem(
                "imap_login", "The server refused the login.", fix, needs_login=True
            )
        try:
            with session(entry, password, fix) as client:
                yield from walk(client, pull, settings.reading.backfill_days, owner)
        except SourceProblem as problem:
            if problem.needs_login:
                yield Batch(
                    {**pull.cursor, "refused": [min(2 * hours or 1, 24), pull.now.timestamp()]}
                )
            raise

    return Source(opaque("imap", entry.account), entry.account, "mail", entry.account, pull)
