"""Write to a mailbox: a draft over IMAP, or a reply over SMTP and its copy in Sent."""

import smtplib
from contextlib import AbstractContextManager
from email.message import EmailMessage
from email.utils import format_datetime

from imapclient import DRAFT, SEEN, IMAPClient

from hermes_proactive.adapters.providers import ProviderContext
from hermes_proactive.adapters.smtp import quote_reply, smtp_session
from hermes_proactive.adapters.sources.imap.access import credential, require_grant
from hermes_proactive.adapters.sources.imap.folders import INBOX, is_gmail
from hermes_proactive.adapters.sources.imap.session import quote_server, session
from hermes_proactive.adapters.writers.imap_folders import DRAFTS, SENT, copies_in, is_answered_in
from hermes_proactive.adapters.writers.mime import as_mime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import MailServer
from hermes_proactive.model.sources import opaque
from hermes_proactive.model.writes import (
    ANSWER_LOST,
    WRITTEN,
    Proposal,
    Write,
    WriteResult,
    WriteState,
    WriteVerb,
    not_written,
)

ACCEPTED = range(200, 300)
REFUSED = range(400, 600)


class ImapWriter:
    """The `Writer` and `Filer` of one mailbox."""

    def __init__(self, entry: MailServer, context: ProviderContext) -> None:
        self._entry = entry
        self._context = context

    def perform(self, proposal: Proposal) -> WriteResult:
        """Try once. A `Problem` comes only from the steps before the mail itself is handed over."""
        try:
            require_grant(self._entry, self._context.secrets)
            if proposal.write.verb == WriteVerb.SEND:
                return self._send(proposal)
            return self._save(proposal)
        except Problem as problem:
            return not_written(problem)

    def happened(self, proposal: Proposal) -> bool:
        """Look for the mail's Message-ID: on a copy, or in somebody's answer to it."""
        mail = self._mail(proposal)
        with self._imap() as client:
            if proposal.write.verb == WriteVerb.SAVE:
                return bool(copies_in(client, DRAFTS.find(client), mail))
            is_in_sent = bool(copies_in(client, SENT.find(client), mail))
            return is_in_sent or is_answered_in(client, INBOX, mail)

    def file_copy(self, proposal: Proposal) -> None:
        mail = self._mail(proposal)
        with self._imap() as client:
            if is_gmail(client):  # it files whatever it sends
                return
            folder = SENT.find_or_create(client)
            if not copies_in(client, folder, mail):
                client.append(folder, mail.as_bytes(), [SEEN])

    def remove_double(self, proposal: Proposal) -> None:
        """Ours is the first copy: it was filed only because there was none."""
        with self._imap() as client:
            folder = SENT.find(client)
            copies = copies_in(client, folder, self._mail(proposal))
            if len(copies) < 2 or is_gmail(client):
                return
            ours = [min(copies)]
            client.select_folder(folder)
            client.delete_messages(ours)
            if client.has_capability("UIDPLUS"):  # a plain EXPUNGE would take other mail with it
                client.uid_expunge(ours)

    def _save(self, proposal: Proposal) -> WriteResult:
        password = self._credential(sending=False)
        with session(self._entry, password) as client:
            folder = DRAFTS.find_or_create(client)
            try:
                client.append(folder, self._mail(proposal).as_bytes(), [DRAFT, SEEN])
            except (IMAPClient.AbortError, OSError, ValueError):
                return ANSWER_LOST
            except IMAPClient.Error as error:
                return not_written(Problem("mail_refused", said=quote_server(error, password)))
        return WRITTEN

    def _send(self, proposal: Proposal) -> WriteResult:
        password = self._credential(sending=True)
        with smtp_session(self._entry, password) as client:
            left_out = _address(client, proposal.write, password)
            try:
                reply = client.data(self._mail(proposal).as_bytes())
            except smtplib.SMTPDataError as error:  # it would not even begin
                return not_written(Problem("mail_refused", said=error.smtp_code))
            except OSError:
                return WriteResult(WriteState.UNKNOWN, left_out)

        code, _ = reply
        if code in ACCEPTED:
            return WriteResult(WriteState.SENT, left_out)
        if code in REFUSED:
            return not_written(Problem("mail_refused", said=quote_reply(reply, password)))
        return WriteResult(WriteState.UNKNOWN, left_out)

    def _mail(self, proposal: Proposal) -> EmailMessage:
        """The reply, with a date and a Message-ID that are the same in every process."""
        tried = proposal.tried or proposal.at
        domain = proposal.write.sender.email.rpartition("@")[2]
        unique = opaque(proposal.approved, str(proposal.id), str(tried.timestamp()))
        mail = as_mime(proposal.write)
        mail["Date"] = format_datetime(tried.astimezone(self._context.settings.zone))
        mail["Message-ID"] = f"<{unique}@{domain}>"
        return mail

    def _imap(self) -> AbstractContextManager[IMAPClient]:
        return session(self._entry, self._credential(sending=False))

    def _credential(self, *, sending: bool) -> str:
        return credential(self._entry, self._context.home, self._context.secrets, sending=sending)


def _address(client: smtplib.SMTP, write: Write, password: str) -> Problem | None:
    """Name the sender and the recipients. Returns whom the server leaves out, if anybody.

    Raises `Problem` if that is the sender or everybody in To: a copy alone would answer nobody.
    """
    reply = client.mail(write.sender.email)
    if reply[0] not in ACCEPTED:
        said = quote_reply(reply, password)
        raise Problem("mail_refused-sender", sender=write.sender.email, said=said)

    refused = {}
    for person in write.to + write.cc:
        reply = client.rcpt(person.email)
        if reply[0] not in ACCEPTED:
            refused[person.email] = f"{person.email} ({quote_reply(reply, password)})"
    if not refused:
        return None
    people = ", ".join(refused.values())
    if all(person.email in refused for person in write.to):
        raise Problem("mail_refused-recipient", people=people)
    return Problem("mail_refused-some", people=people)
