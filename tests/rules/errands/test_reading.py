"""What is found in an organisation's mail, and in a note to oneself."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.app.world.batches import read_mail
from tests.support.mail import ME, OWNER, raw_mail

SAMPLES = tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))
VERIFIED = {"Authentication-Results": "mx.example.com; dmarc=pass"}
BULK = {"List-Unsubscribe": "<mailto:stop@larch.example>"}
SENDERS = [("Larch <post@larch.example>", BULK), ("Larch <billing@larch.example>", {})]


def letter(subject, text, sender="no-reply@larch.example", headers=None, html=""):
    raw = raw_mail("a", text, sender=sender, subject=subject, headers=VERIFIED | (headers or {}))
    return read_mail(replace(parse_mail(raw), html=html), OWNER)


def found(letter):
    return [f"{one.matter} {one.due.day.day} {one.amount}" for one in letter.errands]


@pytest.mark.parametrize(("expected", "subject", "text"), SAMPLES["errands"])
def test_an_errand_is_found_with_or_without_bulk_headers(expected, subject, text):
    for sender, headers in SENDERS:
        assert found(letter(subject, text, sender, headers)) == [expected]


@pytest.mark.parametrize(("subject", "text"), SAMPLES["silent"])
def test_adverts_debits_and_swindles_hold_none(subject, text):
    assert found(letter(subject, text)) == []


@pytest.mark.parametrize(("matter", "subject", "text"), SAMPLES["receipts"])
def test_a_receipt_is_found(matter, subject, text):
    assert matter in letter(subject, text).receipt.matters


@pytest.mark.parametrize(("subject", "text"), SAMPLES["no_receipts"])
def test_what_has_not_happened_is_no_receipt(subject, text):
    assert letter(subject, text).receipt is None


def json_ld(**data):
    body = json.dumps({"@context": "https://schema.org", **data})
    return f'<script type="application/ld+json">{body}</script><p>See your account.</p>'


INVOICE = {
    "paymentDueDate": "2027-03-12T08:00:00+01:00",
    "minimumPaymentDue": {"price": 5, "priceCurrency": "EUR"},
    "totalPaymentDue": {"price": 70.5, "priceCurrency": "EUR"},
}
MICRODATA = """<div itemscope itemtype="http://schema.org/Invoice">
<meta itemprop="paymentDue" content="2027-03-12"><div itemprop="totalPaymentDue" itemscope>
<span itemprop="price">$70.00</span></div></div>"""
PENDING = {"reservationStatus": "ReservationPending", "reservationFor": {"startDate": "2027-03-09"}}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (json_ld(**INVOICE), ["pay 12 EUR 70.50"]),
        (MICRODATA, ["pay 12 $70.00"]),
        (json_ld(**PENDING), ["confirm 9 "]),
        (json_ld(**INVOICE, paymentStatus="https://schema.org/PaymentAutomaticallyApplied"), []),
        (json_ld(paymentDue="2027-03-12", totalPaymentDue="call 0800 555 0199"), ["pay 12 "]),
        (json_ld(paymentDue=["soon", {"a": None}]), []),
        (json_ld(**INVOICE).replace("}", "", 1), []),
    ],
)
def test_schema_org_data_is_used(html, expected):
    assert found(letter("Your bill", "", html=html)) == expected


@pytest.mark.parametrize(
    ("subject", "text", "days"),
    [
        ("Renew passport by Friday", "", [5]),
        ("todo", "- tax return by 10 March\n- call the vet Thursday\n- buy milk", [10, 4]),
        ("note", "Penser à résilier la salle de sport avant le 5 mars", [5]),
        ("메모", "3월 5일까지 헬스장 해지하기", [5]),
        ("备忘", "记得3月5日前取消健身房", [5]),
        ("recipe", "Two eggs and a cup of flour.", []),
        ("Fwd: Sale ends Friday", "", []),
    ],
)
def test_a_note_to_oneself_holds_each_dated_line(subject, text, days):
    assert [one.due.day.day for one in letter(subject, text, sender=ME).errands] == days


def test_a_date_somewhere_in_a_newsletter_is_no_errand():
    text = "The garden club met again. " * 60 + "Please submit your photos by 5 March."
    assert found(letter("This week", text)) == []


@pytest.mark.parametrize("email", ["tom@becker.example", "12345678@qq.com", "office@larch.example"])
def test_a_persons_request_stays_a_request(email):
    read = letter("Lease", "Please sign the lease by Friday.\n\nTom", f"Tom Becker <{email}>")
    assert read.acts
    assert not read.errands
