"""Whatever was due to be said is said: after any hold, and however full the message."""

from contextlib import suppress

import pytest

from hermes_proactive.jobs import run_job
from hermes_proactive.replay.play import staged
from hermes_proactive.rules.schedule import DAY
from tests.support.week import BEFORE, DANA, TOM, event, mail, play, scenario, step, timeline

LONG_SUBJECT = "A long subject, as people write them, about part"


def forty_requests(at, by):
    return [
        mail(at, f"m{n}", TOM, DANA, f"Please send me file {n} by {by}.", f"{LONG_SUBJECT} {n}")
        for n in range(40)
    ]


def numbers_in(line):
    """The numbers that a message's text shows, which must be those that count as said."""
    shown = [int(row.split()[0]) for row in line["text"].split("\n") if row[:1].isdigit()]
    assert sorted(shown) == sorted(item["number"] for item in line["items"])
    return shown


@pytest.mark.parametrize(
    ("asked", "by", "more_at"),
    [("02 09:00", "16:00 today", "02 13:05"), ("01 10:00", "Tuesday", "02 08:05")],
    ids=["nudge", "digest"],
)
def test_more_has_the_lines_that_were_cut_and_then_nothing(asked, by, more_at):
    more = step(more_at, say="/nudge more")
    message, rest, nothing = play(*forty_requests(asked, by), more, more, end=more_at)
    assert rest["items"]
    assert sorted(numbers_in(message) + numbers_in(rest)) == list(range(1, 41))
    assert not nothing["items"]


def test_lines_cut_from_a_nudge_come_in_the_next():
    lines = play(*forty_requests("02 09:00", "16:00 today"), start="02 08:00", end="02 16:00")
    assert timeline(lines)[:2] == ["02 13:00 nudge", "02 13:30 nudge"]
    assert sorted(number for line in lines for number in numbers_in(line)) == list(range(1, 41))


def test_reminders_that_do_not_fit_one_message_follow_at_once():
    added = [step("01 10:00", say=f"/nudge add {'x' * 150} {n}x today 11:00") for n in range(20)]
    lines = play(*added, start="01 10:00", end="01 11:03")
    said = [number for line in lines if line["type"] == "nudge" for number in numbers_in(line)]
    assert sorted(said) == list(range(1, 21))


REQUEST = mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract?")
SHORT_LIVES = {"timing": {"expiry_days": 3}}
# The machine sleeps through most of each hold, which keeps the replay short.
SLEEP = step("01 10:30", machine="asleep"), step("22 07:00", machine="awake")


@pytest.mark.parametrize(
    "hold",
    [
        [step("01 09:00", say="/nudge pause"), *SLEEP, step("22 10:00", say="/nudge resume")],
        [step("01 09:00", machine="asleep"), step("22 10:00", machine="awake")],
        [step("01 10:20", channel="down"), *SLEEP, step("22 10:00", channel="up")],
        [step("01 09:55", mailbox="down"), *SLEEP, step("22 10:00", mailbox="up")],
    ],
    ids=["pause", "downtime", "channel", "source"],
)
def test_a_request_outlasts_any_hold_and_can_then_be_answered(hold):
    done = step("22 11:00", say="done {m1}")
    lines = play(REQUEST, *hold, done, start="01 08:50", end="22 11:00", **SHORT_LIVES)
    said, answered = timeline(lines, "reply_owed")
    assert "22 10:00 digest" <= said <= "22 10:05 digest"
    assert answered == "22 11:00 answer"


def test_after_a_holiday_requests_and_reminders_come_in_one_message():
    steps = (
        event(BEFORE, "away", "Out of office", "2027-03-01", "2027-03-22"),
        step("01 09:00", say="/nudge add pay the tax friday 09:00"),
        step("01 09:30", machine="asleep"),
        REQUEST,
        mail("01 11:00", "m2", TOM, DANA, "Please send me the photos by Tuesday.", "Photos"),
        mail("01 11:30", "m3", TOM, DANA, "Are you free for lunch today?", "Lunch"),
        step("29 09:00", machine="awake"),
    )
    _added, message = play(*steps, start="01 09:00", end="29 12:00")
    assert "pay the tax" in message["text"]
    assert sorted(name for item in message["items"] for name in item["about"]) == ["m1", "m2"]


def test_what_was_heard_late_expires_in_the_end():
    sleeps = []
    for day in ("10", "17", "21"):
        sleeps += [step(f"{day} 08:00", machine="awake"), step(f"{day} 08:30", machine="asleep")]
    steps = (REQUEST, SLEEP[0], *sleeps, step("21 08:10", say="/nudge"))
    lines = play(*steps, start="01 10:00", end="21 08:10", **SHORT_LIVES)
    assert timeline(lines, "reply_owed") == ["10 08:00 digest", "17 08:00 digest"]


def test_the_end_of_an_outage_is_told_after_a_long_pause():
    steps = (
        step("01 08:00", mailbox="down"),
        step("01 10:10", say="/nudge pause"),
        step("01 10:20", mailbox="up"),
        *SLEEP,
        step("22 07:30", say="/nudge resume"),
    )
    assert "caught up" in play(*steps, end="22 07:40")[-1]["text"]


def test_a_good_night_does_not_hold_a_last_call_past_its_deadline():
    ask = mail("01 21:30", "m1", TOM, DANA, "Could you send me the contract by 11:00 tomorrow?")
    lines = play(ask, step("01 22:00", say="good night"), start="01 21:30", end="02 11:00")
    assert timeline(lines, "reply_owed") == ["02 10:30 nudge"]


class Killed(BaseException):
    pass


class Deadly:
    def send(self, text):
        raise Killed


def test_an_item_is_heard_however_many_messages_about_it_are_killed():
    with staged(scenario(REQUEST, start="03 08:00", **SHORT_LIVES)) as player:
        stage = player.stage
        stage.runtime.open_channel = lambda _: Deadly()
        for _ in range(6):
            with suppress(Killed):
                player.minute()
            run_job(stage.runtime, "deliver")
            stage.now += DAY
        stage.runtime.open_channel = lambda _: stage
        player.minute()
        (line,) = stage.lines
    assert "Tom" in line.text
    assert "may not have reached you" in line.text


def test_a_chat_that_confirms_nothing_gets_further_follow_ups_a_week_apart():
    ask = mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract by 17:00 today?")
    steps = [ask, step("01 10:00", channel="lossy")]
    for day in range(2, 12):
        steps += [
            step(f"{day:02} 08:00", machine="awake"),
            step(f"{day:02} 08:05", machine="asleep"),
        ]
    lines = play(*steps, start="02 08:00", end="11 09:00")
    assert timeline(lines, "reply_owed") == [
        "02 08:00 digest",
        "03 08:00 digest",
        "10 08:00 digest",
    ]
