"""What lets us into a mailbox: its password or token, and the owner's grant to write.

Such a login can read and write alike. So the grant is a rule of ours and not of the server's: the
executor writes only while the secret store holds the grant that the settings name.
"""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, cast

from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.sources import opaque

if TYPE_CHECKING:
    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings.sources import MailServer, OutlookSource
    from hermes_proactive.model.writes import Grants


def source_key(entry: MailServer) -> str:
    return opaque(entry.type, entry.account)


def connect_command(entry: MailServer) -> str:
    """What the owner runs to log in again."""
    return f"hermes-proactive connect {entry.type} {shlex.quote(entry.account)}"


def credential(entry: MailServer, home: Home, secrets: Secrets, *, sending: bool = False) -> str:
    """The password, or an access token for IMAP or, with `sending`, for SMTP."""
    saved = secrets.get(entry.secret_name)
    if not saved:
        raise SourceProblem("imap_login-missing", needs_login=True, command=connect_command(entry))
    if entry.type != "outlook":
        return saved

    from hermes_proactive.adapters.sources.imap import microsoft

    outlook = cast("OutlookSource", entry)
    if sending:
        return microsoft.sending_token(outlook, saved, connect_command(entry))
    return microsoft.reading_token(outlook, home, secrets, connect_command(entry))


def mailbox_grants(entry: MailServer) -> Grants:
    """What `--write` allowed. Outlook always files a copy of what it sends."""
    from hermes_proactive.model.writes import Grant  # here, since a pull has no use for it

    if not entry.grant:
        return {}
    needs_filing = entry.type != "outlook"
    grant = Grant(entry.grant, sends=bool(entry.smtp_host), needs_filing=needs_filing)
    return {source_key(entry): grant}


def has_grant(entry: MailServer, secrets: Secrets) -> bool:
    """Whether the grant in the settings was really given, and for these servers."""
    return bool(entry.grant) and secrets.get(entry.write_secret_name) == entry.grant


def require_grant(entry: MailServer, secrets: Secrets) -> None:
    if not has_grant(entry, secrets):
        raise Problem("write_not_granted", command=f"{connect_command(entry)} --write")
