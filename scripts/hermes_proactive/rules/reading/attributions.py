"""Recognises the line that introduces a quote: "On Monday, Tom wrote:".

`heads` are the mail's lines, stripped and in lower case.
"""

from hermes_proactive.rules.reading.history import ADDRESS, CLOCK
from hermes_proactive.rules.reading.patterns import lazy, word_list

_WORDS = "mail_quoting"
_MAX_LINES = 3  # over which an attribution may be wrapped
_QUOTE_REACH = 3
_SHORT = 80  # a longer line that ends in "wrote:" may be the sender's own sentence
_COLONS = (":", "：")
_OPEN_ENDS = (*_COLONS, "<", ">", "...")

# How one starts: "on ...", "1 march ...", "mon, 1 mar ...".
_OPENING = lazy(r"(?:-+ ?)?{attribution_opening} |\d|\w{2,9}[.,]+ (?:\w+ )?\d", _WORDS)
_WROTE = lazy(r"\b{wrote}|{wrote_unspaced}", _WORDS)
_ENDS_IN_WROTE = lazy("{wrote_last}[ :：.-]{0,8}$", _WORDS)
# The end of an attribution that was wrapped just before the ">" of its address: "> wrote:".
_WRAPPED_END = lazy("> ?(?::|{wrote_after_address})$", _WORDS)
_YEAR = lazy(r"\b(?:19|20)\d\d(?!\d)|\d[/.-]\d\d?[/.-]\d\d")  # "2027", "1/3/27"


def line_after_attribution(heads: list[str], index: int) -> int | None:
    """If an attribution starts on a line, the line after its end."""
    head = heads[index]
    has_opening = _OPENING.match(head) is not None
    if not has_opening and not _has_open_end(head):
        return None

    joined = ""
    for offset, line in enumerate(heads[index : index + _MAX_LINES]):
        if joined and not _continues(joined, line, has_opening=has_opening):
            return None
        joined = f"{joined} {line}".strip()
        after = index + offset + 1
        before_quote = quote_follows(heads, after, _QUOTE_REACH)
        if _is_attribution(joined, has_opening=has_opening, before_quote=before_quote):
            return after
    return None


def quote_follows(heads: list[str], index: int, reach: int) -> bool:
    """Whether the first text in `reach` lines, from `index` on, is marked as a quote."""
    for head in heads[index : index + reach]:
        if head:
            return head.startswith(">")
    return False


def _has_open_end(head: str) -> bool:
    return head.endswith(_OPEN_ENDS) or head.endswith(word_list(_WORDS, "wrote_without_colon"))


def _continues(joined: str, line: str, *, has_opening: bool) -> bool:
    """Whether a line may be the next part of a wrapped attribution."""
    if not line:
        return False
    if line.startswith(">") and not _WRAPPED_END.match(line):
        return False
    starts_another = _OPENING.match(line) and _YEAR.search(line)
    if starts_another:
        return False
    return has_opening or joined.endswith("<")


def _is_attribution(line: str, *, has_opening: bool, before_quote: bool) -> bool:
    """Whether a line has enough signs of one: "wrote", an address, a date, a quote below."""
    if not _ends_like_attribution(line, is_framed=has_opening and before_quote):
        return False
    has_address = ADDRESS.search(line) is not None
    has_year = _YEAR.search(line) is not None
    has_clock = CLOCK.search(line) is not None

    if _WROTE.search(line):
        if before_quote and (has_opening or len(line) < _SHORT):
            return True
        return has_address or (has_opening and (has_year or has_clock))

    if before_quote:
        says_quoting = line.startswith(word_list(_WORDS, "quoting"))
        return has_address or says_quoting or (has_year and has_clock)

    # With no verb and no quote, it must be like "2027-03-01 10:00 Tom <tom@example.com>:".
    ends_in_bracket = line.rstrip(" :：").endswith((">", ")"))
    return ends_in_bracket and has_address and has_year and (has_clock or has_opening)


def _ends_like_attribution(line: str, *, is_framed: bool) -> bool:
    """`is_framed` says that the line starts like an attribution and has a quote below it."""
    if line.endswith(_COLONS) or _ENDS_IN_WROTE.search(line):
        return True
    return line.endswith(">") and (is_framed or _WROTE.search(line) is not None)
