"""Builders for raw mail, mbox files and calendars."""

import re
from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime

from hermes_proactive.model.people import Owner

ME = "dana@example.com"
OWNER = Owner(frozenset({ME}), "Europe/Berlin")
NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)


def message_id(name):
    return f"<{name}@example.org>"


def raw_mail(
    name,
    body="Could you send the quote by Thursday?",
    *,
    sender="Priya Nair <priya@example.org>",
    to=ME,
    subject="Website redesign",
    sent_at=NOW,
    reply_to=None,
    headers=None,
):
    """A plain message whose Message-ID is `message_id(name)`. `reply_to` names its parent."""
    message = EmailMessage(default.clone(max_line_length=998))
    fields = {
        "Message-ID": message_id(name),
        "Date": format_datetime(sent_at),
        "From": sender,
        "To": to,
    }
    if reply_to:
        fields |= {"In-Reply-To": message_id(reply_to), "References": message_id(reply_to)}
    for field, value in (fields | {"Subject": subject} | (headers or {})).items():
        if value.isascii():
            message.set_raw(field, value)  # many times faster
        else:
            message[field] = value
    message.set_payload(f"{body}\n".encode().decode("ascii", "surrogateescape"))
    message.set_raw("Content-Type", "text/plain; charset=utf-8")
    return message.as_bytes()


def mbox(*mails):
    escaped = (re.sub(rb"(?m)^(>*From )", rb">\1", mail) for mail in mails)
    return b"".join(b"From - Mon Mar  1 12:00:00 2027\n" + mail + b"\n" for mail in escaped)


def vevent(uid, *lines, start=":20270302T090000Z", end=":20270302T100000Z", title="Design review"):
    """`start` and `end` are what follows the property's name, parameters included."""
    times = [f"DTSTART{start}", *([f"DTEND{end}"] if end else [])]
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title}", *times, *lines, "END:VEVENT"]
    )


def ics(*parts):
    return "\r\n".join(
        ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//tests//EN", *parts, "END:VCALENDAR", ""]
    ).encode()
