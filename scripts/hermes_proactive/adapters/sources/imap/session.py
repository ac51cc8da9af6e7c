"""A verified, logged-in connection, and the folders to read."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imapclient import IMAPClient

from hermes_proactive import __version__
from hermes_proactive.adapters.sources.mail.folders import folder_role
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.settings.sources import ImapSource

_PASSING = re.compile(
    r"UNAVAILABLE|INUSE|\[LIMIT|SERVERBUG|too many|try (again )?later|temporar", re.I
)
_UNREAD = {
    rb"\noselect",
    rb"\nonexistent",
    rb"\trash",
    rb"\junk",
    rb"\drafts",
    rb"\all",
    rb"\flagged",
    rb"\important",
}
_SENT = re.compile(
    r"(?i)(.*[./])?(sent( items| mail| messages)?|(éléments |messages )?envoyés|gesendet.*|(elementos )?enviados"
    r"|posta inviata|verzonden.*|отправленные|보낸 ?(편지|메일)함|已发送.*|寄件備份|送信済み.*)"
)


@contextmanager
def session(entry: ImapSource, password: str, login_fix: str) -> Iterator[IMAPClient]:
    where = f"{entry.host}:{entry.port}"
    try:
        context = ssl.create_default_context(cafile=entry.ca_file or None)
    except OSError as error:
        raise SourceProblem(
            "imap_tls", f"{entry.ca_file} is missing, or not a PEM certificate."
        ) from error
    try:
        client = IMAPClient(
            entry.host, entry.port, ssl=not entry.starttls, ssl_context=context, timeout=30
        )
        try:
            client.normalise_times = False
            if entry.starttls:
                client.starttls(context)
            _login(client, entry.user or entry.account, password, login_fix)
            yield client
            with suppress(OSError, IMAPClient.Error):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()
    except ssl.SSLCertVerificationError as error:
        cause = f"The certificate of {where} is not trusted ({error.verify_message})."
        raise SourceProblem(
            "imap_tls", cause, "Check the host; for your own server, give --ca-file."
        ) from error
    except (OSError, UnicodeError, IMAPClient.Error) as error:
        cause = f"Reading {where} failed ({_said(error, password)})."
        raise SourceProblem(
            "imap_down", cause, "Check the network, host, port and --starttls."
        ) from error


def _said(error: Exception, password: str) -> str:
    return "".join(
        filter(str.isprintable, re.sub(r"^b['\"]|['\".]+$", "", str(error).replace(password, "…")))
    )[:150]


def _login(client: IMAPClient, user: str, password: str, fix: str) -> None:
    fits_login = re.fullmatch(r"[\w.+@-]+", user, re.A) and password.isascii()
    try:
        (client.login if fits_login else client.plain_login)(user, password)
    except IMAPClient.Error as error:
        if isinstance(error.__context__, IMAPClient.AbortError) or _PASSING.search(str(error)):
            raise
        cause = f"The server refused the login ({_said(error, password)})."
        raise SourceProblem("imap_login", cause, fix, needs_login=True) from None
    if client.has_capability("ID"):  # NetEase opens no folder without it
        with suppress(IMAPClient.Error):
            client.id_({"name": "hermes-proactive", "version": __version__})


def folders(client: IMAPClient) -> dict[str, bool]:
    """Each folder of the owner's that holds live mail, and whether their sent mail is in it."""
    listed = {name: {flag.lower() for flag in flags} for flags, _, name in client.list_folders()}
    if client.has_capability("X-GM-EXT-1") and (
        whole := [name for name in listed if rb"\all" in listed[name]]
    ):
        return {whole[0]: True}  # Gmail's other folders are labels on this one
    spaces = client.namespace()[1:] if client.has_capability("NAMESPACE") else ()
    foreign = tuple(prefix for space in spaces for prefix, _ in space or () if prefix)
    return {"INBOX": False} | {
        name: rb"\sent" in flags or bool(_SENT.fullmatch(name))
        for name, flags in listed.items()
        if not (flags & _UNREAD or name.upper() == "INBOX" or name.startswith(foreign))
        and folder_role(name) == "mail"
    }
