"""The text and the attachments in the MIME parts of a message.

Parts are found by searching for their boundaries, so an attachment is stepped over without being
copied or decoded.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.headers import (
    Section,
    message_id,
    parameter,
    read_section,
)
from hermes_proactive.adapters.sources.mail.mime_text import (
    decode,
    decode_words,
    undo_transfer,
    unflow,
)
from hermes_proactive.model.errors import Problem

_PLAIN = "text/plain"
_HTML = "text/html"
_ALTERNATIVES = "multipart/alternative"
_ENCLOSED_MAIL = {
    "message/rfc822",
    "message/global",
    "text/rfc822-headers",
    "message/global-headers",
}
_DELIVERY_REPORTS = {
    "message/delivery-status",
    "message/global-delivery-status",
    "message/disposition-notification",
}
_NAMELESS_FILE = "attachment"


@dataclass(slots=True)
class Body:
    """What was found in a message's parts, in their order."""

    texts: list[str] = field(default_factory=list)
    htmls: list[str] = field(default_factory=list)
    file_names: list[str] = field(default_factory=list)
    content_types: list[str] = field(default_factory=list)
    enclosed_ids: list[str] = field(default_factory=list)  # of the mails that it carries


def read_body(raw: bytes, message: Section) -> Body:
    """Read all parts of a message. Raises `Problem` if they are too many or nested too deep."""
    reader = _BodyReader(raw)
    reader.read(message, within=())
    return reader.body


class _BodyReader:
    """Walks the parts of one message. `within` is always the types of the parts around one."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.body = Body()
        self.text_bytes_left = limits.TEXT_BYTES
        self.is_html_mail = False  # plain text that follows is then only a footer

    def read(self, part: Section, within: tuple[str, ...]) -> None:
        """Add a part, and all parts inside it, to the body."""
        content_type = part.headers.get_content_type().split()[0]
        self.body.content_types.append(content_type)
        if len(within) > limits.MIME_DEPTH:
            raise Problem("mail_limit-depth", most=limits.MIME_DEPTH)
        if len(self.body.content_types) > limits.MIME_PARTS:
            raise Problem("mail_limit-parts", most=limits.MIME_PARTS)

        if content_type.startswith("multipart/"):
            self._read_multipart(part, (*within, content_type))
        else:
            self._read_leaf(part, content_type, within)

    def _read_multipart(self, part: Section, within: tuple[str, ...]) -> None:
        """Read each inner part. Where the boundary never comes, the whole is taken for text."""
        has_parts = False
        for inner in _inner_parts(self.raw, part):
            has_parts = True
            self.read(inner, within)
        if not has_parts:
            self.body.texts.append(self._take_text(part))

    def _read_leaf(self, part: Section, content_type: str, within: tuple[str, ...]) -> None:
        """File a part that has no inner parts as text, as HTML or as an attachment."""
        file_name = _file_name(part)
        if content_type in _ENCLOSED_MAIL:
            self._note_enclosed_mail(part)

        if content_type in _DELIVERY_REPORTS:
            self.body.texts.append(self._take_text(part))
        elif self._is_attachment(part, file_name, within):
            self.body.file_names.append(file_name or _NAMELESS_FILE)
        elif content_type == _HTML:
            self._read_html(part, within)
        elif content_type == _PLAIN:
            self._read_plain(part)
        elif file_name:
            self.body.file_names.append(file_name)

    def _is_attachment(self, part: Section, file_name: str, within: tuple[str, ...]) -> bool:
        """Whether a part is a file. Some mailers name the body too, and mark it as inline."""
        disposition = part.headers.get_content_disposition()
        if disposition == "attachment":
            return True
        if not file_name or not within:
            return False
        follows_the_body = bool(self.body.texts or self.body.htmls)
        return follows_the_body or not disposition

    def _read_html(self, part: Section, within: tuple[str, ...]) -> None:
        if not self.body.texts and _ALTERNATIVES not in within:
            self.is_html_mail = True
        self.body.htmls.append(self._take_text(part))

    def _read_plain(self, part: Section) -> None:
        if self.is_html_mail:
            return
        text = self._take_text(part)
        if text.strip():
            self.body.texts.append(text)

    def _note_enclosed_mail(self, part: Section) -> None:
        """Keep the id of a mail that is forwarded or returned. Only its headers are decoded."""
        beginning = _content(self.raw, _cut(part, limits.HEADER_BYTES // 2)).lstrip()
        enclosed = read_section(beginning, 0, len(beginning))
        enclosed_id = message_id(enclosed.headers.get("message-id", ""))
        if enclosed_id:
            self.body.enclosed_ids.append(enclosed_id)

    def _take_text(self, part: Section) -> str:
        """Decode as much of a part as the limit on a message's text still allows."""
        part = _cut(part, self.text_bytes_left)
        self.text_bytes_left -= part.end - part.start

        headers = part.headers
        text = decode(_content(self.raw, part), parameter(headers, "charset"))
        text = text.replace("\r\n", "\n")
        if parameter(headers, "format").lower() != "flowed":
            return text
        delete_space = parameter(headers, "delsp").lower() == "yes"
        return unflow(text, delete_space=delete_space)


def _inner_parts(raw: bytes, multipart: Section) -> Iterator[Section]:
    """The parts between a multipart's boundaries. The last boundary may be missing."""
    boundary = parameter(multipart.headers, "boundary").strip()
    # `--BOUNDARY` on a line of its own, or `--BOUNDARY--` after the last part.
    delimiter = re.compile(
        rb"\n--%s(?P<last>--)?[ \t\r]*$" % re.escape(boundary.encode()),
        re.MULTILINE,
    )
    line_break_before_body = max(multipart.start - 1, 0)

    start = None
    for line in delimiter.finditer(raw, line_break_before_body, multipart.end):
        if start is not None:
            end = line.start()
            if raw.endswith(b"\r", 0, end):
                end -= 1
            yield read_section(raw, start, max(start, end))
        if line["last"]:
            return
        start = min(line.end() + 1, multipart.end)
    if start is not None:
        yield read_section(raw, start, multipart.end)


def _file_name(part: Section) -> str:
    name = parameter(part.headers, "filename", header="content-disposition")
    return decode_words(name or parameter(part.headers, "name"))


def _cut(part: Section, most_bytes: int) -> Section:
    """The part with no more of its body than `most_bytes`."""
    end = min(part.end, part.start + most_bytes)
    return part._replace(end=max(part.start, end))


def _content(raw: bytes, part: Section) -> bytes:
    """A part's body, with its transfer encoding undone."""
    header = part.headers.get("content-transfer-encoding", "")
    encoding = header.strip('\n\t" ').lower()
    return undo_transfer(raw[part.start : part.end], encoding)
