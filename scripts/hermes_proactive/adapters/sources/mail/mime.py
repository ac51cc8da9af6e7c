"""From the bytes of a message to a `Mail`."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.body import read_body
from hermes_proactive.adapters.sources.mail.headers import (
    Section,
    addresses,
    conversations,
    first_values,
    message_id,
    message_ids,
    odd_sender,
    parse_date,
    read_section,
    too_many_recipients,
    trace,
)
from hermes_proactive.adapters.sources.mail.mime_text import decode_words, is_utf16
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Envelope, Filed, Mail
from hermes_proactive.model.people import Address
from hermes_proactive.model.sources import opaque

# What may stand before the first header: a byte order mark, blank lines, and an mbox's separator
# such as `From dana@example.com Mon Mar  1 09:00:00 2027`.
_PREAMBLE = re.compile(rb"(?:%s)?\s*(?:>?From (?![ \t]*:)[^\n]*\n)?" % codecs.BOM_UTF8)

_LONGEST_LINE = 1000  # RFC 5322
_CLOCK_SKEW = timedelta(days=2)  # how far a sender's clock may be ahead and still be believed


def parse_mail(
    raw: bytes,
    *,
    received: datetime | None = None,
    draft: bool = False,
    saved: datetime | None = None,
) -> Mail:
    """Read one message. Raises `Problem` for what is no readable mail or is past a limit.

    `received` is the provider's own time, and stands in for a missing or absurd Date. `saved` is
    a file's time: the last resort, and never a reason to doubt the Date.
    """
    check_size(len(raw))
    _check_is_text(raw)
    try:
        return _parse(raw, received, draft, saved)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Problem("mail_malformed") from error


def as_filed(mail: Mail, filed: Filed, thread: str = "") -> Mail:
    """A mail with what its provider knows of it: where it lies, and its thread's number."""
    envelope = mail.envelope
    if thread:
        envelope = replace(envelope, conversations=(*envelope.conversations, thread))
    return replace(mail, envelope=envelope, filed=filed)


def check_size(size: int) -> None:
    """Refuse a message of this many bytes if it is too large, so that it need not be loaded."""
    if size > limits.MAIL_BYTES:
        raise Problem("mail_limit-size", megabytes=limits.MAIL_BYTES // limits.MB)


def _check_is_text(raw: bytes) -> None:
    """Name the ways of saving a mail that would otherwise look like missing headers."""
    if is_utf16(raw):
        raise Problem("not_mail-utf16")
    if not raw:
        raise Problem("not_mail-empty")
    if b"\r" in raw[:_LONGEST_LINE] and b"\n" not in raw:
        raise Problem("not_mail-line_ends")


def _parse(raw: bytes, received: datetime | None, draft: bool, saved: datetime | None) -> Mail:
    message = read_section(raw, _start_of_headers(raw), len(raw))
    values = first_values(message.headers)
    sender = _sender(message, values, draft=draft)
    to = addresses(message.headers, "to")
    cc = addresses(message.headers, "cc")
    if len(to) + len(cc) > limits.RECIPIENTS:
        raise too_many_recipients()

    body = read_body(raw, message)
    text = "\n".join(body.texts)
    html = "\n".join(body.htmls)
    subject = decode_words(values.get("subject", ""))
    own_id = message_id(values.get("message-id", ""))

    envelope = Envelope(
        message_id=own_id or _id_from_content(values, subject, text or html),
        sent_at=_sent_at(values, received, saved),
        sender=sender,
        to=to,
        cc=cc,
        reply_to=addresses(message.headers, "reply-to"),
        subject=subject,
        parents=_parents(values, own_id),
        conversations=conversations(values),
    )
    return Mail(
        envelope=envelope,
        text=text,
        html=html,
        headers=values,
        attachments=tuple(body.file_names),
        content_types=tuple(body.content_types),
        enclosed_ids=tuple(body.enclosed_ids),
        draft=draft,
        trace=trace(message.headers),
    )


def _start_of_headers(raw: bytes) -> int:
    preamble = _PREAMBLE.match(raw)
    if preamble is None:
        return 0
    return preamble.end()


def _sender(message: Section, values: Mapping[str, str], *, draft: bool) -> Address:
    """Who wrote the message. Only a draft may have no From header."""
    senders = addresses(message.headers, "from") or addresses(message.headers, "sender")
    if senders:
        return senders[0]
    if "from" in values or (draft and values):
        return odd_sender(values.get("from", ""))
    raise Problem("not_mail-no_sender")


def _id_from_content(values: Mapping[str, str], subject: str, body: str) -> str:
    """An id for a message that has none, the same for every copy of it."""
    digest = opaque(values.get("from", ""), values.get("date", ""), subject, body.strip())
    return f"<{digest}@no-id.invalid>"


def _parents(values: Mapping[str, str], own_id: str) -> tuple[str, ...]:
    """The ids of the earlier messages in the thread, oldest first and each once."""
    references = message_ids(values.get("references", ""))
    answered = message_ids(values.get("in-reply-to", ""))[:1]
    parents = dict.fromkeys(references + answered)
    parents.pop(own_id, None)
    return tuple(parents)


def _sent_at(
    values: Mapping[str, str],
    received: datetime | None,
    saved: datetime | None,
) -> datetime:
    """When the message was sent: at its Date, unless that lies well after its arrival."""
    claimed = parse_date(values.get("date", ""))
    if received is None:
        _route, _, last_hop_time = values.get("received", "").rpartition(";")
        received = parse_date(last_hop_time)

    if claimed and received and claimed > received + _CLOCK_SKEW:
        return received
    moment = claimed or received or saved
    if moment is None:
        raise Problem("mail_undated")
    return moment
