"""Find the Drafts and Sent folders, and one of our mails in a folder.

Headers are compared here, since several servers cannot search them.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage, Message

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.imap.folders import foreign_prefixes
from hermes_proactive.adapters.sources.mail.folders import is_drafts_folder, is_sent_folder
from hermes_proactive.adapters.writers.mime import is_same_reply
from hermes_proactive.model.values import frozen

NEWEST_SEARCHED = 500  # mails of a folder
# Outlook replaces a Message-ID, and keeps the one that it was given under the second name.
_ID_HEADERS = ("Message-ID", "X-Microsoft-Original-Message-ID")


@frozen
class SpecialFolder:
    """A folder that is known by its flag, or else by its name."""

    flag: bytes
    fits_name: Callable[[str], bool]
    usual_name: str

    def find(self, client: IMAPClient) -> str | None:
        foreign = foreign_prefixes(client)
        named = []
        for flags, _delimiter, name in client.list_folders():
            lowered = {flag.lower() for flag in flags}
            if name.startswith(foreign) or lowered & {rb"\noselect", rb"\nonexistent"}:
                continue
            if self.flag in lowered:
                return str(name)
            if self.fits_name(name):
                named.append(name)
        return min(named, key=len, default=None)  # `Sent` before `Archive/2019/Sent`

    def find_or_create(self, client: IMAPClient) -> str:
        name = self.find(client)
        if name is None:
            name = _own_prefix(client) + self.usual_name
            client.create_folder(name)
            with suppress(IMAPClient.Error):
                client.subscribe_folder(name)
        return name


DRAFTS = SpecialFolder(rb"\drafts", is_drafts_folder, "Drafts")
SENT = SpecialFolder(rb"\sent", is_sent_folder, "Sent")


def copies_in(client: IMAPClient, folder: str | None, mail: EmailMessage) -> list[int]:
    """The UIDs of a mail's copies, also of one to which the provider gave an id of its own."""
    if folder is None:
        return []
    copies = []
    for uid, head in _heads_since(client, folder, mail).items():
        has_our_id = any(_header(head, name) == mail["Message-ID"] for name in _ID_HEADERS)
        has_our_date = _header(head, "Date") == mail["Date"]
        if has_our_id or (has_our_date and _reads_the_same(client, uid, mail)):
            copies.append(uid)
    return copies


def is_answered_in(client: IMAPClient, folder: str, mail: EmailMessage) -> bool:
    """Whether somebody has answered a mail, which proves that it left. A bounce is no answer."""
    for head in _heads_since(client, folder, mail).values():
        cited = f"{_header(head, 'In-Reply-To')} {_header(head, 'References')}"
        if mail["Message-ID"] in cited and head.get_content_type() != "multipart/report":
            return True
    return False


def _heads_since(client: IMAPClient, folder: str, mail: EmailMessage) -> dict[int, Message]:
    """Open a folder, and fetch the headers of what is not much older than a mail."""
    client.select_folder(folder, readonly=True)
    since = mail["Date"].datetime.date() - timedelta(2)  # the server's day may not be ours
    uids = sorted(client.search(["UNDELETED", "SINCE", since]))[-NEWEST_SEARCHED:]
    answers = client.fetch(uids, ["BODY.PEEK[HEADER]"])
    return {
        uid: message_from_bytes(answer.get(b"BODY[HEADER]") or b"")
        for uid, answer in answers.items()
    }


def _header(head: Message, name: str) -> str:
    return " ".join(str(head.get(name, "")).split())


def _reads_the_same(client: IMAPClient, uid: int, mail: EmailMessage) -> bool:
    raw = client.fetch([uid], ["BODY.PEEK[]"])[uid][b"BODY[]"]
    found = message_from_bytes(raw, policy=policy.SMTP)
    return bool(found["To"] and found.get_body()) and is_same_reply(found, mail)


def _own_prefix(client: IMAPClient) -> str:
    """How the names of the owner's folders begin, such as `INBOX.`."""
    if not client.has_capability("NAMESPACE"):
        return ""
    personal = client.namespace().personal
    if not personal:
        return ""
    return str(personal[0][0])
