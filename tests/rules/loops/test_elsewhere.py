"""Mail in another conversation closes a loop only if it names the thing."""

from dataclasses import replace
from datetime import timedelta

import pytest

from hermes_proactive.model.loops import CONFIDENT
from hermes_proactive.rules.loops.history import HistoryInMemory
from hermes_proactive.rules.loops.tracking import find_loops
from hermes_proactive.rules.reading.reader import read
from tests.rules.reading.samples import DANA, LENA, MONDAY, OWNER, TOM, mail

PROMISE = "I'll send you the February invoice by Thursday."


def promise_after(body, *, sender=DANA, to=TOM, subject="Hello", **more):
    first = read(mail(PROMISE, DANA, [TOM], subject="Next steps"), OWNER)
    other = mail(body, sender, [to], subject=subject, at=MONDAY + timedelta(days=1), **more)
    envelope = replace(other.envelope, message_id="<other@mail.example>")
    history = HistoryInMemory([first, read(replace(other, envelope=envelope), OWNER)], OWNER)
    (loop,) = find_loops([first], OWNER, history)
    return loop


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("Here is the invoice.", {}),
        ("As promised.", {"attachments": ("Invoice_February.pdf",)}),
        ("Attached.", {"subject": "February invoice"}),
        ("Thanks for the invoice!", {"sender": TOM, "to": DANA}),
    ],
)
def test_its_words_a_file_name_a_subject_or_thanks_close_it(body, more):
    loop = promise_after(body, **more)
    assert (loop.open, loop.step, loop.about[-1]) == (False, "delivered", "<other@mail.example>")


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("Here is the March invoice.", {}),
        ("Here is the invoice.", {"to": LENA}),
        ("Map attached. I'll send the invoice tomorrow.", {"subject": "Invoice"}),
        ("Any news on the invoice?", {"sender": TOM, "to": DANA}),
    ],
)
def test_another_thing_another_person_or_a_delay_does_not(body, more):
    assert promise_after(body, **more).open


def test_mail_about_something_else_does_not_even_cast_doubt():
    loop = promise_after("We have moved. A map is attached.", attachments=("map.pdf",))
    assert loop.open
    assert loop.confidence >= CONFIDENT
