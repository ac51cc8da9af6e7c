"""Finds where an older mail starts, by the separator or the header that stands above it.

`heads` are the mail's lines, stripped and in lower case.
"""

from hermes_proactive.rules.reading.patterns import lazy, word_list

_WORDS = "mail_quoting"
_HEADER_LINES = 14  # over which an old mail's header may be spread
_TOP_LINES = 6  # of those, the ones that must show that it is a mail's
_CLOSE_LINES = 4  # lines with text, in which a second label must come
_NOTES_LINES = 9  # how far above "To:" Lotus Notes may put the sender
_MAX_BEFORE_STAMP = 3  # a time that is alone on its line may have "on " before it

ADDRESS = lazy(r"\w@[\w-]+\.\w")
CLOCK = lazy(r"\d:\d\d")

_BETWEEN_DASHES = "[-‐_=* ]{2,80}{separator_title}"  # "----- original message -----"
_HEADING = "{separator_heading} ?[:：]?$"  # "begin forwarded message:"
_SEPARATOR = lazy(_BETWEEN_DASHES + "|" + _HEADING + "|{separator_line}", _WORDS)

_GROUPWISE = r">>> ?[^>].{,120} \d\d?:\d\d ?[ap]m ?>>>$"  # ">>> tom 3/1/27 10:00 am >>>"
_ONE_LINE_HEADER = lazy(_GROUPWISE + "|{attribution_with_text}", _WORDS)

# "from:" or "*subject:*". The group's name says which sort of label it is.
_LABEL = lazy(
    r"\*?(?:(?P<from>{from})|(?P<to>{to})|(?P<date>{date})|(?P<other>{other_label}))\s?\*?[:：]",
    _WORDS,
)
_ALL_LABELS = {"from", "to", "date", "other"}
# The end of "tom becker 03/01/2027 10:00 am cst".
_STAMP = lazy(r"\d\d?[/.]\d\d?[/.]\d{2,4},? +\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [a-z]{3,4})?$")


def start_of_history(heads: list[str], index: int) -> int | None:
    """If a line shows that all the rest is an older mail, the line where that starts.

    That is the line itself, or one a little above it.
    """
    head = heads[index]
    if _SEPARATOR.match(head) or is_one_line_header(head):
        return index
    label = _LABEL.match(head)
    if label is None:
        return None

    if label.lastgroup == "to":
        start = _start_of_notes_header(heads, index)
        if start is not None:
            return start
    if _is_mail_header(heads[index : index + _HEADER_LINES]):
        return index
    if label.lastgroup == "from" and _STAMP.search(head):
        return index
    return None


def is_one_line_header(head: str) -> bool:
    """Whether one line names an older mail's sender and time, and the old text has no marks."""
    return _ONE_LINE_HEADER.match(head) is not None


def _is_mail_header(block: list[str]) -> bool:
    """Whether lines that start with a label are the header of a mail.

    A journey has a "From", a "To" and a "Date" too, but no subject, no address and no "Sent".
    """
    labels = _labels(block)
    if "from" not in labels and "other" not in labels:
        return False
    filled = [line for line in block if line]
    if len(_labels(filled[:_CLOSE_LINES])) < 2:
        return False

    sent = word_list(_WORDS, "sent")
    sent_comes_second = block[1].startswith(sent)
    if not (len(labels) >= 3 or ADDRESS.search(block[0]) or sent_comes_second):
        return False

    top = block[:_TOP_LINES]
    has_address = any(map(ADDRESS.search, top))
    has_sent = any(line.startswith(sent) for line in top)
    has_sender_and_subject = {"from", "other"} <= labels
    if not (has_address or has_sent or has_sender_and_subject):
        return False
    return has_address or labels == _ALL_LABELS or any(map(CLOCK.search, top))


def _labels(lines: list[str]) -> set[str | None]:
    """The sorts of label that start any of some lines."""
    matches = map(_LABEL.match, lines)
    return {match.lastgroup for match in matches if match}


def _start_of_notes_header(heads: list[str], to_line: int) -> int | None:
    """Lotus Notes puts the sender and the time above "To:", with no label."""
    nearest_first = reversed(range(max(0, to_line - _NOTES_LINES), to_line))
    above = [index for index in nearest_first if heads[index]][:_CLOSE_LINES]
    for place, index in enumerate(above):
        stamp = _STAMP.search(heads[index])
        if stamp is None:
            continue
        if stamp.start() > _MAX_BEFORE_STAMP:  # the sender is on the same line
            return index
        return _sender_above_stamp(heads, index, above[place + 1 :])
    return None


def _sender_above_stamp(heads: list[str], stamp_line: int, above: list[int]) -> int:
    """The line that names the sender, given the lines with text above a time, nearest first."""
    if not above or stamp_line - above[0] > 2:
        return stamp_line
    is_deputy = heads[above[0]].startswith(word_list(_WORDS, "sent_by"))
    if is_deputy and len(above) > 1:
        return above[1]
    return above[0]
