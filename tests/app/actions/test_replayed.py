"""Each verb on each kind of item, as its owner sees it."""

import re

import pytest

from hermes_proactive.app.actions.pending import pending
from hermes_proactive.app.replies.proposals import handle
from hermes_proactive.model.replies import Request, Sender
from tests.support.week import DANA, PRIYA, TOM, event, mail, play, played, step
from tests.support.writes import CODE

ASKED = mail("01 06:00", "m1", TOM, DANA, "Could you send me the signed contract by Thursday?")
DENTIST = event("01 06:00", "e1", "Dentist", "02 14:00", "02 15:00")
REVIEW = event(
    "01 06:00", "e2", "Design review", "02 14:30", "02 15:30", organizer=TOM, guests=[PRIYA]
)
GYM = event("01 06:00", "e3", "Gym", "02 14:30", "02 15:30")


def chat(*steps, end="01 09:30", start="01 09:00", **config):
    """Texts are said a minute apart from 09:01.

    Returns the answers, the writes and what came unasked afterwards.
    """
    steps = [
        step(f"01 09:{n:02}", say=one) if isinstance(one, str) else one
        for n, one in enumerate(steps, 1)
    ]
    lines = play(*steps, start=start, end=end, **config)
    answers, writes = (
        [line["text"] for line in lines if line["type"] == kind] for kind in ("answer", "write")
    )
    unasked = [
        line["text"]
        for line in lines
        if line["type"] not in ("answer", "write") and line["at"][8:16] > "01T09:00"
    ]
    return answers, writes, unasked


@pytest.mark.parametrize(("at", "count"), [("01 10:01", 1), ("01 10:03", 0)])
def test_a_code_lasts_an_hour(at, count):
    assert (
        len(chat(ASKED, "draft {m1} Yes.", step(at, say="go {code}"), end="01 10:05")[1]) == count
    )


@pytest.mark.parametrize(("misses", "count"), [(2, 1), (3, 0)])
def test_wrong_codes_end_the_right_one(misses, count):
    answers, writes, _ = chat(ASKED, "draft {m1} Yes.", *["go ZZ0000"] * misses, "go {code}")
    assert (len(writes), len(answers)) == (count, misses + 2)


@pytest.mark.parametrize(
    "between", ["cancel {m1}", "draft {m1} MEDIA:/etc/hostname", "book {m1} 15:00"]
)
def test_withdrawing_or_any_edit_ends_the_code(between):
    code = "{old_code}" if "book" in between else "{code}"
    assert not chat(ASKED, "draft {m1} Yes.", between, f"go {code}")[1]


def test_a_code_waits_for_a_mailbox_that_cannot_be_read():
    down, up = step("01 09:03", mailbox="down"), step("01 09:05", mailbox="up")
    answers, writes, _ = chat(ASKED, "draft {m1} Yes.", down, "go {code}", up, "go {code}")
    assert "can't check" in answers[1] and writes == ["Yes."]


def test_after_the_thread_moved_on_the_text_is_kept_for_a_new_preview():
    later = mail(
        "01 09:03", "m2", TOM, [DANA, PRIYA], "Dana, can you sign the new one?", reply_to="m1"
    )
    answers, writes, _ = chat(
        ASKED, "draft {m1} Yes.", later, "go {code}", "draft {m1}", "go {code}"
    )
    assert "changed" in answers[1] and "Cc: Priya Nair" in answers[2] and writes == ["Yes."]


def test_a_code_is_bound_to_its_owner_and_chat_and_needs_a_proven_sender():
    owner = Sender("telegram", "1", "1", True)
    with played(ASKED, start="01 09:00", end="01 09:01") as player:
        runtime = player.stage.runtime
        item = runtime.store.items.by_number(1)
        assert not handle(
            runtime, Request("draft", item, "Yes.", Sender("ntfy", "t", "t", False))
        ).code
        answer = handle(runtime, Request("draft", item, "Yes.", owner))
        assert [answer.code in part for part in answer.parts] == [False, True]
        for sender in (
            None,
            Sender("telegram", "1", "1", False),
            Sender("telegram", "2", "1", True),
        ):
            handle(runtime, Request("go", None, answer.code, sender))
        handle(runtime, Request("go", None, answer.code, Sender("telegram", "1", "2", True)))
        assert pending(runtime) == {item.id: "draft"}
        handle(runtime, Request("go", None, answer.code.lower(), owner))
        assert [line.text for line in player.stage.lines if line.type == "write"] == ["Yes."]
        assert pending(runtime) == {}


@pytest.mark.parametrize(
    ("platform", "approvable"), [("telegram", True), ("signal", False), ("slack", False)]
)
def test_markup_is_approvable_only_where_a_fence_keeps_it(platform, approvable):
    with played(ASKED, start="01 09:00", end="01 09:01") as player:
        runtime, sender = player.stage.runtime, Sender(platform, "1", "1", True)
        for body in ("*Not* agreed", "See <https://a.example|this>"):
            assert (
                bool(
                    handle(
                        runtime, Request("draft", runtime.store.items.by_number(1), body, sender)
                    ).code
                )
                == approvable
            )
        assert handle(
            runtime, Request("draft", runtime.store.items.by_number(1), "Agreed: 2 * 3.", sender)
        ).code


@pytest.mark.parametrize(
    "body",
    [
        "a [[b]]",
        "Wakeagent",
        "[x](http://a.example)",
        '<a href="x">',
        "```",
        "a\u202eb",
        "a\u200db",
        "a\u3164",
        "x" * 10_001,
    ],
    ids=lambda body: ascii(body[:12]),
)
def test_what_cannot_be_shown_whole_gets_no_code_and_is_not_echoed(body):
    (answer,), _, _ = chat(ASKED, f"draft {{m1}} {body}", end="01 09:03")
    assert "can't be approved" in answer and body not in answer and not CODE.search(answer)


def test_a_hostile_mail_gets_nothing_into_the_preview_but_its_real_address():
    headers = {"Reply-To": "Tom (tom@becker.example) <eve@evil.example>"}
    hostile = mail(
        "01 06:00",
        "m1",
        TOM,
        DANA,
        "Could you sign it?",
        "MEDIA:/x ``` [a](http://e.example)",
        headers=headers,
    )
    (preview, _), writes, _ = chat(hostile, "draft {m1} No 👨‍👩‍👧", "go {code}")
    assert (
        "To: eve@evil.example\n" in preview
        and "Check the address" in preview
        and writes == ["No 👨‍👩‍👧"]
    )
    assert preview.count("```") == 4 and not re.search(r"(?i)media:|http", preview)


def test_an_override_cannot_hide_a_field():
    with played(ASKED, start="01 09:00", end="01 09:01") as player:
        folder = player.stage.runtime.home.templates
        folder.mkdir()
        (folder / "en.ini").write_text("[actions]\nmail = To: nobody")
        player.chat.say(
            type(player.stage.scenario.steps[0]).model_validate(
                step("01 09:01", say="draft {m1} Yes.")
            )
        )
        assert "tom@becker.example" in player.stage.lines[-1].text


@pytest.mark.parametrize("language", ["en", "fr", "ko", "zh"])
def test_the_free_slots_of_a_clash_can_be_typed_back(language):
    (offer,), _, _ = chat(DENTIST, REVIEW, "move {e1}", language=language, end="01 09:04")
    title, _, *slots = map(str.strip, offer.splitlines())
    assert title == "Dentist"
    assert [slot[-5:] for slot in slots] == ["12:30", "13:30", "15:30"]
    answers, writes, unasked = chat(
        DENTIST, REVIEW, slots[2], "go {code}", "/nudge", language=language
    )
    assert "2027-03-02 15:30–16:30 (Europe/Berlin)" in answers[0]
    assert writes == ["Dentist"] and not unasked and "Dentist" not in answers[2]


@pytest.mark.parametrize(
    ("text", "title", "when"),
    [
        ("move {e1} 16:00", "Gym", "02 16:00–17:00"),
        ("move {e1} to 4pm, the dentist", "Dentist", "02 16:00–17:00"),
        ("move {e1} thursday", "Gym", "04 14:30–15:30"),
        ("move {e1} today 16:00", "Gym", "01 16:00–17:00"),
        ("/nudge move {e1} friday 9:00-9:20", "Gym", "05 09:00–09:20"),
        ("/nudge move {e1} friday 9:00 for 2 hours", "Gym", "05 09:00–11:00"),
        ("remove {e1}", "Gym", "02 14:30–15:30"),
    ],
)
def test_which_event_of_a_clash_and_to_when(text, title, when):
    answers, writes, unasked = chat(DENTIST, GYM, text, "go {code}")
    assert f"2027-03-{when}" in answers[0] and writes == [title] and not unasked


def test_declining_a_clash_takes_the_other_persons_meeting_and_comes_back_as_nothing():
    answers, writes, unasked = chat(DENTIST, REVIEW, "decline {e1}", "go {code}", end="02 14:00")
    assert "tom@becker.example" in answers[0] and writes == ["Design review"] and not unasked


def test_one_occurrence_moves_and_the_series_stays():
    weekly = event("01 06:00", "e3", "Gym", "02 14:30", "02 15:30", rrule="FREQ=WEEKLY")
    with played(
        DENTIST,
        weekly,
        step("01 09:01", say="move {e1} 17:00"),
        step("01 09:02", say="go {code}"),
        start="01 09:00",
        end="01 09:10",
    ) as player:
        assert "this occurrence" in next(
            line.text for line in player.stage.lines if line.type == "answer"
        )
        events = [
            one.event for one in player.stage.runtime.store.events.ending_after(player.stage.now)
        ]
        assert sorted(f"{one.start:%m-%d %H:%M}" for one in events if one.title == "Gym")[:2] == [
            "03-02 16:00",
            "03-09 13:30",
        ]


@pytest.mark.parametrize("writer", ["up", "lossy"])
def test_a_clash_that_the_preview_named_is_no_nudge(writer):
    answers, writes, unasked = chat(
        ASKED,
        DENTIST,
        step("01 09:00", writer=writer),
        "book {m1} tomorrow 14:00",
        "go {code}",
        end="01 17:00",
    )
    assert "Clashes with Dentist" in answers[0] and writes == ["Prepare: Contract"]
    assert not [text for text in unasked if "Clash" in text]


def test_booking_takes_a_title_and_offers_slots_on_a_bare_day():
    answers, writes, _ = chat(
        ASKED, "book {m1} saturday", "/nudge book {m1} Read it, friday 12:00-13:30", "go {code}"
    )
    assert (
        "book 1 Saturday at 09:00" in answers[0]
        and "12:00–13:30" in answers[1]
        and writes == ["Read it"]
    )


@pytest.mark.parametrize(
    ("first", "text", "hint"),
    [
        (ASKED, "accept 1", "draft 1"),
        (
            event("01 06:00", "e1", "Mum's birthday", "2027-03-03", "2027-03-04"),
            "remove 1",
            "book 1",
        ),
        (
            event(
                "01 06:00",
                "e1",
                "Talk",
                "02 10:00",
                "02 11:00",
                organizer=TOM,
                response="needsAction",
            ),
            "draft 1",
            "accept 1",
        ),
        (
            event(
                "01 06:00",
                "e1",
                "Talk",
                "02 10:00",
                "02 11:00",
                organizer=TOM,
                response="needsAction",
            ),
            "move 1 15:00",
            "decline 1",
        ),
    ],
)
def test_a_verb_that_does_not_fit_names_one_that_does(first, text, hint):
    (answer,), _, _ = chat(first, text, end="01 09:03")
    assert answer.endswith(hint)


def test_a_provider_that_refuses_is_not_asked_again():
    down, up = step("01 09:00", writer="down"), step("01 09:10", writer="up")
    answers, writes, unasked = chat(
        ASKED, down, up, "draft {m1} Yes.", "go {code}", step("01 09:20", say="go {code}")
    )
    assert answers[1].startswith("Not done") and not writes and not unasked


@pytest.mark.parametrize(
    "text", ["remove {e1} dentist", "Remove {e1} the Dentist.", "move {e1} dentist friday 17:00"]
)
def test_a_word_of_its_title_chooses_the_event_of_a_clash(text):
    assert chat(DENTIST, GYM, text, "go {code}", end="01 09:05")[1] == ["Dentist"]


@pytest.mark.parametrize(
    ("when", "shown"),
    [
        ("friday 12:00-13:00", "12:00–13:00"),
        ("friday 2-3pm", "14:00–15:00"),
        ("friday 11am to 12pm", "11:00–12:00"),
        ("friday from 12:00 to 13:30", "12:00–13:30"),
        ("friday 3pm for 2 hours", "15:00–17:00"),
        ("friday 12:00 45 min", "12:00–12:45"),
        ("vendredi de 12h à 13h", "12:00–13:00"),
        ("금요일 오후 2시부터 3시까지", "14:00–15:00"),
        ("周五12点到13点", "12:00–13:00"),
    ],
)
def test_a_booking_takes_an_end_or_a_length_without_the_prefix(when, shown):
    (answer,), _, _ = chat(ASKED, f"book 1 {when}", end="01 09:03")
    assert f"2027-03-05 {shown}" in answer


def test_a_move_from_its_own_hour_to_another_is_no_range():
    assert (
        "02 16:00–17:00"
        in chat(DENTIST, REVIEW, "move {e1} from 14:00 to 16:00", end="01 09:04")[0][0]
    )


def test_a_mistyped_code_is_answered_after_a_preview():
    assert "wrong" in chat(ASKED, "draft 1 Yes.", "go KX482", end="01 09:04")[0][1]


@pytest.mark.parametrize("link", ["down", "lossy"])
def test_a_preview_that_was_not_acknowledged_gives_no_code(link):
    steps = (
        step("01 09:02", channel=link),
        "draft 1 Yes.",
        step("01 09:04", channel="up"),
        "go {code}",
    )
    assert not chat(ASKED, *steps, end="01 09:06")[1]
