"""Streaming the messages of an mbox file, and what mail programs note in a stored message's headers."""

import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail import folders
from hermes_proactive.adapters.sources.mail.mime_text import decode, decode_words
from hermes_proactive.model.sources import opaque

# Not every writer escapes "From " in a body, so the line must look like a separator and a header must follow it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:\S{0,200} ?\r?|(?=[^\n]{0,300}\d:\d\d)(?=[^\n]{0,300}\d{4})[^\n]{0,300})\n>?[!-9;-~]{1,100}:"
)
_OVERLAP = 512
_BLANK = re.compile(rb"\n\r?\n")
_IDENTITY = re.compile(rb"\n(?:message-id|date|from|subject):.*(?:\n[ \t].*)*", re.I)
_MARKS = re.compile(rb"\nX-(Gmail-Labels|Mozilla-Status2?|Status):(.*(?:\n[ \t].*)*)")
_DELETED_BITS = {b"Mozilla-Status": 0x8, b"Mozilla-Status2": 0x200000}
_ESCAPED = re.compile(rb"\n>(>*From )")


class Stored(NamedTuple):
    start: int
    end: int
    raw: bytes  # only the beginning, when the message is past the size limit

    def identity(self) -> str:
        """The same wherever the message lies in the file, and whatever its flags."""
        top = head(self.raw)
        end = len(self.raw[-64:].rstrip()) + max(len(self.raw) - 64, 0)
        length = end - len(top) - self.raw.count(b"\r", len(top), end)
        return opaque(
            b"".join(b"".join(_IDENTITY.findall(top)).split()).decode("latin-1"), str(length)
        )

    def unescaped(self) -> bytes:
        return (
            _ESCAPED.sub(rb"\n\1", self.raw) if len(self.raw) < 8 * limits.MB else self.raw
        )  # not worth a copy


def head(raw: bytes) -> bytes:
    blank = _BLANK.search(raw, 0, limits.HEADER_BYTES)
    return raw[: blank.start() if blank else limits.HEADER_BYTES]


def marked_role(raw: bytes, folder: folders.Role) -> folders.Role:
    """The folder's role, unless Gmail's labels or Thunderbird's or mutt's flags say more."""
    roles = {folder}
    for name, value in _MARKS.findall(b"\n" + head(raw)):
        if name == b"Gmail-Labels":
            roles.add(folders.role(decode_words(decode(value, None)).split(",")))
        elif name == b"Status":
            roles.add("discarded" if b"D" in value else "drafts" if b"T" in value else "mail")
        elif re.fullmatch(rb"[0-9a-fA-F]+", value.strip()) and int(value, 16) & _DELETED_BITS[name]:
            roles.add("discarded")
    return "discarded" if "discarded" in roles else "drafts" if "drafts" in roles else "mail"


def messages(file: BinaryIO, start: int, size: int) -> Iterator[Stored]:
    for end in _ends(file, start, size):
        file.seek(start)
        raw = file.read(end - start if end - start <= limits.MAIL_BYTES else limits.HEADER_BYTES)
        if raw and not raw.isspace():
            yield Stored(start, end, raw)
        start = end


def _ends(file: BinaryIO, start: int, size: int) -> Iterator[int]:
    for position in range(start, size, limits.MB):
        file.seek(position)
        chunk = file.read(min(limits.MB + _OVERLAP, size - position))
        for found in _SEPARATOR.finditer(chunk):
            if (
                found.start() < limits.MB and position + found.start() > start + 4
            ):  # past a BOM and a blank line
                yield position + found.start() + 1
    yield size


def from_thunderbird(file: BinaryIO) -> bool:
    file.seek(0)
    return b"\nX-Mozilla-Status:" in file.read(8192)


def fingerprint(file: BinaryIO, end: int, span: int) -> int:
    """Of the `span` bytes before `end`. It differs when anything before them has moved."""
    file.seek(max(0, end - span))
    return zlib.crc32(file.read(min(end, span)))
