"""A verified, logged-in connection to an SMTP server. Only a writer sends anything over it."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hermes_proactive.adapters.sources.imap.access import connect_command
from hermes_proactive.adapters.sources.imap.session import quote_server, tls_context
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import MailServer, OutlookSource

TIMEOUT = 20
OUR_NAME = "[127.0.0.1]"  # the default is this machine's name, which every recipient would see

GO_ON = 334
LOGGED_IN = 235
PERMANENT = 500  # and above

Reply = tuple[int, bytes]


@contextmanager
def smtp_session(entry: MailServer, password: str) -> Iterator[smtplib.SMTP]:
    """Log in with a password or access token, and make any failure a `Problem`."""
    server = f"{entry.smtp_host}:{entry.smtp_port}"
    try:
        with _connection(entry) as client:
            _login(client, entry, password)
            yield client
            with suppress(OSError):
                client.quit()
    except ssl.SSLCertVerificationError as error:
        raise Problem("imap_tls", server=server, said=error.verify_message) from error
    except (OSError, UnicodeError) as error:  # smtplib's own errors are OSErrors
        raise Problem("smtp_down", server=server, said=quote_server(error, password)) from error


def quote_reply(reply: Reply, password: str) -> str:
    code, text = reply
    return quote_server(f"{code} {' '.join(text.decode(errors='replace').split())}", password)


@contextmanager
def _connection(entry: MailServer) -> Iterator[smtplib.SMTP]:
    """smtplib verifies nothing unless it is given a context."""
    context = tls_context(entry)
    place = (entry.smtp_host, entry.smtp_port, OUR_NAME)
    if entry.smtp_starttls:
        client = smtplib.SMTP(*place, timeout=TIMEOUT)
    else:
        client = smtplib.SMTP_SSL(*place, timeout=TIMEOUT, context=context)
    try:
        if entry.smtp_starttls:
            client.starttls(context=context)  # raises if the server does not offer it
        client.ehlo_or_helo_if_needed()
        yield client
    finally:
        client.close()


def _login(client: smtplib.SMTP, entry: MailServer, password: str) -> None:
    reply = _authenticate(client, entry, password)
    code, _ = reply
    if code == LOGGED_IN:
        return
    said = quote_reply(reply, password)
    if code < PERMANENT:
        raise smtplib.SMTPException(said)
    command = f"{connect_command(entry)} --write"
    if isinstance(entry, OutlookSource):
        raise Problem("smtp_login-outlook", said=said, command=command)
    raise Problem("smtp_login", said=said, command=command)


def _authenticate(client: smtplib.SMTP, entry: MailServer, password: str) -> Reply:
    """One try. smtplib's own login takes only ASCII, and tries a bad password in several ways."""
    user = entry.user or entry.account
    if isinstance(entry, OutlookSource):
        # A server that refuses the token explains why first, and waits for an empty line.
        return _exchange(client, "XOAUTH2", f"user={user}\1auth=Bearer {password}\1\1", "")
    if "PLAIN" in client.esmtp_features.get("auth", "").upper().split():
        return _exchange(client, "PLAIN", f"\0{user}\0{password}")
    return _exchange(client, "LOGIN", user, password)


def _exchange(client: smtplib.SMTP, mechanism: str, *answers: str) -> Reply:
    reply = client.docmd("AUTH", mechanism)
    for answer in answers:
        if reply[0] != GO_ON:
            break
        reply = client.docmd(b64encode(answer.encode()).decode())
    return reply
