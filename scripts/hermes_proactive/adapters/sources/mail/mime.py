"""From the bytes of a message to a `Mail`.

Parts are found by searching for their boundaries, so an attachment is stepped over without being copied or decoded.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import utils
from email.message import Message
from email.parser import HeaderParser

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.mime_text import (
    decode,
    decode_words,
    is_utf16,
    storable,
    undo_transfer,
    unflow,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Address
from hermes_proactive.model.sources import opaque

_PREAMBLE = re.compile(rb"(?:%s)?\s*(?:>?From (?![ \t]*:)[^\n]*\n)?" % codecs.BOM_UTF8)
_HEADER_END = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"([!-9;-~]+)[ \t]*:")
_ODD_LINE = re.compile(r"^(?![!-9;-~]+:|[ \t]|$).*", re.M)
_FOLD = re.compile(r"\n[ \t]*")
_CHARSET = re.compile(rb"""charset=["']?([\w-]+)""", re.I)
_ID = re.compile(r"<[^<>]+>")
_ENCLOSED = {"message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers"}
_REPORTS = {
    "message/delivery-status",
    "message/global-delivery-status",
    "message/disposition-notification",
}
# Newer Pythons drop a whole list of addresses for one flaw in it, unless asked not to.
_LENIENT = {"strict": False} if getattr(utils, "supports_strict_parsing", False) else {}
_CLOCK_SKEW = timedelta(days=2)


def parse_mail(
    raw: bytes,
    *,
    received: datetime | None = None,
    draft: bool = False,
    saved: datetime | None = None,
) -> Mail:
    """Raises `Problem` for what is not a readable mail or is past a limit.

    `received` is the provider's own time, and stands in for a missing or absurd Date. `saved` is a file's time:
    the last resort, and never a reason to doubt the Date.
    """
    check_size(len(raw))
    try:
        return _parse(raw, received, draft, saved)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Problem("mail_malformed", "Its headers are malformed.") from error


def check_size(size: int) -> None:
    if size > limits.MAIL_BYTES:
        raise _past_limit(f"is larger than {limits.MAIL_BYTES // limits.MB} MB")


def _past_limit(what: str) -> Problem:
    return Problem("mail_limit", f"It {what}, which is the limit.")


def _parse(raw: bytes, received: datetime | None, draft: bool, saved: datetime | None) -> Mail:
    if is_utf16(raw):
        raise Problem(
            "not_mail",
            "It is saved as UTF-16.",
            "Save it again from the mail program, or as UTF-8.",
        )
    if not raw:
        raise Problem("not_mail", "It is empty.", "Save it again.")
    if b"\r" in raw[:1000] and b"\n" not in raw:
        raise Problem(
            "not_mail", "Its lines end in CR alone.", "Save it with LF or CRLF line ends."
        )
    preamble = _PREAMBLE.match(raw)
    head, start = _head(raw, preamble.end() if preamble else 0, len(raw))
    headers = {
        name.lower(): _FOLD.sub(" ", value).strip() for name, value in reversed(head.items())
    }
    senders = _addresses(head, "from") or _addresses(head, "sender")
    if not (senders or "from" in headers or (draft and headers)):
        raise Problem(
            "not_mail", "It has no From header, so it is not a mail.", "Save it as .eml or mbox."
        )
    to, cc = _addresses(head, "to"), _addresses(head, "cc")
    if len(to) + len(cc) > limits.RECIPIENTS:
        raise _past_limit(f"has more than {limits.RECIPIENTS} recipients")
    body = _Body(raw)
    body.walk(head, start, len(raw), ())
    text, html = "\n".join(body.texts), "\n".join(body.htmls)
    subject = decode_words(headers.get("subject", ""))
    own_id = _message_id(headers.get("message-id", ""))
    content = (headers.get("from", ""), headers.get("date", ""), subject, (text or html).strip())
    parents = _ids(headers.get("references", "")) + _ids(headers.get("in-reply-to", ""))[:1]
    envelope = Envelope(
        message_id=own_id or f"<{opaque(*content)}@no-id.invalid>",
        sent_at=_sent_at(headers, received, saved),
        sender=senders[0] if senders else _local_sender(headers.get("from", "")),
        to=to,
        cc=cc,
        reply_to=_addresses(head, "reply-to"),
        subject=subject,
        parents=tuple(parent for parent in dict.fromkeys(parents) if parent != own_id),
    )
    return Mail(
        envelope,
        text,
        html,
        headers,
        tuple(body.names),
        tuple(body.types),
        tuple(body.enclosed),
        draft,
    )


def _head(raw: bytes, start: int, end: int) -> tuple[Message, int]:
    """The headers at `start`, and where the body begins."""
    if raw.startswith((b"\n", b"\r\n"), start):
        return Message(), raw.index(b"\n", start) + 1
    blank = _HEADER_END.search(raw, start, min(end, start + limits.HEADER_BYTES))
    if not blank and end - start > limits.HEADER_BYTES:
        raise _past_limit(f"has more than {limits.HEADER_BYTES // 1024} KB of headers")
    block = raw[start : blank.start() if blank else end]
    try:
        text = storable(block.decode())
    except UnicodeDecodeError:  # older mailers write headers in the body's charset
        charset = _CHARSET.search(raw, start, start + limits.HEADER_BYTES)
        text = decode(block, charset[1].decode() if charset else None)
    text = _ODD_LINE.sub(_mend_line, text.replace("\r", ""))
    return HeaderParser().parsestr(text), blank.end() if blank else end


def _mend_line(line: re.Match[str]) -> str:
    """The parser would take `Name : value`, or a badly folded line, for the end of the headers."""
    name = _FIELD.match(line[0])
    return f"{name[1]}:{line[0][name.end() :]}" if name else f" {line[0]}"


def _addresses(head: Message, name: str) -> tuple[Address, ...]:
    values = [_FOLD.sub(" ", value) for value in head.get_all(name, [])]
    if (
        sum(value.count(",") + value.count("@") for value in values) > 5 * limits.RECIPIENTS
    ):  # before slow parsing
        raise _past_limit(f"has more than {limits.RECIPIENTS} recipients")
    # Outlook separates with semicolons; where one ends a group, a comma does as well.
    pairs = (
        utils.getaddresses([value.replace(">;", ">,") for value in values], **_LENIENT)
        if values
        else []
    )
    found = {
        email.lower(): Address(email.lower(), decode_words(label).strip("'\" ") if label else "")
        for label, email in pairs
        if "@" in email.strip("@")
    }
    return tuple(found.values())


def _local_sender(value: str) -> Address:
    """A sender with no domain, such as MAILER-DAEMON, or one encoded whole, address and all."""
    text = decode_words(value)
    name, email = utils.parseaddr(text)
    return Address(email.lower(), name or text.strip('<>" '))


def _ids(value: str) -> list[str]:
    return [
        "".join(found.split())
        for found in _ID.findall(decode_words(value) if "=?" in value else value)
    ]


def _message_id(value: str) -> str:
    bare = "".join(value.split()).strip("<>")
    return next(iter(_ids(value)), f"<{bare}>" if bare else "")


def parse_date(value: str) -> datetime | None:
    try:
        moment = utils.parsedate_to_datetime(re.sub(r"\([^()]*\)", "", value[:200]))
    except (ValueError, OverflowError, IndexError):
        try:
            moment = datetime.fromisoformat(value.strip())
        except ValueError:
            return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1980 < moment.year < 2200 else None


def _sent_at(
    headers: dict[str, str], received: datetime | None, saved: datetime | None
) -> datetime:
    claimed = parse_date(headers.get("date", ""))
    received = received or parse_date(headers.get("received", "").rpartition(";")[2])
    if claimed and not (received and claimed > received + _CLOCK_SKEW):
        return claimed
    if moment := received or saved:
        return moment
    raise Problem("mail_undated", "It has no readable Date header.")


def _parameter(head: Message, name: str, header: str = "content-type") -> str:
    if head.get(header, "").count(";") > limits.MIME_PARAMETERS:
        raise _past_limit(f"has a header with more than {limits.MIME_PARAMETERS} parameters")
    value = head.get_param(name, "", header)
    if isinstance(value, tuple):  # RFC 2231
        return decode(value[2].encode("latin-1", "replace"), value[0])
    return value


@dataclass(slots=True)
class _Body:
    raw: bytes
    texts: list[str] = field(default_factory=list)
    htmls: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    enclosed: list[str] = field(default_factory=list)
    room: int = limits.TEXT_BYTES
    html_only: bool = False

    def walk(self, head: Message, start: int, end: int, within: tuple[str, ...]) -> None:
        kind = next(iter(head.get_content_type().split()))
        self.types.append(kind)
        if len(within) > limits.MIME_DEPTH:
            raise _past_limit(f"has parts nested more than {limits.MIME_DEPTH} deep")
        if len(self.types) > limits.MIME_PARTS:
            raise _past_limit(f"has more than {limits.MIME_PARTS} parts")
        if not kind.startswith("multipart/"):
            self._leaf(head, kind, start, end, within)
            return
        count = len(self.types)
        for part_start, part_end in self._parts(_parameter(head, "boundary").strip(), start, end):
            self.walk(*_head(self.raw, part_start, part_end), part_end, (*within, kind))
        if len(self.types) == count:  # the boundary never comes
            self.texts.append(self._text(head, start, end))

    def _parts(self, boundary: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        delimiter = re.compile(b"\n--" + re.escape(boundary.encode()) + rb"(--)?[ \t\r]*$", re.M)
        opened = None
        for line in delimiter.finditer(self.raw, max(start - 1, 0), end):
            if opened is not None:
                yield opened, max(opened, line.start() - (self.raw[line.start() - 1] == ord("\r")))
            if line[1]:
                return
            opened = min(line.end() + 1, end)
        if opened is not None:
            yield opened, end

    def _leaf(
        self, head: Message, kind: str, start: int, end: int, within: tuple[str, ...]
    ) -> None:
        name = decode_words(
            _parameter(head, "filename", "content-disposition") or _parameter(head, "name")
        )
        disposition = head.get_content_disposition()
        attached = disposition == "attachment" or bool(
            name and (self.texts or self.htmls or not disposition) and within
        )
        if kind in _ENCLOSED:
            inner = self._bytes(head, start, min(end, start + limits.HEADER_BYTES // 2)).lstrip()
            if inner_id := _message_id(_head(inner, 0, len(inner))[0].get("message-id", "")):
                self.enclosed.append(inner_id)
        if kind in _REPORTS:
            self.texts.append(self._text(head, start, end))
        elif attached or kind not in ("text/plain", "text/html"):
            if name or disposition == "attachment":
                self.names.append(name or "attachment")
        elif kind == "text/html":
            self.html_only |= not self.texts and "multipart/alternative" not in within
            self.htmls.append(self._text(head, start, end))
        elif (
            not self.html_only and (text := self._text(head, start, end)).strip()
        ):  # not a footer under an HTML body
            self.texts.append(text)

    def _bytes(self, head: Message, start: int, end: int) -> bytes:
        return undo_transfer(
            self.raw[start:end], head.get("content-transfer-encoding", "").strip('\n\t" ').lower()
        )

    def _text(self, head: Message, start: int, end: int) -> str:
        end = max(start, min(end, start + self.room))
        self.room -= end - start
        text = decode(self._bytes(head, start, end), _parameter(head, "charset")).replace(
            "\r\n", "\n"
        )
        if _parameter(head, "format").lower() == "flowed":
            return unflow(text, delete_space=_parameter(head, "delsp").lower() == "yes")
        return text
