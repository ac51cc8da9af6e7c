"""When each kind of item is said, beyond the sample scenarios."""

import pytest

from tests.support.week import BEFORE, DANA, PRIYA, PROMISE, TOM, event, mail, play, step, timeline


def test_an_undated_request_comes_twice_a_week_apart_and_then_never():
    lines = play(
        mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract?"), end="24 12:00"
    )
    assert timeline(lines, "reply_owed") == ["03 08:00 digest", "10 08:00 digest"]


def test_a_missed_deadline_of_someone_else_waits_for_the_next_working_day():
    lines = play(
        mail("01 10:00", "m1", DANA, TOM, "Could you send me the contract by Friday?"),
        end="08 12:00",
    )
    assert timeline(lines, "waiting") == ["08 08:00 digest"]


def test_the_owners_promise_replaces_the_request():
    lines = play(
        mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract by Tuesday?"),
        mail("01 11:00", "m2", DANA, TOM, "I'll send it by Thursday.", reply_to="m1"),
        end="04 12:00",
    )
    assert [(line["at"][:10], line["items"][0]["kind"]) for line in lines] == [
        ("2027-03-04", "promise")
    ]


def test_a_full_digest_counts_the_rest_and_carries_it_over():
    asks = [
        mail("01 10:00", f"m{n}", TOM, DANA, "Could you check the figures?", f"Part {n}")
        for n in range(9)
    ]
    first, second = play(*asks, end="05 12:00")
    assert (len(first["items"]), len(second["items"])) == (7, 2)
    assert "2 more" in first["text"]


def test_everything_due_today_is_in_the_digest_and_it_is_still_one_piece():
    subject = "A subject, as people write it, part"
    asks = [
        mail("01 10:00", f"m{n}", TOM, DANA, "Please send it by Tuesday.", f"{subject} {n}")
        for n in range(40)
    ]
    digest, rest = play(*asks, step("02 08:30", say="/nudge more"), end="02 09:00")
    assert all(f"part {n})" in digest["text"] + rest["text"] for n in range(40))
    assert len(digest["items"]) + len(rest["items"]) == 40
    assert len(digest["text"]) < 2000
    assert "more" in digest["text"]


def test_a_last_call_does_not_follow_the_digest_within_minutes():
    lines = play(
        mail("01 10:00", "m1", DANA, TOM, "I'll send it by 11:10 on Tuesday."), end="02 12:00"
    )
    assert timeline(lines) == ["02 08:00 digest", "02 08:30 nudge"]


def test_a_message_that_may_be_lost_is_mentioned_once_more():
    ask = mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract?")
    lines = play(ask, step("01 11:00", channel="lossy"), end="08 07:00")
    assert timeline(lines) == ["03 08:00 digest", "04 08:00 digest"]
    assert "may not have reached you" in lines[1]["text"]


def test_a_refused_nudge_is_not_sent_late_into_quiet_hours():
    lines = play(
        PROMISE, step("04 13:00", channel="down"), step("04 22:00", channel="up"), end="05 12:00"
    )
    assert timeline(lines) == ["04 08:00 digest", "05 08:00 digest"]


def test_nothing_is_said_from_a_source_that_cannot_be_rechecked():
    lines = play(
        PROMISE, step("04 13:58", mailbox="down"), step("04 14:20", mailbox="up"), end="04 20:00"
    )
    assert timeline(lines) == ["04 08:00 digest", "04 14:20 nudge"]


def test_downtime_is_not_a_sources_failure():
    steps = (
        step("01 09:00", mailbox="down"),
        step("01 09:30", machine="asleep"),
        step("01 15:00", machine="awake"),
    )
    assert play(*steps, step("01 15:30", mailbox="up"), end="01 20:00") == []


def test_an_outage_that_ends_in_the_night_is_never_mentioned():
    assert (
        play(step("01 22:00", mailbox="down"), step("02 05:00", mailbox="up"), end="02 12:00") == []
    )


def test_out_of_office_lets_only_dated_items_through():
    lines = play(
        PROMISE,
        mail("01 10:00", "m2", TOM, DANA, "Could you send me the contract?"),
        event(BEFORE, "e1", "Out of office", "2027-03-02", "2027-03-05"),
    )
    assert timeline(lines, "reply_owed") == ["05 08:00 digest"]
    assert timeline(lines, "promise")[0] == "04 08:00 digest"


def meeting(at, start, end, **fields):
    return event(at, "e1", "Board call", start, end, organizer=TOM, **fields)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (meeting("02 10:00", "02 16:00", "02 17:00"), ["02 10:00 nudge"]),
        (meeting("02 13:30", "02 15:00", "02 16:00", cancelled=True), ["02 13:30 urgent"]),
        (meeting("02 10:00", "02 11:00", "02 12:00"), ["02 10:00 urgent"]),
        (meeting("01 22:00", "02 15:00", "02 16:00", cancelled=True), ["02 07:00 nudge"]),
        (meeting("01 09:00", "03 15:00", "03 16:00"), []),
        (meeting("02 10:00", "02 15:00", "02 16:00", response="declined"), []),
        (meeting("02 10:00", "02 15:00", "02 16:30"), []),
    ],
    ids=[
        "moved",
        "cancelled-soon",
        "moved-near",
        "cancelled-at-night",
        "far-off",
        "declined",
        "longer",
    ],
)
def test_a_changed_meeting(change, said):
    assert (
        timeline(
            play(meeting(BEFORE, "02 15:00", "02 16:00"), change, end="03 07:00"), "meeting_changed"
        )
        == said
    )


def test_a_meeting_moved_and_moved_back_overnight_is_no_news():
    there, back = (
        meeting("01 22:00", "02 16:00", "02 17:00"),
        meeting("01 23:00", "02 15:00", "02 16:00"),
    )
    assert play(meeting(BEFORE, "02 15:00", "02 16:00"), there, back, end="02 20:00") == []


def test_the_owners_own_move_is_no_news():
    steps = (
        event(BEFORE, "e1", "Call", "01 15:00", "01 16:00"),
        event("01 10:00", "e1", "Call", "01 11:00", "01 12:00"),
    )
    assert play(*steps, end="01 20:00") == []


def test_a_series_with_a_new_time_is_one_move():
    daily = {"rrule": "FREQ=DAILY"}
    steps = (
        meeting(BEFORE, "01 15:00", "01 16:00", **daily),
        meeting("02 10:00", "01 16:00", "01 17:00", **daily),
    )
    (line,) = play(*steps, end="03 20:00")
    assert "moved Board call to today at 16:00" in line["text"]


def test_two_series_that_always_overlap_are_one_clash():
    one = event(BEFORE, "e1", "Stand-up", "01 10:00", "01 10:30", rrule="FREQ=DAILY")
    assert (
        len(play(one, event(BEFORE, "e2", "Gym", "01 10:15", "01 11:00", rrule="FREQ=DAILY"))) == 1
    )


def test_a_daily_meeting_brings_up_a_loop_once():
    daily = event(
        BEFORE, "e1", "Stand-up", "01 11:00", "01 11:15", rrule="FREQ=DAILY", guests=[PRIYA]
    )
    assert timeline(play(PROMISE, daily, end="04 07:00")) == ["01 10:30 nudge"]


@pytest.mark.parametrize(
    ("title", "times"), [("Mum's birthday", 2), ("엄마 생신", 2), ("Buy birthday present", 0)]
)
def test_an_occasion_comes_a_week_ahead_and_on_the_day(title, times):
    lines = play(
        event(BEFORE, "e1", title, "1990-03-09", "1990-03-10", rrule="FREQ=YEARLY"), end="10 12:00"
    )
    assert timeline(lines, "occasion") == ["02 08:00 digest", "09 08:00 digest"][:times]


def test_a_strangers_subject_is_not_shown_either():
    (line,) = play(
        mail(
            "01 10:00", "m1", "Sam Hill <sam@hill.example>", DANA, "Could you call me?", "Marmalade"
        )
    )
    assert "Sam Hill" in line["text"]
    assert "Marmalade" not in line["text"]


@pytest.mark.parametrize(
    ("asked", "said"),
    [("01 10:00", ["02 07:00 nudge", "02 08:00 digest"]), ("02 07:45", ["02 07:45 nudge"])],
    ids=["an-hour-before", "minutes-before"],
)
def test_an_early_last_call_leaves_the_item_in_the_digest_unless_that_is_minutes_away(asked, said):
    ask = mail(asked, "m1", TOM, DANA, "Could you send me the contract by 2 March at 10:00?")
    assert timeline(play(ask, start="02 06:00", end="02 09:00")) == said


def test_a_lost_digest_is_mentioned_in_the_next_though_a_nudge_came_between():
    lines = play(
        PROMISE, step("04 07:30", channel="lossy"), step("04 09:00", channel="up"), start="04 07:00"
    )
    assert ["may not have reached you" in line["text"] for line in lines] == [False, False, True]


def test_a_weekly_meeting_brings_up_an_open_loop_each_week():
    weekly = event(
        BEFORE, "e1", "Catch-up", "01 11:00", "01 11:30", rrule="FREQ=WEEKLY", guests=[PRIYA]
    )
    assert timeline(play(PROMISE, weekly, end="08 11:00"), "meeting_prep") == [
        "01 10:30 nudge",
        "08 10:30 nudge",
    ]


def test_a_meeting_that_is_cancelled_restored_and_cancelled_again_is_news_again():
    states = (BEFORE, False), ("01 09:00", True), ("01 10:00", False), ("01 11:00", True)
    steps = [meeting(at, "01 16:00", "01 17:00", cancelled=cancelled) for at, cancelled in states]
    assert timeline(play(*steps, end="01 12:00")) == ["01 09:00 nudge", "01 11:00 nudge"]


def test_a_move_that_reaches_a_second_calendar_later_is_said_once():
    def copy(at, name, start, title="Board call"):
        return event(at, name, title, start, "01 18:00", organizer=TOM, uid="board", calendar=name)

    before = copy(BEFORE, "work", "01 16:00"), copy(BEFORE, "home", "01 16:00")
    lagging = copy("01 09:30", "home", "01 16:00", "Board"), copy("01 10:00", "home", "01 17:00")
    lines = play(*before, copy("01 09:00", "work", "01 17:00"), *lagging, end="01 11:00")
    assert timeline(lines) == ["01 09:00 nudge"]


@pytest.mark.parametrize(
    ("again", "told"),
    [
        ("02 06:50", ["01 20:00", "02 08:50", "02 09:30"]),
        ("02 03:00", ["01 20:00", "02 07:00", "02 09:30"]),
    ],
)
def test_no_all_clear_comes_for_a_source_that_has_failed_again(again, told):
    outages = ("01 18:00", "down"), ("01 23:00", "up"), (again, "down"), ("02 09:30", "up")
    lines = play(
        *(step(at, mailbox=state) for at, state in outages), start="01 17:00", end="02 10:00"
    )
    assert timeline(lines) == [f"{at} notice" for at in told]
    assert [line["text"].count("caught up") for line in lines] == [0, 0, 1]


def test_one_mail_in_two_accounts_is_one_item():
    me = "dana@example.com", "dana@home.example"
    text, headers = "Could you send me the contract?", {"Message-ID": "<one@becker.example>"}
    copies = [mail("01 10:00", name, TOM, DANA, text, headers=headers, account=name) for name in me]
    (digest,) = play(*copies, me=me, start="03 07:55", end="03 08:05")
    assert [item["about"] for item in digest["items"]] == [list(me)]


def test_mondays_review_is_in_the_first_digest_after_a_sleep():
    sleep = step("05 18:00", machine="asleep"), step("08 08:32", machine="awake")
    lines = play(
        PROMISE, step("04 14:10", say="done {m1}"), *sleep, start="03 07:00", end="08 09:00"
    )
    assert timeline(lines, "week") == ["08 08:32 digest"]


@pytest.mark.parametrize(
    ("typed", "said"), [("tomorrow 9", "02 09:00 nudge"), ("tuesday 3", "02 15:00 nudge")]
)
def test_a_bare_hour_after_a_day_is_its_time(typed, said):
    assert timeline(
        play(step("01 10:00", say=f"/nudge add call the bank {typed}"), end="02 16:00"), "reminder"
    )[1:] == [said]
