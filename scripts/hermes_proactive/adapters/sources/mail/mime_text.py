"""The encodings of mail: charsets, encoded words, transfer encodings and flowed text."""

import binascii
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import webencodings

# Python's codec for each label that mail uses and the web's table lacks, refuses or reads too
# narrowly.
_MAIL_CHARSETS = {
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "cp936": "gb18030",
    "cp949": "cp949",
    "ms949": "cp949",
    "cp932": "cp932",
    "hz-gb-2312": "hz",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-2022-kr": "iso2022_kr",
}

# A terminal's colour code, such as ESC[31m, or else a NUL, an ESC or half a surrogate pair.
_UNSTORABLE = re.compile(r"\033\[[\d;]*m|[\0\033\ud800-\udfff]")

# An encoded word of RFC 2047, such as =?utf-8?Q?caf=C3=A9?=
_ENCODED_WORD = re.compile(
    r"""
    =\? (?P<charset> [^?\s*]+ )
    (?: \* [\w-]* )?              # a language, as in utf-8*en
    \? (?P<encoding> [bBqQ] )
    \? (?P<content> [^?]* )
    \?=
    """,
    re.VERBOSE,
)

# Anything outside the base64 alphabet, such as a line break.
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]")

_SIGNATURE_SEPARATOR = "-- "


class _HeaderPiece(NamedTuple):
    """An encoded word of a header, or the plain text between two, which has no charset."""

    charset: str | None
    content: bytes


def decode(data: bytes, charset: str | None) -> str:
    """Turn bytes into text by the charset that they are labelled with."""
    label = (charset or "").strip().lower()
    if label in _MAIL_CHARSETS:
        text = data.decode(_MAIL_CHARSETS[label], "replace")
    elif _is_web_charset(label):
        text, _ = webencodings.decode(data, label)
    else:
        text = _decode_unlabelled(data)
    return storable(text)


def _is_web_charset(label: str) -> bool:
    """Whether the web's table can read this label. Mail that claims ASCII often is not."""
    if "ascii" in label or not label.isascii():
        return False
    encoding = webencodings.lookup(label)
    return encoding is not None and encoding.name != "replacement"


def _decode_unlabelled(data: bytes) -> str:
    """Read UTF-8, as RFC 6532 has it, or else what "us-ascii" means on the web."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def is_utf16(data: bytes) -> bool:
    """Whether a file begins with the byte order mark of UTF-16."""
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def storable(text: str) -> str:
    """Remove what cannot be stored, and what a terminal would act on."""
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    """Reduce each run of white space to one space, with none at either end."""
    return " ".join(text.split())


def undo_transfer(data: bytes, encoding: str) -> bytes:
    """Undo a Content-Transfer-Encoding. An unknown one leaves the bytes as they are."""
    if encoding.startswith("quoted"):
        return binascii.a2b_qp(data)
    if encoding.startswith("base64"):
        return _undo_base64(data)
    return data


def _undo_base64(data: bytes) -> bytes:
    """Decode as much as can be. Some mailers pad every line, and some mail is cut short."""
    decoded = bytearray()
    for run in _NOT_BASE64.sub(b"", data).split(b"="):
        if len(run) % 4 == 1:
            run = run[:-1]  # one character is less than a byte
        with suppress(binascii.Error):
            decoded += binascii.a2b_base64(run + b"==")
    return bytes(decoded)


def decode_words(value: str) -> str:
    """Return a header's text on one line, with its encoded words decoded.

    Neighbouring words are decoded together, because mailers split a character across them.
    """
    if value.isascii() and "=?" not in value:
        return one_line(storable(value))
    texts = []
    for charset, pieces in groupby(_header_pieces(value), key=lambda piece: piece.charset):
        content = b"".join(piece.content for piece in pieces)
        texts.append(decode(content, charset))
    return one_line("".join(texts))


def _header_pieces(value: str) -> Iterator[_HeaderPiece]:
    """Cut a header into encoded words and plain text. Space between two words is no text."""
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        gap = value[position : word.start()]
        if gap.strip():
            yield _plain_piece(gap)
        yield _encoded_piece(word)
        position = word.end()
    yield _plain_piece(value[position:])


def _plain_piece(text: str) -> _HeaderPiece:
    return _HeaderPiece(charset=None, content=text.encode(errors="ignore"))


def _encoded_piece(word: re.Match[str]) -> _HeaderPiece:
    encoded = word["content"].encode(errors="ignore")
    if word["encoding"].lower() == "b":
        content = _undo_base64(encoded)
    else:
        content = binascii.a2b_qp(encoded, header=True)
    return _HeaderPiece(charset=word["charset"].lower(), content=content)


def unflow(text: str, *, delete_space: bool) -> str:
    """Join the soft line breaks of format=flowed (RFC 3676), keeping the depth of quotations.

    A line that ends in a space goes on in the next one. With `delete_space`, that space is only
    a mark and no part of the text.
    """
    pieces = []
    open_depth = None  # of the paragraph that the previous line left open
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        content = unquoted.removeprefix(" ")
        starts_signature = content == _SIGNATURE_SEPARATOR

        if depth != open_depth or starts_signature:
            pieces.append("\n" + _quote_marks(depth))

        open_depth = None
        if content.endswith(" ") and not starts_signature:
            open_depth = depth
            if delete_space:
                content = content.removesuffix(" ")
        pieces.append(content)
    return "".join(pieces).removeprefix("\n")


def _quote_marks(depth: int) -> str:
    if depth == 0:
        return ""
    return ">" * depth + " "
