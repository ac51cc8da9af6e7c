"""A mailbox that holds what a scenario's steps put in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parseaddr

from hermes_proactive.adapters.sources.mail.headers import conversations
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.mail import TRACE_HEADERS, Envelope, Mail
from hermes_proactive.model.people import Address
from hermes_proactive.model.sources import Arrival, Batch, Pull
from hermes_proactive.replay.scenario import MailStep


@dataclass
class Mailbox:
    """Mail is only ever added to it, so the cursor is a count."""

    mails: list[Mail] = field(default_factory=list)
    up: bool = True

    def pull(self, pull: Pull) -> Iterator[Batch]:
        if not self.up:
            raise SourceProblem("unreachable-replay")
        already_read = pull.cursor.get("read", 0)
        arrivals = []
        for position in range(already_read, len(self.mails)):
            arrivals.append(Arrival(ref=str(position), mail=self.mails[position]))
        if arrivals:
            yield Batch(cursor={"read": len(self.mails)}, mails=tuple(arrivals))


def address(text: str) -> Address:
    """Read `Name <address>` or a bare address. A name may hold any punctuation."""
    name, bracket, rest = text.rpartition("<")
    if bracket:
        return Address(email=rest.rstrip("> ").lower(), name=name.strip().strip('"'))
    _, email = parseaddr(text)
    return Address(email=(email or text).lower())


def message_id(step: MailStep) -> str:
    """The Message-ID among a step's headers, or else one made from its id."""
    given = _header_values(step, "message-id")
    if given:
        return given[0].strip()
    return f"<{step.id}@replay.invalid>"


def as_mail(step: MailStep, sent_at: datetime, parents: tuple[str, ...]) -> Mail:
    """The mail that a source would have parsed for this step."""
    fields = [(name.lower(), value) for name, value in step.headers.items()]
    headers = dict(reversed(fields))
    envelope = Envelope(
        message_id=message_id(step),
        sent_at=sent_at,
        sender=address(step.sender),
        to=tuple(map(address, step.to)),
        cc=tuple(map(address, step.cc)),
        reply_to=tuple(map(address, _header_values(step, "reply-to"))),
        subject=step.subject,
        parents=parents,
        conversations=conversations(headers),
    )
    if step.html:
        text = ""
        html = step.body
        default_type = "text/html"
    else:
        text = step.body
        html = ""
        default_type = "text/plain"
    content_type, _, _ = headers.get("content-type", default_type).partition(";")
    return Mail(
        envelope=envelope,
        text=text,
        html=html,
        headers=headers,
        attachments=step.attachments,
        content_types=(content_type.strip().lower(),),
        draft=step.draft,
        trace=tuple((name, value) for name, value in fields if name in TRACE_HEADERS),
    )


def _header_values(step: MailStep, wanted: str) -> list[str]:
    return [value for name, value in step.headers.items() if name.lower() == wanted]
