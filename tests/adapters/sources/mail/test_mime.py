import base64
from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Address
from tests.support.mail import NOW

HEAD = b"From: priya@example.org\nDate: Mon, 1 Mar 2027 12:00:00 +0000\n"
PLAIN, HTML = b"Content-Type: text/plain\n\n", b"Content-Type: text/html\n\n"


def multipart(kind, *parts):
    line = b"--%s" % kind
    body = b"".join(b"%s\n%s\n" % (line, part) for part in parts)
    return b"Content-Type: multipart/%s; boundary=%s\n\n%s%s--\n" % (kind, kind, body, line)


REPORT = HEAD + multipart(
    b"report",
    PLAIN + b"Not delivered.",
    b"Content-Type: message/delivery-status\n\nAction: failed",
    b"Content-Type: message/rfc822\n\nMessage-ID: <lost@x>\n\nCould you call?",
)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("gb2312", "gbk", "朱镕基"),
        ("iso-8859-1", "cp1252", "d’accord €"),
        ("us-ascii", "utf-8", "café"),
        ("nonsense", "cp1252", "café"),
        ("iso-2022-kr", "iso2022_kr", "안녕"),
    ],
)
def test_charsets_are_read_as_mailers_mean_them(label, codec, text):
    data, name = base64.b64encode(text.encode(codec)), label.encode()
    fields = b"Subject: =?%s?B?%s?=\nContent-Type: text/plain; charset=%s\n" % (name, data, name)
    mail = parse_mail(HEAD + fields + b"Content-Transfer-Encoding: base64\n\n" + data.rstrip(b"="))
    assert (mail.envelope.subject, mail.text) == (text, text)


@pytest.mark.parametrize(
    "subject", [b"Re: =?utf-8?q?caf=C3?=\n =?UTF-8?Q?=A9_noir?=", "Re: café\n\tnoir".encode()]
)
def test_subjects(subject):
    assert parse_mail(HEAD + b"Subject : " + subject + b"\n\n").envelope.subject == "Re: café noir"


def test_addresses_and_parents():
    fields = (
        b'To: =?utf-8?q?Roy=2C_Zo=C3=A9?= <Zoe@X.org>; "Li, Wei" <wei@x.org>\n'
        b"Cc: undisclosed-recipients:;\n"
    )
    envelope = parse_mail(
        HEAD + fields + b"References: <a@x>\n <b@x>\nIn-Reply-To: <b@x> (Zoe)\n\n"
    ).envelope
    assert envelope.to == (Address("zoe@x.org", "Roy, Zoé"), Address("wei@x.org", "Li, Wei"))
    assert (envelope.cc, envelope.parents) == ((), ("<a@x>", "<b@x>"))


def test_a_missing_message_id_is_made_from_the_content():
    raws = (HEAD + b"\nOne\n", (HEAD + b"\nOne\n\n").replace(b"\n", b"\r\n"), HEAD + b"\nTwo\n")
    one, again, two = (parse_mail(raw).envelope.message_id for raw in raws)
    assert one == again != two


@pytest.mark.parametrize(
    "date", [b"", b"soon", b"1 Jan 1970 00:00 +0000", b"1 Jan 2099 00:00 +0000"]
)
def test_the_providers_time_replaces_an_absurd_date(date):
    assert parse_mail(b"From: a@x\nDate: %s\n\n" % date, received=NOW).envelope.sent_at == NOW


def test_a_files_time_never_overrules_the_date():
    assert parse_mail(HEAD, saved=NOW - timedelta(400)).envelope.sent_at == NOW


def test_flowed_text_is_joined_within_its_quote_depth():
    raw = (
        HEAD
        + b"Content-Type: text/plain; format=flowed\n\n"
        + b"Send it by \nFriday.\n> old \n> text \nnew\n-- \nP"
    )
    assert parse_mail(raw).text == "Send it by Friday.\n> old text \nnew\n-- \nP"


def test_a_delivery_report_gives_its_own_words_and_the_returned_id():
    mail = parse_mail(REPORT)
    assert (mail.text, mail.enclosed_ids) == ("Not delivered.\nAction: failed", ("<lost@x>",))


def test_a_huge_attachment_before_the_text_is_stepped_over():
    file = (
        b"Content-Disposition: attachment; filename*=utf-8''r%C3%A9sum%C3%A9.txt\n\n"
        + b"QUFB\n" * 4_000_000
    )
    mail = parse_mail(
        HEAD + multipart(b"mixed", file, multipart(b"alternative", PLAIN + b"Hi", HTML + b"<p>Hi"))
    )
    assert (mail.text, mail.html, mail.attachments) == ("Hi", "<p>Hi", ("résumé.txt",))


def test_a_list_footer_does_not_pass_for_the_text_of_an_html_mail():
    mail = parse_mail(HEAD + multipart(b"mixed", HTML + b"<p>Call me", PLAIN + b"List footer"))
    assert (mail.text, mail.html) == ("", "<p>Call me")


def nested(depth):
    return multipart(b"n%d" % depth, nested(depth - 1)) if depth else PLAIN + b"Hi"


@pytest.mark.parametrize(
    "build",
    [
        lambda over: nested(limits.MIME_DEPTH + over),
        lambda over: multipart(b"mixed", *[PLAIN + b"Hi"] * (limits.MIME_PARTS - 1 + over)),
        lambda over: (
            b"To: %s\n\nHi" % b",".join(b"p%d@x" % n for n in range(limits.RECIPIENTS + over))
        ),
        lambda over: b"X-Pad: %s\n\nHi" % (b"x" * (limits.HEADER_BYTES - 100 + 100 * over)),
        lambda over: (
            b"Content-Type: text/plain%s\n\nHi" % (b"; a=b" * (limits.MIME_PARAMETERS + over))
        ),
    ],
    ids=["depth", "parts", "recipients", "headers", "parameters"],
)
def test_a_limit_is_reached_but_not_passed(build):
    assert parse_mail(HEAD + build(0)).text.startswith("Hi")
    with pytest.raises(Problem, match="limit"):
        parse_mail(HEAD + build(1))


def test_an_endless_body_is_cut():
    assert len(parse_mail(HEAD + b"\n" + b"x" * (limits.TEXT_BYTES + 9)).text) == limits.TEXT_BYTES


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.integers(0, len(REPORT)),
    st.binary(max_size=20)
    | st.sampled_from([b"\0", b"=?utf-7?q?+2AA-?=", b"; name*0*=x; name*=y", b"(" * 2000]),
)
def test_damage_gives_storable_text_or_a_problem(at, noise):
    with suppress(Problem):
        mail = parse_mail(REPORT[:at] + noise + REPORT[at:])
        texts = (
            mail.text,
            mail.envelope.subject,
            mail.envelope.sender.name,
            *mail.headers.values(),
        )
        assert b"\0" not in "".join(texts).encode()


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (HEAD.replace(b"\n", b"\r"), "CR alone"),
        (HEAD.decode().encode("utf-16"), "UTF-16"),
    ],
)
def test_a_badly_saved_file_is_refused_with_its_cause(raw, cause):
    with pytest.raises(Problem, match=cause):
        parse_mail(raw)


def test_terminal_codes_are_removed():
    assert parse_mail(HEAD + b"\n\033[32mCall\033[0m me").text == "Call me"
