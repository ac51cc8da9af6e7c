"""The messages of an mbox file, and what mail programs note in a stored message's headers."""

import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.folders import Role, role_of_names, strongest
from hermes_proactive.adapters.sources.mail.headers import BLANK_LINE
from hermes_proactive.adapters.sources.mail.mime_text import decode, decode_words
from hermes_proactive.model.sources import opaque

# The line that starts a message, such as `From dana@example.com Mon Mar  1 09:00:00 2027`. Not
# every writer escapes "From " in a body, so the line must look right and a header must follow.
_SEPARATOR = re.compile(
    rb"""
    \nFrom[ ]
    (?:
        \S{0,200} [ ]? \r?            # one word at most
    |
        (?= [^\n]{0,300} \d:\d\d )    # or anything with a time
        (?= [^\n]{0,300} \d{4} )      # and a year
        [^\n]{0,300}
    )
    \n >? [!-9;-~]{1,100} :           # a header's name
    """,
    re.VERBOSE,
)
# A header that never changes, such as `Subject: Lunch`, with its folded lines.
_IDENTIFYING_HEADER = re.compile(
    rb"\n(?:message-id|date|from|subject):.*(?:\n[ \t].*)*",
    re.IGNORECASE,
)
# A header with labels or flags, such as `X-Gmail-Labels: Inbox,Trash`, with its folded lines.
_MARK = re.compile(rb"\nX-(Gmail-Labels|Mozilla-Status2?|Status):(.*(?:\n[ \t].*)*)")
# Thunderbird's flags, such as `0009`.
_HEXADECIMAL = re.compile(rb"[0-9a-fA-F]+")
# A body line that was escaped so as not to start a message: `>From here on`.
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")

_THUNDERBIRD_DELETED_BIT = {
    b"Mozilla-Status": 0x8,
    b"Mozilla-Status2": 0x200000,
}
_CHUNK_BYTES = limits.MB
_CHUNK_OVERLAP = 512  # more than a separator's length
_PREAMBLE_BYTES = 4  # a byte order mark and a blank line
_TRAILING_SPACE_BYTES = 64
_LARGEST_UNESCAPED = 8 * limits.MB  # a larger message is not worth a copy
_FIRST_HEADERS_BYTES = 8 * limits.KB


class StoredMessage(NamedTuple):
    """One message, and where it lies in its file."""

    start: int
    end: int
    raw: bytes  # only the beginning, when the message is past the size limit

    def identity(self) -> str:
        """A digest that is the same wherever the message lies, and whatever its flags."""
        headers = _header_bytes(self.raw)
        identifying = b"".join(_IDENTIFYING_HEADER.findall(headers))
        without_spaces = b"".join(identifying.split())
        body_length = self._length_from(len(headers))
        return opaque(without_spaces.decode("latin-1"), str(body_length))

    def _length_from(self, start: int) -> int:
        """Count the bytes after `start`, apart from carriage returns and blank lines at the end."""
        tail = self.raw[-_TRAILING_SPACE_BYTES:]
        trailing_space = len(tail) - len(tail.rstrip())
        end = len(self.raw) - trailing_space
        return end - start - self.raw.count(b"\r", start, end)

    def unescaped(self) -> bytes:
        """The message as it was before it was stored."""
        if len(self.raw) >= _LARGEST_UNESCAPED:
            return self.raw
        return _ESCAPED_FROM.sub(rb"\n\1", self.raw)


def _header_bytes(raw: bytes) -> bytes:
    blank_line = BLANK_LINE.search(raw, 0, limits.HEADER_BYTES)
    if blank_line is None:
        return raw[: limits.HEADER_BYTES]
    return raw[: blank_line.start()]


def marked_role(raw: bytes, folder: Role) -> Role:
    """A message's role: its folder's, unless its labels or flags say more."""
    role = folder
    for name, value in _MARK.findall(b"\n" + _header_bytes(raw)):
        if name == b"Gmail-Labels":
            marked = _role_by_gmail(value)
        elif name == b"Status":
            marked = _role_by_mutt(value)
        else:
            marked = _role_by_thunderbird(value, _THUNDERBIRD_DELETED_BIT[name])
        role = strongest(role, marked)
    return role


def _role_by_gmail(labels: bytes) -> Role:
    text = decode_words(decode(labels, None))
    return role_of_names(text.split(","))


def _role_by_mutt(flags: bytes) -> Role:
    if b"D" in flags:
        return Role.DISCARDED
    if b"T" in flags:
        return Role.DRAFTS
    return Role.MAIL


def _role_by_thunderbird(flags: bytes, deleted_bit: int) -> Role:
    if _HEXADECIMAL.fullmatch(flags.strip()) and int(flags, 16) & deleted_bit:
        return Role.DISCARDED
    return Role.MAIL


def messages(file: BinaryIO, start: int, size: int) -> Iterator[StoredMessage]:
    """Load the messages between the offsets `start` and `size`, one at a time."""
    for end in _message_ends(file, start, size):
        length = end - start
        if length > limits.MAIL_BYTES:
            length = limits.HEADER_BYTES
        file.seek(start)
        raw = file.read(length)
        if raw and not raw.isspace():
            yield StoredMessage(start=start, end=end, raw=raw)
        start = end


def _message_ends(file: BinaryIO, start: int, size: int) -> Iterator[int]:
    """Search the file in chunks that overlap, so that no separator is cut in two."""
    for chunk_start in range(start, size, _CHUNK_BYTES):
        file.seek(chunk_start)
        chunk = file.read(min(_CHUNK_BYTES + _CHUNK_OVERLAP, size - chunk_start))
        for separator in _SEPARATOR.finditer(chunk):
            line_break = chunk_start + separator.start()
            belongs_to_next_chunk = separator.start() >= _CHUNK_BYTES
            opens_first_message = line_break <= start + _PREAMBLE_BYTES
            if not (belongs_to_next_chunk or opens_first_message):
                yield line_break + 1
    yield size


def is_from_thunderbird(file: BinaryIO) -> bool:
    """Whether the first message carries Thunderbird's flags."""
    file.seek(0)
    return b"\nX-Mozilla-Status:" in file.read(_FIRST_HEADERS_BYTES)


def fingerprint(file: BinaryIO, end: int, span: int) -> int:
    """A checksum of the `span` bytes before `end`. It differs once anything before has moved."""
    start = max(0, end - span)
    file.seek(start)
    return zlib.crc32(file.read(end - start))
