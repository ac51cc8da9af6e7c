"""Whatever was due to be said is said: after any hold, and however full the message."""

import pytest

from tests.support.week import DANA, TOM, mail, play, step, timeline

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
