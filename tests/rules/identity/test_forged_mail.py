"""Only the Sent folder, and the checks of the owner's own provider, are believed."""

import pytest

from hermes_proactive.adapters.sources.mail.mime import as_filed, parse_mail
from hermes_proactive.model.mail import Filed, Trust
from hermes_proactive.rules.identity.settle import identified
from tests.support.mail import ME, OWNER, raw_mail
from tests.support.week import DANA, PRIYA, mail, play, step, timeline

CHECK = "Authentication-Results: "
PASS = "dmarc=pass header.from=example.org"
FAIL = "spf=fail; dkim=none; dmarc=fail header.from=example.org"
AT_HOME = "Received: from out.example.org by mx.example.com with ESMTPS; 1 Mar 2027 12:00 +0000"
AT_GMAIL = [
    "Received: by 2002:a05:6a10::1 with SMTP id x; 1 Mar 2027 12:00 +0000",
    "Received: from out.example.org by mx.google.com with ESMTPS id y; 1 Mar 2027 12:00 +0000",
]
AT_OUTLOOK = (
    "Received: from a.prod.outlook.com by b.outlook.office365.com with Microsoft SMTP Server"
)
FAILED = {"Authentication-Results": f"mx.example.com; {FAIL}"}
EVE = "Eve Marsh <eve@spam.example>"
ASK = "Dana, could you send me the signed contract by 4pm today?"


def settled(lines, filed=Filed.ELSEWHERE, **fields):
    raw = "".join(f"{line}\n" for line in lines).encode() + raw_mail("a", **fields)
    return identified(as_filed(parse_mail(raw), filed), OWNER).envelope


@pytest.mark.parametrize(
    ("lines", "trust"),
    [
        ([], Trust.UNCHECKED),
        ([f"{CHECK}mx.example.com; {PASS}"], Trust.VERIFIED),
        (
            [*AT_GMAIL, f"{CHECK}mx.google.com; dkim=pass header.i=@mail.example.org"],
            Trust.VERIFIED,
        ),
        ([f"{CHECK}mx.example.com; spf=fail; dkim=pass header.d=example.org"], Trust.VERIFIED),
        ([f"{CHECK}mx.example.com; dkim=pass header.d=spam.example"], Trust.UNCHECKED),
        ([f"{CHECK}mx.example.com; spf=softfail; dkim=pass header.d=spam.example"], Trust.FORGED),
        ([f"{CHECK}mx.example.com; spf=fail (x; dkim=pass y) smtp.mailfrom=a"], Trust.FORGED),
        ([AT_OUTLOOK, f"{CHECK}spf=none; dmarc=none action=none;compauth=fail"], Trust.FORGED),
        # What the sender wrote lies below the provider's check, or bears another server's name.
        ([f"{CHECK}mx.example.com; {FAIL}", f"{CHECK}mx.example.com; {PASS}"], Trust.FORGED),
        ([f"{CHECK}mx.spam.example; {PASS}"], Trust.UNCHECKED),
        ([f"{CHECK}mx.spam.example; {FAIL}"], Trust.UNCHECKED),
        ([AT_HOME, f"{CHECK}mx.google.com; {PASS}"], Trust.UNCHECKED),
        ([AT_HOME, AT_GMAIL[1], f"{CHECK}mx.example.com; {PASS}"], Trust.UNCHECKED),
    ],
)
def test_only_the_providers_own_check_counts(lines, trust):
    assert settled(lines).trust == trust


@pytest.mark.parametrize(
    "line",
    [
        f"{CHECK}mx.example.com; spf=pass smtp.mailfrom=eve@spam.example; dmarc=none",
        "Return-Path: <eve@spam.example>",
    ],
)
def test_the_owners_from_on_mail_that_another_domain_posted_is_forged_unless_in_sent(line):
    assert settled([line], sender=ME).trust == Trust.FORGED
    assert settled([line], Filed.SENT, sender=ME).trust == Trust.SENT


@pytest.mark.parametrize("sender", ["eve@spam.example", "eve@gmail.com"])
def test_nobody_becomes_somebody_else_by_claiming_to_forward_for_them(sender):
    lines = [f"{CHECK}mx.example.com; dmarc=pass", "X-Original-From: priya@gmail.com"]
    assert settled(lines, sender=sender).is_forged


def test_a_forged_promise_is_none_and_makes_nobody_known():
    lines = play(
        mail("01 10:00", "f1", DANA, EVE, "I'll send you the money by 4pm today.", headers=FAILED),
        mail("02 09:00", "f2", EVE, DANA, ASK, "Second"),
        end="03 12:00",
    )
    assert timeline(lines, "promise") == []
    assert all(line["type"] == "digest" and "signed" not in line["text"] for line in lines)


@pytest.mark.parametrize("sender", [PRIYA, "Lena Roth <lena@example.com>"])
def test_a_forged_request_from_somebody_known_is_a_strangers(sender):
    lines = play(
        mail("01 09:00", "f1", sender, DANA, ASK, "Wire", headers=FAILED),
        step("01 15:00", say="why {f1}"),
        step("01 15:01", say="/nudge"),
        end="02 12:00",
    )
    assert timeline(lines, "reply_owed")
    assert "may be forged" in lines[-1]["text"]
    assert "nudge" not in [line["type"] for line in lines]
    assert not any("Wire" in line["text"] or "signed" in line["text"] for line in lines)


@pytest.mark.parametrize(
    ("sender", "to", "text"),
    [(PRIYA, DANA, "Never mind, I no longer need it."), (DANA, PRIYA, "The contract is attached.")],
)
def test_forged_mail_closes_nothing(sender, to, text):
    ask = mail("01 09:00", "m1", PRIYA, DANA, ASK)
    real = mail("01 10:00", "m2", sender, to, text, reply_to="m1")
    forged = mail("01 10:00", "m2", sender, to, text, reply_to="m1", headers=FAILED)
    assert timeline(play(ask, real, end="01 20:00")) == []
    assert timeline(play(ask, forged, end="01 20:00")) == ["01 13:00 nudge"]
