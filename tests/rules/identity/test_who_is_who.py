"""Who wrote to whom, whatever the spelling and whoever passed the mail on."""

from datetime import timedelta

import pytest

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.app.scan import scan
from hermes_proactive.model.people import Owner
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.addresses import is_colleague
from hermes_proactive.rules.identity.settle import identified
from tests.support.mail import ME, NOW, OWNER, mbox, raw_mail
from tests.support.week import DANA, mail, play, step, timeline

ASK = "Could you send me the floor plan by Friday?"
HERE = "Here is the floor plan: https://files.example/plan"
LATER = NOW + timedelta(hours=2)
GROUP = {"List-Id": "<works.larch.example>", "List-Post": "<mailto:works@larch.example>"}


@pytest.fixture
def open_in(tmp_path):
    def kinds(*inbox, sent=(), me=ME):
        (tmp_path / "Inbox.mbox").write_bytes(mbox(*inbox))
        (tmp_path / "Sent Items.mbox").write_bytes(mbox(*sent))
        settings = Settings(me=(me,), timezone="Europe/Berlin")
        return [item.kind for item, _ in scan([tmp_path], settings, LATER).items]

    return kinds


@pytest.mark.parametrize(
    ("me", "to", "headers"),
    [
        (ME, "dana+flat@example.com", {}),
        ("dana.weiss@gmail.com", "DanaWeiss+x@googlemail.com", {}),
        (ME, "d.w@old.example", {"Delivered-To": ME, "X-Original-To": "d.w@old.example"}),
        (ME, "dana@old.example", {"Delivered-To": ME}),
        (ME, "d.w@gmail.com", {"X-Forwarded-For": f"dw@gmail.com {ME}"}),
        (ME, "k3@alias.example", {"X-SimpleLogin-Envelope-To": "k3@alias.example"}),
        (ME, ME, {"X-SimpleLogin-Type": "Forward", "List-Unsubscribe": "<mailto:u@relay.example>"}),
    ],
)
def test_a_request_reaches_the_owner_under_any_of_their_addresses(open_in, me, to, headers):
    assert open_in(raw_mail("a", ASK, to=to, headers=headers), me=me) == ["reply_owed"]


@pytest.mark.parametrize(
    ("to", "headers"),
    [
        ("da.na@example.com", {}),
        ("tom@becker.example", {"Delivered-To": ME}),
        ("works@larch.example", {"Delivered-To": "works@larch.example", **GROUP}),
    ],
)
def test_a_blind_copy_or_a_list_is_not_the_owner(open_in, to, headers):
    assert open_in(raw_mail("a", ASK, to=to, headers=headers)) == []


def test_a_sender_in_the_sent_folder_is_the_owner_in_the_inbox_too(open_in):
    ask = raw_mail("a", ASK, to="hello@studio.example")
    other = raw_mail("b", "Lovely.", sender="hello@studio.example", to="tom@becker.example")
    assert open_in(ask, sent=[other]) == ["reply_owed"]


@pytest.mark.parametrize(
    ("to", "headers"), [(ME, {}), ("tom@becker.example", {"Sender": ME})], ids=["moved", "delegate"]
)
def test_somebody_elses_mail_in_the_sent_folder_gives_no_alias(open_in, to, headers):
    theirs = raw_mail("b", "Lovely.", sender="boss@example.com", to=to, headers=headers)
    assert open_in(raw_mail("a", ASK, to="boss@example.com"), sent=[theirs]) == []


def test_a_sender_cannot_label_their_mail_as_sent(open_in):
    headers = {"Delivered-To": ME, "X-Gmail-Labels": "Sent"}
    promise = raw_mail("a", "I'll send you the money by Friday.", to="x@y.example", headers=headers)
    assert open_in(promise) == []


def test_an_answer_to_another_spelling_closes_the_request(open_in):
    ask = raw_mail("a", ASK, sender="teo.m+work@googlemail.com")
    answer = raw_mail("b", HERE, sender=ME, to="teom@gmail.com", reply_to="a", sent_at=LATER)
    assert open_in(ask) == ["reply_owed"]
    assert open_in(ask, answer) == []


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        (
            "Thread-Index",
            "ASgpKissLS4vMDEyMzQ1Njc4OTo7PA==",
            "ASgpKissLS4vMDEyMzQ1Njc4OTo7PAAAAQID",
        ),
        ("X-GM-THRID", "1790000000000000001", "1790000000000000001"),
    ],
)
def test_a_threads_number_joins_mail_that_nothing_else_does(open_in, header, first, second):
    ask = raw_mail("a", "Is the room free on Friday?", headers={header: first})
    fields = {"sender": ME, "to": "priya@example.org", "subject": "Update", "sent_at": LATER}
    wednesday = raw_mail("b", "No, it is taken.", **fields, headers={header: second})
    assert open_in(ask) == ["reply_owed"]
    assert open_in(ask, wednesday) == []


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("👍\n\nPriya Nair reacted via Gmail\n<https://www.google.com/gmail/about/>", {}),
        ("[like]  Priya Nair reacted to your message:", {}),
        ("[like] Priya Nair a réagi à votre message :", {}),
        ("👍", {"Content-Disposition": "reaction"}),
    ],
)
def test_a_reaction_answers_nothing(open_in, text, headers):
    ask = raw_mail("a", ASK, sender=ME, to="priya@example.org")
    reaction = raw_mail("b", text, reply_to="a", sent_at=LATER, headers=headers)
    assert open_in(ask, reaction) == ["waiting"]


@pytest.mark.parametrize(
    ("sender", "headers", "email"),
    [
        (
            "Teo Marchetti <no-reply@fwd.example>",
            {"X-Original-From": "T <teo@larch.example>"},
            None,
        ),
        (
            '"Teo Marchetti via Works" <w@x.example>',
            {"Reply-To": "teo@larch.example", **GROUP},
            None,
        ),
        ('"Marchetti, Teo (Sales)" <teo@larch.example>', {}, None),
        ("Marchetti, Teo <teo@larch.example>", {}, None),
        (
            '"Teo Marchetti - teo at larch.example" <ra+kq8@relay.example>',
            {"X-SimpleLogin-Type": "Forward"},
            "ra+kq8@relay.example",
        ),
    ],
)
def test_the_writer_is_found_and_named(sender, headers, email):
    found = identified(parse_mail(raw_mail("a", sender=sender, headers=headers)), OWNER)
    assert found.envelope.sender.name == "Teo Marchetti"
    assert found.envelope.sender.email == (email or "teo@larch.example")


@pytest.mark.parametrize("name", ["Acme, Inc.", "Tom Becker, PhD", "Tom Becker, Northwind"])
def test_not_every_comma_follows_a_family_name(name):
    found = identified(parse_mail(raw_mail("a", sender=f'"{name}" <t@x.example>')), OWNER)
    assert found.envelope.sender.name == name


@pytest.mark.parametrize(
    "domain", ["gmail.com", "hotmail.co.uk", "orange.fr", "naver.com", "qq.com"]
)
def test_a_public_providers_other_customers_are_no_colleagues(domain):
    assert not is_colleague(f"tom@{domain}", Owner(frozenset({f"dana@{domain}"}), "UTC"))


def test_a_colleague_is_known_without_ever_having_been_written_to():
    ask = "Dana, could you send me the signed contract by 4pm today?"
    lines = play(mail("01 09:00", "m1", "Lena Roth <lena@example.com>", DANA, ask), end="01 20:00")
    assert timeline(lines) == ["01 13:00 nudge"]
    assert "signed contract" in lines[0]["text"]


def test_a_person_is_known_under_any_spelling_and_answered_under_the_one_they_used():
    ask = "Dana, could you send me the signed contract by 4pm today?"
    lines = play(
        mail("2027-02-20T09:00", "m0", DANA, "teo.m@gmail.com", "Lovely to see you."),
        mail("01 09:00", "m1", "Teo Marchetti <teom+flat@gmail.com>", DANA, ask),
        step("01 13:05", say="draft {m1} On its way."),
        end="01 20:00",
    )
    assert lines[0]["type"] == "nudge"
    assert "teom+flat@gmail.com" in lines[1]["text"]
