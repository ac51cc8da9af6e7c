"""An approved reply as a mail, for any provider."""

from collections.abc import Sequence
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formataddr
from typing import Any

from hermes_proactive.model.people import Address
from hermes_proactive.model.writes import Write

# Any mail server takes such a body, also one without 8BITMIME.
_BODY_POLICY = policy.SMTP.clone(cte_type="7bit")
# With Python's usual 78, a long Message-ID is encoded, and the reply leaves its thread.
_HEADER_POLICY = _BODY_POLICY.clone(max_line_length=998)
_LONGEST_PLAIN_SUBJECT = 900


def as_mime(write: Write) -> EmailMessage:
    """The reply, with the headers that keep it in its thread."""
    mail = EmailMessage(_BODY_POLICY)
    mail.set_content(write.body)
    mail.policy = _HEADER_POLICY
    mail["From"] = _address_list([write.sender])
    if write.to:
        mail["To"] = _address_list(write.to)
    if write.cc:
        mail["Cc"] = _address_list(write.cc)
    mail.set_raw("Subject", _subject_header(write.subject or write.title))
    if write.parents:
        mail["In-Reply-To"] = write.parents[-1]
        mail["References"] = " ".join(write.parents)
    return mail


def is_same_reply(one: Any, other: Any) -> bool:
    """Whether two parsed mails have the same recipients and the same words."""
    return _recipients(one) == _recipients(other) and _words(one) == _words(other)


def _subject_header(subject: str) -> str:
    """The header that reads as exactly this subject, also if that looks like an encoded word."""
    if subject.isascii() and "=?" not in subject and len(subject) <= _LONGEST_PLAIN_SUBJECT:
        return subject
    return Header(subject, "utf-8", header_name="Subject").encode()


def _address_list(people: Sequence[Address]) -> str:
    return ", ".join(formataddr((person.name, person.email)) for person in people)


def _recipients(mail: Any) -> list[str]:
    return [address.addr_spec for address in mail["To"].addresses]


def _words(mail: Any) -> list[str]:
    return str(mail.get_body().get_content()).split()
