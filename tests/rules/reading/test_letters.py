import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from hermes_proactive.cli import cli
from hermes_proactive.model.letters import Letter
from hermes_proactive.rules.reading.reader import read
from hermes_proactive.rules.reading.text import plain
from tests.rules.reading.samples import DANA, HOSTILE, MONDAY, OWNER, TOM, fold, hostile_mail, mail

ASK = "Could you send me the contract by Friday?"
LIST = {
    "list-id": "<team.example>",
    "list-post": "<mailto:team@example.com>",
    "list-unsubscribe": "<mailto:x@y.z>",
}


@pytest.mark.parametrize(
    ("origin", "message"),
    [
        ("person", mail(ASK)),
        (
            "person",
            mail(
                f"{ASK}\n\nTo unsubscribe, write to the list.",
                headers=LIST | {"precedence": "bulk"},
            ),
        ),
        ("person", mail(ASK, headers={"auto-submitted": "no"})),
        ("person", mail("I'm out of the office today, but I'll send it on Monday.", number=1)),
        ("person", mail("Can you add an unsubscribe link to the footer?")),
        ("person", mail(ASK, subject="Delivery failed again, can you help?")),
        ("bulk", mail(ASK, headers={"list-unsubscribe": "<mailto:x@y.z>"})),
        ("bulk", mail(f"{ASK}\n\nClick here to unsubscribe.")),
        (
            "bulk",
            mail(
                f"Any news?\n\nOn 1 Mar 2027, {TOM} wrote:\n> Hi! Reply STOP to opt out.", number=1
            ),
        ),
        (
            "person",
            mail(f"{ASK}\n\nOn 1 Mar 2027, {DANA} wrote:\n> Reply STOP to opt out.", number=1),
        ),
        ("bulk", mail("꼭 신청해 주세요!", subject="(광고) 할인")),
        ("notification", mail(ASK, "Shop <no-reply@shop.example>")),
        ("notification", mail(ASK, "Tom <notifications@code.example>", headers=LIST)),
        ("notification", mail("Message automatique, merci de ne pas y répondre.")),
        (
            "notification",
            mail(
                "Still trying.",
                "mailer-daemon@mx.example",
                subject="Delivery Status Notification (Delay)",
            ),
        ),
        ("calendar", mail(ASK, content_types=("multipart/mixed", "text/calendar"))),
        ("calendar", mail("", subject="Accepted: Review")),
        ("auto_reply", mail("Back soon.", subject="Réponse automatique : Contrat")),
        ("auto_reply", mail("Back soon.", headers={"auto-submitted": "auto-replied"})),
        (
            "auto_reply",
            mail(
                "I am out of the office until 8 March. For urgent matters, please call Lena.",
                number=1,
            ),
        ),
        ("bounce", mail("No such user.", "MAILER-DAEMON <mailer-daemon@mx.example>")),
        (
            "bounce",
            mail(
                "",
                "admin@mx.example",
                content_types=("multipart/report", "message/delivery-status"),
            ),
        ),
    ],
)
def test_origin(origin, message):
    letter = read(message, OWNER)
    assert letter.origin == origin
    assert origin == "person" or letter.acts == ()


@pytest.mark.parametrize(
    "more",
    [
        {"enclosed_ids": ("<sent@mail.example>",)},
        {"text": "Failed.\n\nMessage-ID: <sent@mail.example>\n"},
    ],
)
def test_a_bounce_joins_the_thread_of_the_returned_mail(more):
    bounce = replace(mail("Failed.", "mailer-daemon@mx.example"), **more)
    assert read(bounce, OWNER).envelope.parents == ("<sent@mail.example>",)


@pytest.mark.parametrize(
    ("body", "wish"),
    [
        ("Happy birthday, Lena! Have a wonderful day.", "Happy birthday, Lena!"),
        ("Joyeux anniversaire !", "Joyeux anniversaire !"),
        ("생일 축하해요!", "생일 축하해요!"),
        ("生日快樂！", "生日快樂！"),
        ("Happy belated birthday!", ""),
        ("Happy birthday! Sorry it's late.", ""),
        ("Happy birthday for tomorrow!", ""),
        ("Please wish Sam a happy birthday from me.", ""),
        ("提前祝你生日快乐！", ""),
        ("Thanks!\n\n> Happy birthday!", ""),
    ],
)
def test_birthday_wish(body, wish):
    assert read(mail(body, DANA, [TOM]), OWNER).birthday_wish == wish


@pytest.mark.parametrize(
    ("body", "at"),
    [
        ("Great, see you Thursday at 3pm.", "03-04 15:00"),
        ("Confirming our call on 4 March at 14:00.", "03-04 14:00"),
        ("Parfait, à jeudi 14h !", "03-04 14:00"),
        ("목요일 오후 2시에 뵙겠습니다.", "03-04 14:00"),
        ("周四下午两点见！", "03-04 14:00"),
        ("See you Thursday.", None),
        ("See you Thursday at 3pm?", None),
        ("Maybe see you Thursday at 3pm.", None),
        ("I can't confirm Thursday at 3pm yet.", None),
        ("Please confirm Thursday at 3pm.", None),
        ("I confirm that you will have it by Thursday at 3pm.", None),
    ],
)
def test_meeting(body, at):
    meeting = read(mail(body), OWNER).meeting
    assert (meeting and (f"{meeting.at:%m-%d %H:%M}", meeting.quote)) == (at and (at, body))


def test_a_letter_keeps_only_its_evidence_and_survives_storage():
    private = "My diagnosis came on Tuesday and it was grim."
    body = f"{private}\n\nWhile {'we wait and ' * 30}see, {ASK.lower()}"
    letter, adapter = read(mail(body), OWNER), TypeAdapter(Letter)
    stored = adapter.dump_json(letter)
    assert b"diagnosis" not in stored
    assert [len(act.quote) <= 240 and "contract by friday" in act.quote for act in letter.acts] == [
        True
    ]
    assert fold([adapter.validate_json(stored)], OWNER) == fold([letter], OWNER)


@pytest.mark.parametrize("unit", HOSTILE.values(), ids=HOSTILE)
def test_hostile_mail_makes_a_small_letter(unit):
    assert len(TypeAdapter(Letter).dump_json(read(hostile_mail(unit, 300_000), OWNER))) < 8000


WORDS = [
    *HOSTILE.values(),
    ASK,
    "\ud800",
    "\0",
    "İ",
    "\r",
    "Best,\n",
    "Tom",
    "。",
    "(",
    "- ",
    "\u200b",
    "https://a.example ",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map("".join), st.booleans()
)
def test_any_text_is_read_and_can_be_stored(text, html):
    letters = [
        read(mail(text, number=0), OWNER),
        read(mail("" if html else text, DANA, [TOM], number=1, html=text), OWNER),
    ]
    assert TypeAdapter(list[Letter]).dump_json(letters)
    assert all(len(loop.quote) <= 240 for loop in fold(letters, OWNER))


@pytest.mark.parametrize("year", [1, 9999])
def test_a_mail_from_the_end_of_time_is_read(year):
    at = MONDAY.replace(year=year, month=12 if year > 1 else 1, day=31 if year > 1 else 1)
    assert fold(
        [read(mail("Please send it by Friday at 3pm PST or in 9 years.", at=at), OWNER)], OWNER
    )[0].open


def test_plain_text_keeps_every_position():
    text = "".join(map(chr, range(0x10000)))
    assert len(plain(text)) == len(text)


def analyze(data):
    return CliRunner().invoke(cli, ["analyze", "--json"], input=data)


def test_analyze_answers_each_line():
    rows = [
        {"text": text, "sent_at": MONDAY.isoformat()}
        for text in (f"{ASK}\n> old", "I'll pay tomorrow.", "")
    ]
    result = analyze("\ufeff" + "".join(json.dumps(row) + "\r\n\r\n" for row in rows))
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"own_text": ASK, "request": True, "promise": False, "due": "2027-03-05"},
        {"own_text": "I'll pay tomorrow.", "request": False, "promise": True, "due": "2027-03-02"},
        {"own_text": "", "request": False, "promise": False, "due": None},
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "is not JSON"),
        (b"[]", 'no "text"'),
        (b'{"text": "", "sent_at": "soon"}', "sent_at"),
        (b"\xff", "UTF-8"),
    ],
)
def test_analyze_names_a_bad_line(line, cause):
    result = analyze(b"\n" + line)
    assert result.exit_code == 1
    assert "Line 2" in result.stderr
    assert cause in result.stderr
