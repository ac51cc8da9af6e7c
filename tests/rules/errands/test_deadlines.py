"""Which errands are said, when, and what ends them."""

import pytest

from hermes_proactive.app.scan import scan
from hermes_proactive.chat.agent import act
from hermes_proactive.dashboard.view import page_values
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.settings import Settings
from tests.support.mail import ME, NOW, mbox, raw_mail
from tests.support.week import DANA, mail, play, played, step, timeline

WORKS = "Stadtwerke Nord <billing@stadtwerke.example>"
PASSED = {"Authentication-Results": "mx.example.com; dmarc=pass"}
FAILED = {"Authentication-Results": "mx.example.com; dmarc=fail"}
PAY = "Please pay EUR 212.40 by 5 March."
PAID = "We have received your payment of 212,40 €."
BOTH_DIGESTS = ["02 08:00 digest", "05 08:00 digest"]


def theirs(at, name, text, subject="Your bill", sender=WORKS, headers=PASSED):
    return mail(at, name, sender, DANA, text, subject, headers=headers)


NEWSLETTER = theirs(
    "2027-02-01T09:00",
    "old",
    "Our new offices.",
    "News",
    "news@mail.stadtwerke.example",
    PASSED | {"List-Unsubscribe": "<mailto:stop@stadtwerke.example>"},
)
BILL = theirs("01 09:00", "bill", PAY)


@pytest.mark.parametrize("language", language_codes())
def test_a_bill_is_said_in_our_words_without_their_link_or_number(language):
    sender = "Stadtwerke Nord 0800 555 0199 www.pay.example <billing@stadtwerke.example>"
    bill = theirs("01 09:00", "bill", PAY, "Call 0800 555 0199", sender)
    asked = step("02 09:00", say="why {bill}")
    digest, why = play(NEWSLETTER, bill, asked, end="02 10:00", language=language)
    for line in (digest, why):
        assert "Stadtwerke Nord" in line["text"]
        assert "EUR 212.40" in line["text"]
        assert not any(word in line["text"] for word in ("0800", "pay.example", "Please"))


@pytest.mark.parametrize(
    "steps",
    [
        [BILL, theirs("02 07:00", "again", f"Final notice. {PAY}")],
        [NEWSLETTER, theirs("01 09:00", "bill", f"Final notice. {PAY}", headers=FAILED)],
        [NEWSLETTER, theirs("01 09:00", "bill", f"Final notice. {PAY}", headers={})],
        [NEWSLETTER, theirs("01 09:00", "bill", PAY, sender=WORKS.replace("werke.", "verke."))],
    ],
    ids=["first-time sender", "forged", "unchecked", "look-alike"],
)
def test_a_demand_that_nothing_vouches_for_is_never_said(steps):
    assert play(*steps, end="02 09:00") == []


@pytest.mark.parametrize(
    ("later", "said"),
    [
        (theirs("03 09:00", "m", PAID, "Thanks", "no-reply@stadtwerke.example"), BOTH_DIGESTS[:1]),
        (theirs("03 09:00", "m", PAID, headers=FAILED), BOTH_DIGESTS),
        (theirs("03 09:00", "m", PAID.replace("212,40", "15,00")), BOTH_DIGESTS),
        (theirs("03 09:00", "m", PAY, "Reminder"), BOTH_DIGESTS),
        (theirs("01 12:00", "m", PAY.replace("5 March", "10 March")), BOTH_DIGESTS[1:]),
    ],
    ids=["receipt", "forged receipt", "another sum", "reminder", "new date"],
)
def test_what_later_mail_does_to_a_bill(later, said):
    lines = play(NEWSLETTER, BILL, later, end="05 08:30")
    assert timeline(lines) == said
    assert all(len(line["items"]) == 1 for line in lines)


def test_a_reminder_does_not_bring_back_what_the_owner_has_done():
    lines = play(
        NEWSLETTER, BILL, step("02 09:00", say="done {bill}"), theirs("03 09:00", "m", PAY)
    )
    assert timeline(lines) == ["02 08:00 digest", "02 09:00 answer"]


def test_last_months_bill_vouches_for_this_one_and_is_not_raised_itself():
    earlier = theirs("2027-02-01T09:00", "old", "Please pay EUR 212.40 by 5 February.")
    lines = play(earlier, BILL, end="02 10:00")
    assert [item["about"] for line in lines for item in line["items"]] == [["bill"]]


def test_a_letter_to_all_parents_is_a_deadline_until_the_owner_answers():
    teacher = "Anna Roth <a.roth@lindenweg.example>"
    text = "Dear parents,\n\nPlease return the consent form by Friday 5 March."
    lines = play(
        theirs("2027-02-01T09:00", "old", "Welcome back.", "Term", teacher),
        theirs("01 09:00", "trip", text, "Trip", teacher),
        mail("03 09:00", "answer", DANA, teacher, "Here is the form.", reply_to="trip"),
    )
    assert timeline(lines) == timeline(lines, "deadline") == BOTH_DIGESTS[:1]


def test_a_note_for_today_gets_a_last_call():
    lines = play(mail("01 10:00", "note", DANA, DANA, "Pay the fine by 4pm today"), end="02 10:00")
    assert timeline(lines) == ["01 13:00 nudge"]


def test_the_agent_and_the_dashboard_show_a_bill():
    with played(NEWSLETTER, BILL, end="01 10:00") as player:
        runtime = player.stage.runtime
        assert "EUR 212.40" in act(runtime, "list", None, "")
        assert "EUR 212.40" in str(page_values(runtime, reveal=True))
        assert "Stadtwerke" not in str(page_values(runtime, reveal=False))


def test_a_scan_lists_a_bill(tmp_path):
    earlier = raw_mail("a", "Welcome.", sender=WORKS, sent_at=NOW.replace(month=2))
    (tmp_path / "in.mbox").write_bytes(
        mbox(raw_mail("b", PAY, sender=WORKS, headers=PASSED), earlier)
    )
    scanned = scan([tmp_path], Settings(me=(ME,), timezone="UTC"), NOW)
    assert [text for _, text in scanned.items] == ["Due Friday: pay EUR 212.40 to Stadtwerke Nord"]
