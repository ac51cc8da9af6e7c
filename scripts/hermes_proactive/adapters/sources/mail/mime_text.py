"""The encodings of mail: charsets, encoded words, transfer encodings and flowed text."""

import binascii
import codecs
import re
from contextlib import suppress

import webencodings

# Labels that mail uses and the web's table lacks, refuses or reads too narrowly.
_MAIL_CHARSETS = {
    **dict.fromkeys(("utf-7", "unicode-1-1-utf-7"), "utf-7"),
    **dict.fromkeys(("gb2312", "gbk", "cp936"), "gb18030"),
    **dict.fromkeys(("cp949", "ms949"), "cp949"),
    "cp932": "cp932",
    "hz-gb-2312": "hz",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-2022-kr": "iso2022_kr",
}
_UNSTORABLE = re.compile(r"\033\[[\d;]*m|[\0\033\ud800-\udfff]")  # terminal codes too
_WORD = re.compile(r"=\?([^?\s*]+)(?:\*[\w-]*)?\?([bBqQ])\?([^?]*)\?=")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]")


def decode(data: bytes, charset: str | None) -> str:
    """Bytes with no usable label are UTF-8 as RFC 6532 has it, or else what "us-ascii" means on the web."""
    label = (charset or "").strip().lower()
    known = None if "ascii" in label or not label.isascii() else webencodings.lookup(label)
    if label in _MAIL_CHARSETS:
        text = data.decode(_MAIL_CHARSETS[label], "replace")
    elif known and known.name != "replacement":
        text = webencodings.decode(data, known)[0]
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return storable(text)


def is_utf16(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def undo_transfer(data: bytes, encoding: str) -> bytes:
    if encoding.startswith("quoted"):
        return binascii.a2b_qp(data)
    if not encoding.startswith("base64"):
        return data
    result = []
    for run in _NOT_BASE64.sub(b"", data).split(b"="):  # some mailers pad every line
        with suppress(binascii.Error):
            result.append(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"=="))
    return b"".join(result)


def decode_words(value: str) -> str:
    """A header's text on one line. Neighbouring words are decoded together: mailers split characters across them."""
    runs: list[tuple[str | None, bytearray]] = []
    for index, (gap, charset, kind, word) in enumerate(
        zip(*[iter([*_WORD.split(value), "", "", ""])] * 4, strict=True)
    ):
        if gap.strip() or not index:
            runs.append((None, bytearray(gap.encode(errors="ignore"))))
        if not charset:
            continue
        raw = word.encode(errors="ignore")
        if runs[-1][0] != charset.lower():
            runs.append((charset.lower(), bytearray()))
        runs[-1][1].extend(
            undo_transfer(raw, "base64") if kind in "bB" else binascii.a2b_qp(raw, header=True)
        )
    return " ".join("".join(decode(bytes(data), charset) for charset, data in runs).split())


def unflow(text: str, *, delete_space: bool) -> str:
    """Join the soft line breaks of format=flowed (RFC 3676), keeping each paragraph's quote depth."""
    pieces: list[str] = []
    flowing = None  # the depth of the paragraph that the previous line left open
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != flowing or content == "-- ":
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        soft = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if soft and delete_space else content)
        flowing = depth if soft else None
    return "".join(pieces)[1:]
