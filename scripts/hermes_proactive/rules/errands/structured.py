"""The errand or the receipt in the schema.org data of an HTML mail, as JSON-LD or as microdata."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from hermes_proactive.model.due import Due
from hermes_proactive.model.errands import Errand, Matter, Receipt
from hermes_proactive.rules.errands.amounts import amounts_in
from hermes_proactive.rules.reading.setting import Setting

_MAX_HTML = 200_000
_MAX_TAGS = 3000  # the parser's time grows with the square of the nesting depth

_STATUS = ("paymentStatus", "orderStatus", "reservationStatus")
_PAYMENT_DUE = ("paymentDueDate", "paymentDue")
_START = ("startTime", "startDate", "departureTime", "checkinTime", "checkinDate", "pickupTime")
_SUM = ("totalPaymentDue.price", "totalPaymentDue.value", "totalPaymentDue", "price")
_CURRENCY = ("totalPaymentDue.priceCurrency", "totalPaymentDue.currency", "priceCurrency")

_AUTOMATIC = "PaymentAutomaticallyApplied"
_UNCONFIRMED = ("ReservationPending", "ReservationHold", "Pending", "Hold")
_SETTLED_BY_STATUS = {
    "PaymentComplete": (Matter.PAY,),
    "ReservationConfirmed": (Matter.CONFIRM, Matter.ACCEPT),
    "ReservationCancelled": (Matter.CONFIRM, Matter.ACCEPT),
    "OrderCancelled": (Matter.PAY,),
}


class Structured:
    """A mail's properties, each by its name and by `PARENT.NAME`. The first of a name counts."""

    def __init__(self, html: str, setting: Setting) -> None:
        self._setting = setting
        self._values: dict[str, str] = {}
        if "schema.org" in html:
            for name, value in _properties(html):
                self._values.setdefault(name, value.strip())
        self._status = self._first(_STATUS).rpartition("/")[2]

    @property
    def needs_no_payment(self) -> bool:
        return self._status in (_AUTOMATIC, "PaymentComplete")

    def errand(self) -> Errand | None:
        pay_by = self._day(_PAYMENT_DUE)
        if pay_by and not self.needs_no_payment:
            return Errand(matter=Matter.PAY, due=pay_by, amount=self._amount())
        start = self._day(_START)
        if start and self._status in _UNCONFIRMED:
            return Errand(matter=Matter.CONFIRM, due=start)
        return None

    def receipt(self) -> Receipt | None:
        matters = _SETTLED_BY_STATUS.get(self._status)
        if matters is None:
            return None
        return Receipt(matters=matters, amounts=tuple(filter(None, [self._amount()])))

    def _first(self, names: tuple[str, ...]) -> str:
        return next((self._values[name] for name in names if self._values.get(name)), "")

    def _day(self, names: tuple[str, ...]) -> Due | None:
        """The day as the sender wrote it, unless it has passed."""
        with suppress(ValueError):
            day = datetime.fromisoformat(self._first(names)).date()
            if day >= self._setting.now.date():
                return Due(day)
        return None

    def _amount(self) -> str:
        found = amounts_in(f"{self._first(_CURRENCY)} {self._first(_SUM)}")
        return next((amount.text for amount in found), "")


def _properties(html: str) -> Iterator[tuple[str, str]]:
    from selectolax.lexbor import LexborHTMLParser  # slow to import, and most mail has no data

    shortened = "<".join(html[:_MAX_HTML].split("<", _MAX_TAGS)[:_MAX_TAGS])
    page = LexborHTMLParser(shortened.encode("utf-8", "replace").decode())
    for script in page.css('script[type="application/ld+json"]'):
        with suppress(ValueError, RecursionError):
            yield from _flattened(json.loads(script.text()), name="", parent="")

    for element in page.css("[itemprop]"):
        attributes = element.attributes
        if "itemscope" in attributes:
            continue
        name = attributes.get("itemprop") or ""
        value = attributes.get("content") or attributes.get("href") or attributes.get("datetime")
        value = value or element.text(deep=False)
        yield name, value
        if element.parent:
            yield f"{element.parent.attributes.get('itemprop')}.{name}", value


def _flattened(value: object, name: str, parent: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for inner_name, inner in value.items():
            yield from _flattened(inner, inner_name, parent=name)
    elif isinstance(value, list):
        for member in value:
            yield from _flattened(member, name, parent)
    elif isinstance(value, float):
        yield from _flattened(f"{value:.2f}", name, parent)
    elif value is not None:
        yield name, str(value)
        yield f"{parent}.{name}", str(value)
