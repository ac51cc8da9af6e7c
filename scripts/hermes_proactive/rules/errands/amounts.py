"""Sums of money. One is a currency and a number, so none can pass for a phone number."""

from collections.abc import Iterator
from typing import NamedTuple

from hermes_proactive.rules.reading.patterns import lazy

_WORDS = "errands"
_SPACE = "[ \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
# "1,200.50", "1 200,50" and "39", but not a part of a longer number.
_NUMBER = (
    rf"(?<![\d.,-])(?:\d{{1,3}}(?:(?:[.,']|{_SPACE})\d{{3}}){{1,2}}|\d{{1,7}})"
    r"(?:[.,]\d\d?)?(?![.,-]?\d)"
)
_CURRENCY = "(?:(?<![A-Za-z]){currency}(?![A-Za-z])|[$€£¥￥₩₹])"
_AMOUNT = lazy(f"{_CURRENCY}{_SPACE}?{_NUMBER}|{_NUMBER}{_SPACE}?{_CURRENCY}", _WORDS)
_NO_CENTS = lazy(r"[.,]00?(?!\d)")
_NOT_A_DIGIT = lazy(r"\D")


class Amount(NamedTuple):
    text: str
    start: int


def amounts_in(text: str) -> Iterator[Amount]:
    for match in _AMOUNT.finditer(text):
        yield Amount(" ".join(match[0].split()), match.start())


def figure_of(amount: str) -> str:
    """What two spellings of a sum share: "EUR 212.40" and "212,40 €", or "$39" and "$39.00"."""
    return _NOT_A_DIGIT.sub("", _NO_CENTS.sub("", amount)).lstrip("0")
