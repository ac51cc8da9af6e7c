"""The headers of a message or of one of its parts: addresses, ids, dates and parameters."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email import utils
from email.message import Message
from email.parser import HeaderParser
from functools import lru_cache
from typing import NamedTuple

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.mime_text import decode, decode_words, storable
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import TRACE_HEADERS
from hermes_proactive.model.people import Address

# The blank line that ends the headers.
BLANK_LINE = re.compile(rb"\n\r?\n")
# A line that is neither `Name:` nor indented, such as `Subject : Hello`.
_ODD_LINE = re.compile(r"^(?![!-9;-~]+:|[ \t]|$).*", re.MULTILINE)
# A header's name and its colon, with or without space between them: `Subject :`.
_NAME_AND_COLON = re.compile(r"(?P<name>[!-9;-~]+)[ \t]*:")
# The break and the indentation with which a long header goes on.
_FOLD = re.compile(r"\n[ \t]*")
# A charset parameter, such as `charset="euc-kr"`.
_CHARSET = re.compile(rb"""charset=["']?(?P<label>[\w-]+)""", re.IGNORECASE)
# A message id, such as `<a1@example.com>`.
_MESSAGE_ID = re.compile(r"<[^<>]+>")
# A comment, such as the `(CET)` after a date.
_COMMENT = re.compile(r"\([^()]*\)")
# The start of a Thread-Index, which is 22 bytes in Base64. Each reply adds to the end.
_THREAD_INDEX = re.compile(r"[A-Za-z0-9+/]{29}")

_LONGEST_DATE = 200  # characters
_LONGEST_REMEMBERED = 1000  # characters of a list of addresses
_PLAUSIBLE_YEARS = range(1981, 2200)
_MOST_MARKS_A_RECIPIENT = 5  # commas and at signs, of which a name may hold some too


class Section(NamedTuple):
    """A message or a MIME part: its headers, and where its body lies in the message's bytes."""

    headers: Message
    start: int
    end: int


def read_section(raw: bytes, start: int, end: int) -> Section:
    """Parse the headers at `start`, and find the body between them and `end`."""
    has_no_headers = raw.startswith((b"\n", b"\r\n"), start)
    if has_no_headers:
        return Section(Message(), start=raw.index(b"\n", start) + 1, end=end)

    furthest = start + limits.HEADER_BYTES
    blank_line = BLANK_LINE.search(raw, start, min(end, furthest))
    if blank_line:
        headers_end = blank_line.start()
        body_start = blank_line.end()
    elif end > furthest:
        raise Problem("mail_limit-headers", kilobytes=limits.HEADER_BYTES // limits.KB)
    else:
        headers_end = end
        body_start = end

    text = _decode_headers(raw, start, headers_end).replace("\r", "")
    headers = HeaderParser().parsestr(_ODD_LINE.sub(_mend_line, text))
    return Section(headers, start=body_start, end=end)


def _decode_headers(raw: bytes, start: int, end: int) -> str:
    """Headers are UTF-8, but older mailers write them in the body's charset."""
    block = raw[start:end]
    try:
        return storable(block.decode())
    except UnicodeDecodeError:
        charset = _CHARSET.search(raw, start, start + limits.HEADER_BYTES)
        if charset is None:
            return decode(block, None)
        return decode(block, charset["label"].decode())


def _mend_line(odd_line: re.Match[str]) -> str:
    """Repair a line that the parser would take for the end of the headers."""
    line = odd_line.group()
    header = _NAME_AND_COLON.match(line)
    if header is None:
        return f" {line}"  # it was folded without indentation
    value = line[header.end() :]
    return f"{header['name']}:{value}"


def first_values(headers: Message) -> dict[str, str]:
    """The first value of each header, unfolded, by its name in lower case."""
    values = {}
    for name, value in reversed(headers.items()):
        values[name.lower()] = _unfold(value).strip()
    return values


def trace(headers: Message) -> tuple[tuple[str, str], ...]:
    """The headers that servers added, in their order."""
    found = [(name.lower(), value) for name, value in headers.items()]
    return tuple((name, _unfold(value).strip()) for name, value in found if name in TRACE_HEADERS)


def conversations(values: Mapping[str, str]) -> tuple[str, ...]:
    """The thread that Outlook's Thread-Index, or a Gmail export, puts a message in."""
    found = []
    outlook = _THREAD_INDEX.match(values.get("thread-index", ""))
    if outlook:
        found.append(f"outlook:{outlook[0]}")
    if values.get("x-gm-thrid", "").isdigit():
        found.append(f"gmail:{values['x-gm-thrid']}")
    return tuple(found)


def _unfold(value: str) -> str:
    return _FOLD.sub(" ", value)


def too_many_recipients() -> Problem:
    return Problem("mail_limit-recipients", most=limits.RECIPIENTS)


def addresses(headers: Message, name: str) -> tuple[Address, ...]:
    """The addresses in all headers of one name, each once."""
    values = tuple(_unfold(value) for value in headers.get_all(name, []))
    if sum(map(len, values)) <= _LONGEST_REMEMBERED:
        return _remembered_addresses(values)
    return _addresses_in(values)


def _addresses_in(values: tuple[str, ...]) -> tuple[Address, ...]:
    # Parsing is slow, so a list that is far too long is refused by a rough count.
    marks = sum(value.count(",") + value.count("@") for value in values)
    if marks > _MOST_MARKS_A_RECIPIENT * limits.RECIPIENTS:
        raise too_many_recipients()

    found = {}
    family_name = ""  # without quotation marks, `Becker, Tom <tom@example.com>` comes in two
    for label, written in _split_addresses(values):
        email = written.lower()
        if "@" not in email.strip("@"):
            family_name = written
            continue
        if label and family_name.istitle():
            label = f"{family_name}, {label}"
        found[email] = Address(email=email, name=_display_name(label))
        family_name = ""
    return tuple(found.values())


# The same few people write most of a mailbox.
_remembered_addresses = lru_cache(maxsize=1024)(_addresses_in)


def _split_addresses(values: tuple[str, ...]) -> list[tuple[str, str]]:
    """Cut lists of addresses into pairs of a label and an address."""
    if not values:
        return []
    # Outlook separates with semicolons. Where one ends a group, a comma does as well.
    lists = [value.replace(">;", ">,") for value in values]
    # Newer Pythons drop a whole list for one flaw in it, unless asked not to.
    options = {}
    if getattr(utils, "supports_strict_parsing", False):
        options["strict"] = False
    return utils.getaddresses(lists, **options)


def _display_name(label: str) -> str:
    if not label:
        return ""
    return decode_words(label).strip("'\" ")


def odd_sender(value: str) -> Address:
    """Read a sender with no domain, such as MAILER-DAEMON, or one that is encoded whole."""
    text = decode_words(value)
    name, email = utils.parseaddr(text)
    return Address(email=email.lower(), name=name or text.strip('<>" '))


def message_ids(value: str) -> list[str]:
    """The ids in a header such as References, in their order."""
    if "=?" in value:
        value = decode_words(value)
    return [_without_spaces(found) for found in _MESSAGE_ID.findall(value)]


def message_id(value: str) -> str:
    """The id in a Message-ID header, given angle brackets if it has none. Empty without one."""
    ids = message_ids(value)
    if ids:
        return ids[0]
    bare = _without_spaces(value).strip("<>")
    if not bare:
        return ""
    return f"<{bare}>"


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def parse_date(value: str) -> datetime | None:
    """Read a date in mail's own form or in ISO 8601. One without a zone is in UTC."""
    try:
        moment = utils.parsedate_to_datetime(_COMMENT.sub("", value[:_LONGEST_DATE]))
    except (ValueError, OverflowError, IndexError):
        try:
            moment = datetime.fromisoformat(value.strip())
        except ValueError:
            return None
    if moment.year not in _PLAUSIBLE_YEARS:
        return None
    if moment.tzinfo is None:
        return moment.replace(tzinfo=UTC)
    return moment


def parameter(headers: Message, name: str, header: str = "content-type") -> str:
    """One parameter of a header, such as the charset of Content-Type. Empty without it."""
    whole = headers.get(header, "")
    if whole.count(";") > limits.MIME_PARAMETERS:
        raise Problem("mail_limit-parameters", most=limits.MIME_PARAMETERS)
    if name.lower() not in whole.lower():  # which spares the slow parsing
        return ""
    value = headers.get_param(name, "", header)
    if isinstance(value, str):
        return value
    charset, _language, encoded = value  # RFC 2231
    return decode(encoded.encode("latin-1", "replace"), charset)
