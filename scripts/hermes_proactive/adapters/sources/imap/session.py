"""A verified, logged-in connection to an IMAP server."""

from __future__ import annotations

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from imapclient import IMAPClient

from hermes_proactive import __version__
from hermes_proactive.adapters.sources.imap.access import connect_command
from hermes_proactive.adapters.sources.imap.presets import IMAP_DATA
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.languages import read_table

if TYPE_CHECKING:
    from hermes_proactive.model.settings.sources import MailServer

TIMEOUT = 30
LONGEST_QUOTE = 150  # of what a server said

_PASSING_REFUSAL = re.compile("|".join(read_table(IMAP_DATA)["passing_refusals"]), re.IGNORECASE)
_PLAIN_USER = re.compile(r"[\w.+@-]+", re.ASCII)  # one that LOGIN takes without quoting
_BYTES_QUOTING = re.compile(r"^b['\"]|['\".]+$")  # the library gives some answers as b'No.'


@contextmanager
def session(entry: MailServer, password: str) -> Iterator[IMAPClient]:
    """Log in with a password or access token, and make any failure a `SourceProblem`."""
    server = f"{entry.host}:{entry.port}"
    context = tls_context(entry)
    try:
        with _connection(entry, context) as client:
            _login(client, entry, password)
            yield client
            with suppress(OSError, IMAPClient.Error):
                client.logout()
    except ssl.SSLCertVerificationError as error:
        raise SourceProblem("imap_tls", server=server, said=error.verify_message) from error
    except (OSError, UnicodeError, IMAPClient.Error) as error:
        raise SourceProblem(
            "imap_down", server=server, said=quote_server(error, password)
        ) from error


def tls_context(entry: MailServer) -> ssl.SSLContext:
    """A context that verifies the certificate and the host name."""
    try:
        return ssl.create_default_context(cafile=entry.ca_file or None)
    except OSError as error:
        raise SourceProblem("imap_tls-ca_file", path=entry.ca_file) from error


@contextmanager
def _connection(entry: MailServer, context: ssl.SSLContext) -> Iterator[IMAPClient]:
    client = IMAPClient(
        entry.host,
        entry.port,
        ssl=not entry.starttls,
        ssl_context=context,
        timeout=TIMEOUT,
    )
    try:
        client.normalise_times = False
        if entry.starttls:
            client.starttls(context)
        yield client
    finally:
        with suppress(OSError):
            client.shutdown()


def _login(client: IMAPClient, entry: MailServer, password: str) -> None:
    user = entry.user or entry.account
    may_use_login = not client.has_capability("LOGINDISABLED")
    uses_token = entry.type == "outlook"
    if not (uses_token or may_use_login or client.has_capability("AUTH=PLAIN")):
        raise SourceProblem("imap_no_passwords", server=entry.host)
    try:
        if uses_token:
            client.oauth2_login(user, password)
        elif may_use_login and _PLAIN_USER.fullmatch(user) and password.isascii():
            client.login(user, password)
        else:
            client.plain_login(user, password)
    except IMAPClient.Error as error:
        if _will_pass(error):
            raise
        raise SourceProblem(
            "imap_login",
            needs_login=True,
            said=quote_server(error, password),
            command=connect_command(entry),
        ) from None

    if client.has_capability("ID"):  # NetEase opens no folder without it
        with suppress(IMAPClient.Error):
            client.id_({"name": "hermes-proactive", "version": __version__})


def _will_pass(error: Exception) -> bool:
    """Whether a failed login is the server's trouble, and not a wrong password."""
    was_cut_off = isinstance(error.__context__, IMAPClient.AbortError)
    return was_cut_off or bool(_PASSING_REFUSAL.search(str(error)))


def quote_server(error: object, password: str) -> str:
    """An error's text, short, printable and without the password."""
    text = _BYTES_QUOTING.sub("", str(error).replace(password, "…"))
    printable = "".join(character for character in text if character.isprintable())
    return printable[:LONGEST_QUOTE]
