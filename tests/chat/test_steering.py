"""Deadlines, priorities, reminders and the day, as the owner steers them on a virtual clock."""

import pytest

from hermes_proactive.app.care.forget import forget
from hermes_proactive.app.learning.review import decide
from hermes_proactive.app.learning.study import Study
from hermes_proactive.chat import agent
from hermes_proactive.chat.replies import respond
from hermes_proactive.model.learning import Priority
from hermes_proactive.model.people import Address
from hermes_proactive.model.replies import Incoming
from hermes_proactive.model.verbs import Verb
from tests.support.week import DANA, PRIYA, PROMISE, TOM, event, mail, play, played, step, timeline

CONTRACT = mail("01 10:00", "a", PRIYA, DANA, "Could you send me the contract by Tuesday?")
PHOTOS = mail("01 10:05", "b", TOM, DANA, "Could you send me the photos by Tuesday?", "Photos")
CALL = mail("01 09:30", "c", PRIYA, DANA, "Dana, the site is down. Can you call me?", "Site")
STRANGER = "Eve Doe <eve@elsewhere.example>"


def say(runtime, text):
    answer = respond(runtime, Incoming(text, "telegram", "owner", "owner"))
    return answer and "\n".join(answer.parts)


def unasked(lines):
    return [entry for entry in timeline(lines) if not entry.endswith("answer")]


def states(runtime):
    return [item.state for item in runtime.store.items.numbered()]


@pytest.fixture
def after_digest():
    """Five minutes after a digest of two requests that are due today."""
    with played(CONTRACT, PHOTOS, start="02 07:58", end="02 08:05") as player:
        yield player.stage.runtime


@pytest.mark.parametrize(
    ("sender", "to", "body", "day"),
    [
        (PRIYA, DANA, "Any news on the contract?", 5),
        (DANA, PRIYA, "Sure, will do.", 5),
        (PRIYA, DANA, "Sorry, could you send the contract by Wednesday instead?", 3),
    ],
    ids=["chaser", "yes", "new deadline"],
)
def test_only_mail_with_a_deadline_changes_the_owners(sender, to, body, day):
    later = mail("02 08:20", "a2", sender, to, body, "Re: Contract", reply_to="a")
    steps = CONTRACT, step("02 08:10", say="due {a} friday"), later
    with played(*steps, start="02 08:05", end="02 08:30") as player:
        (item,) = player.stage.runtime.store.items.open()
        assert item.due.day.day == day


def test_without_its_deadline_it_has_no_last_call():
    lines = play(CONTRACT, step("02 08:10", say="due {a} none"), start="02 08:05", end="03 08:05")
    assert unasked(lines) == ["02 08:05 digest", "03 08:00 digest"]


def test_a_deadline_from_the_owner_ends_a_snooze_and_lets_a_stranger_interrupt():
    ask = mail("01 10:00", "s", STRANGER, DANA, "Could you send me the plan?")
    steps = step("02 08:10", say="snooze {s} friday"), step("02 08:11", say="due {s} 12:00")
    assert unasked(play(ask, *steps, start="02 08:05", end="02 09:05"))[-1] == "02 09:00 nudge"


@pytest.mark.parametrize("text", ["due 1", "due 1 banana", "due 1 yesterday", "due 1 today 7:00"])
def test_a_deadline_must_lie_ahead(after_digest, text):
    assert say(after_digest, text).startswith("When?")


def test_due_moves_a_reminder_that_was_said():
    steps = step("01 09:00", say="/nudge add tea 9:10"), step("01 09:15", say="due 1 9:20")
    assert unasked(play(*steps, start="01 08:59", end="01 09:30")) == [
        "01 09:10 nudge",
        "01 09:20 nudge",
    ]


def test_a_priority_reply_makes_the_request_a_nudge_once():
    lines = play(CALL, step("01 09:40", say="priority {c}"), start="01 09:35", end="01 15:00")
    assert unasked(lines) == ["01 11:30 nudge"]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (
            [mail("01 09:30", "s", STRANGER, DANA, "Could you maybe have a look?")],
            ["01 11:30 nudge"],
        ),
        ([CALL, mail("01 09:50", "r", DANA, PRIYA, "Thanks, will look.", reply_to="c")], []),
    ],
    ids=["never written to", "answered"],
)
def test_the_priority_setting(steps, said):
    priority = ["Eve@elsewhere.example", PRIYA]
    assert unasked(play(*steps, start="01 11:20", end="01 11:35", priority=priority)) == said


def test_the_new_verbs_are_undone(after_digest):
    def world():
        store = after_digest.store
        return store.items.open(), store.people.all(), after_digest.settings

    before = world()
    texts = ["due 1 friday", "due 1 none", "mute 2", "priority 2", "priority 2 none", "done all"]
    for text in texts[:4]:
        say(after_digest, text)
    assert after_digest.settings.priority == ("tom@becker.example",)
    assert not after_digest.store.people.get("tom@becker.example").muted
    for text in texts[4:]:
        say(after_digest, text)
    assert after_digest.settings.priority == () and states(after_digest) == ["settled", "dropped"]
    assert all(say(after_digest, "/nudge undo").startswith("Took back") for _ in texts)
    assert world() == before


@pytest.mark.parametrize("text", ["/nudge stop", "done 1", "/nudge timezone seoul", "priority 1"])
def test_the_agent_takes_back_only_its_own(after_digest, text):
    say(after_digest, text)
    agent.act(after_digest, "due", 2, "friday")
    assert agent.act(after_digest, "undo", None, "").startswith("Took back")
    assert "owner's own" in agent.act(after_digest, "undo", None, "")
    assert say(after_digest, "/nudge undo").startswith("Took back")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["done all"], ["settled", "settled"]),
        (["all done!"], ["settled", "settled"]),
        (["done 1-2"], ["settled", "settled"]),
        (["done 1", "snooze all 2h"], ["settled", "snoozed"]),
        (["drop 1, snooze all"], ["dropped", "snoozed"]),
        (["not mine", "2"], ["open", "dropped"]),
        (["tomorrow", "all"], ["snoozed", "snoozed"]),
        (["dnoe 2"], ["open", "settled"]),
        (["snoze 1 eod"], ["snoozed", "open"]),
        (["tout fait"], ["settled", "settled"]),
        (["전부 완료"], ["settled", "settled"]),
        (["明天下午3点", "1"], ["snoozed", "open"]),
    ],
)
def test_replies_as_people_type_them(after_digest, texts, expected):
    assert all(say(after_digest, text) for text in texts)
    assert states(after_digest) == expected


def test_ordinary_talk_after_our_message_reaches_the_agent(after_digest):
    for text in ("morning!", "tomorrow?", "dnoe 9", "zone 2", "all", "due 1 invoice this week"):
        assert say(after_digest, text) is None, text


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("snooze 1 eod", "today at 17:00"),
        ("snooze 1 weekend", "Saturday at 08:00"),
        ("/nudge stop", "Paused"),
        ("/nudge tody", "Did you mean /nudge today?"),
        ("/nudge xyzzy", "“xyzzy”.\n/nudge shows"),
        ("/nudge timezone GMT+2", "UTC+2, where it is 09:05"),
        ("/nudge timezone utc-5", "UTC-5, where it is 02:05"),
        ("/nudge timezone EST", "America/New_York"),
        ("/nudge timezone GMT+5:30", "don't know that zone"),
    ],
)
def test_the_answer(after_digest, text, answer):
    assert answer in say(after_digest, text)


def test_missed_turns_make_one_line_and_a_clock_change_keeps_the_hour():
    steps = [
        step("24 09:00", say="/nudge add pills daily at 9:30"),
        step("24 09:10", machine="asleep"),
        step("27 12:00", machine="awake"),
    ]
    lines = play(*steps, start="24 08:59", end="28 09:35")
    assert unasked(lines) == ["27 12:00 digest", "28 09:30 nudge"]
    assert lines[1]["text"].count("pills") == 1


def test_done_twice_ends_one_turn_and_done_just_before_ends_the_coming_one():
    steps = [
        step("01 09:00", say="/nudge add pills daily at 9:30"),
        step("01 09:35", say="done"),
        step("01 09:36", say="done 1"),
        step("03 09:00", say="done 1"),
    ]
    assert unasked(play(*steps, start="01 08:59", end="03 09:35")) == [
        "01 09:30 nudge",
        "02 09:30 nudge",
    ]


def test_a_reminder_with_no_time_is_in_the_next_digest():
    lines = play(step("01 20:00", say="/nudge add buy milk"), start="01 19:59", end="02 08:05")
    assert unasked(lines) == ["02 08:00 digest"] and "Reminder: buy milk" in lines[-1]["text"]


def test_only_the_owners_own_reminder_comes_back_as_typed(after_digest):
    text = "pay https://pay.example/a_b ~/x.pdf *now* \U0001f468\u200d\U0001f467"
    assert text in say(after_digest, f"/nudge add {text} 5pm")
    assert "https" not in agent.act(after_digest, "add", None, f"{text} 5pm")
    hostile = say(after_digest, "/nudge add MEDIA:/tmp/a [[b]] [c](http://d) <a href> 5pm")
    assert not any(sign in hostile for sign in ("MEDIA:", "[[", "](http", "<a "))


DAY = [
    PROMISE,
    event("01 09:00", "e2", "Review", "04 09:30", "04 11:00", organizer=TOM),
    event("01 09:00", "e1", "Dentist", "04 09:00", "04 10:00"),
    event("01 09:00", "e3", "Declined", "04 12:00", "04 13:00", response="declined"),
    event(
        "01 09:00", "e4", "Win", "04 15:00", "04 16:00", organizer=STRANGER, response="needsAction"
    ),
]


@pytest.mark.parametrize("language", ["en", "fr", "ko", "zh"])
def test_the_day_has_its_events_in_order_and_what_is_due(language):
    with played(*DAY, start="03 19:00", end="03 19:01", language=language) as player:
        runtime = player.stage.runtime
        say(runtime, "/nudge add pills every monday to thursday at 20:00")
        _, dentist, review, invitation, _, promise, pills = say(runtime, "/nudge tomorrow").split(
            "\n"
        )
        assert dentist.startswith("09:00–10:00 Dentist") and not dentist.endswith("Dentist")
        assert "Review" in review and "15:00" in invitation and "Win" not in invitation
        assert "revised quote" in promise and "pills" in pills
        assert "revised quote" not in agent.act(runtime, "today", None, "")
        for text in ("due 1 friday", "due 1 none", "priority 1", "/nudge undo", "/nudge tody"):
            assert say(runtime, text)


@pytest.mark.parametrize("agenda", [True, False])
def test_the_digest_opens_with_the_day_when_asked(agenda):
    lines = play(*DAY, start="04 07:59", end="04 08:01", digest={"agenda": agenda})
    (digest,) = [line["text"] for line in lines if line["type"] == "digest"]
    assert digest.split("\n")[1].startswith("09:00–10:00 Dentist") == agenda


def test_forgetting_a_person_takes_them_out_of_the_setting(after_digest):
    after_digest.store.execute("PRAGMA locking_mode = NORMAL")  # `forget` opens the file again
    say(after_digest, "priority 1 2")
    forget(after_digest, "tom@becker.example")
    assert after_digest.settings.priority == ("priya@northwind.example",)


def test_a_kept_priority_counts_like_the_setting_until_it_is_ended(after_digest):
    tom = Address("tom@becker.example", "Tom Becker")
    claim = Priority(key="matters:tom", person=tom, seen_at=after_digest.clock())
    with after_digest.store.transaction():
        decide(Study.of(after_digest), claim, Verb.KEEP)
    assert after_digest.store.people.get(tom.email).is_priority
    say(after_digest, "priority 2 none")
    assert not after_digest.store.people.get(tom.email).is_priority
