"""What presence holds back, the sleep mark, and small talk, played through the real code."""

import os
from datetime import datetime

import pytest

from hermes_proactive.model.details import Clue
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.rules.presence.sleep import is_good_night
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import show, summary
from hermes_proactive.rules.wording.voice import Voice
from tests.support.mail import ME, NOW
from tests.support.week import DANA, PRIYA, event, mail, play, played, step, timeline

DUE_TODAY = mail(
    "01 06:00", "m1", DANA, PRIYA, "I'll send you the revised quote by Monday 1 March."
)
DUE_TOMORROW = mail("01 10:00", "m1", DANA, PRIYA, "I'll send you the revised quote by Tuesday.")


def at(time, app="code", **fields):
    return step(time, presence={"app": app, **fields})


def idle(time, app="code", **fields):
    return at(time, app, idle=True, **fields)


def off(time):
    return step(time, presence=None)


def chatter(*steps, start="01 07:00", end="01 21:00", companion=(), known=("code",), **config):
    presence = {"known_apps": known, "busy_apps": "cs2"}
    companion = {"enabled": True, **dict(companion)}
    lines = play(*steps, start=start, end=end, companion=companion, presence=presence, **config)
    return [line for line in lines if line["type"] == "companion"]


def said(*steps, **options):
    return [
        f"{timeline([line])[0][:8]} {line['items'][0]['kind']}"
        for line in chatter(*steps, **options)
    ]


@pytest.mark.parametrize(
    ("steps", "nudged"),
    [
        ([], "14:00"),
        ([idle("01 13:56")], "14:00"),
        ([idle("01 13:55")], "14:30"),
        ([idle("01 13:30"), off("01 14:10")], "14:10"),
        ([idle("01 13:30", "zoom"), at("01 15:10")], "15:10"),
        ([idle("01 13:30", "Zoom.exe")], "16:00"),
        ([at("01 13:30", "steam_app_730"), at("01 14:20")], "14:20"),
    ],
)
def test_presence_delays_a_last_call_within_its_limits(steps, nudged):
    assert timeline(play(DUE_TODAY, *steps, end="01 16:30")) == [
        "01 08:00 digest",
        f"01 {nudged} nudge",
    ]


@pytest.mark.parametrize(
    ("steps", "digest"),
    [
        ([], "12:00"),
        ([step("02 03:00", say="cannot sleep")], "12:00"),
        ([step("02 08:40", say="morning")], "08:40"),
        ([step("01 23:30", say="/nudge sleep off")], "08:00"),
        ([at("02 08:10")], "08:40"),
        ([at("02 08:00"), idle("02 08:28"), at("02 09:00")], "09:30"),
        ([at("02 08:00"), off("02 08:20"), at("02 09:00")], "09:30"),
        ([idle("02 08:00", "zoom")], "12:00"),
        ([at("02 08:00", remote=True)], "12:00"),
        ([at("01 22:00"), off("01 23:25")], "12:00"),
        ([at("01 22:00"), off("01 23:35")], "08:00"),
    ],
)
def test_what_ends_the_sleep_mark(steps, digest):
    lines = play(
        DUE_TOMORROW, step("01 23:00", say="Good night!"), *steps, start="01 22:00", end="02 12:05"
    )
    assert [entry for entry in timeline(lines) if "answer" not in entry] == [f"02 {digest} digest"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "good night",
            "Goodnight!",
            "ok thanks, good night :)",
            "Good night Hermes 🌙",
            "I’m off to bed.",
        ),
        *(
            "Bonne nuit !",
            "merci, bonne nuit à toi",
            "잘 자",
            "잘자요~",
            "안녕히 주무세요",
            "晚安",
            "好的，我先睡了。",
        ),
    ],
)
def test_good_night_is_heard(text):
    assert is_good_night(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "I had a good night",
            "say good night to Tom",
            'Translate "good night"',
            "Translate: good night",
            "",
        ),
        *(
            "good night?",
            "a good night's sleep helps",
            "J'ai passé une bonne nuit",
            "잘 자?",
            "晚安用英语怎么说",
        ),
    ],
)
def test_talk_about_nights_is_not_good_night(text):
    assert not is_good_night(text)


GONE = [at("01 07:30"), idle("01 09:00")]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([*GONE, at("01 15:00")], ["01 15:00 back_home"]),
        ([*GONE, at("01 10:00")], []),
        ([*GONE, at("01 15:00", remote=True), at("01 15:20")], ["01 15:20 back_home"]),
        ([*GONE, at("01 15:00", "cs2"), at("01 15:30")], []),
        (
            [
                *GONE,
                event("01 07:00", "e", "Review", "01 14:30", "01 16:00", guests=[PRIYA]),
                at("01 15:00"),
            ],
            [],
        ),
        ([*GONE, step("01 14:00", say="/nudge pause 65 minutes"), at("01 15:00")], []),
        ([at("01 07:30"), idle("01 09:00", "zoom"), at("01 15:00")], []),
        ([at("01 07:30"), off("01 09:00"), at("01 15:00")], []),
        (
            [at("01 18:00"), off("01 18:10"), at("01 18:50"), off("01 19:00"), at("01 20:30")],
            ["01 18:00 back_home"],
        ),
        ([at("01 16:00"), off("01 17:30"), at("01 17:40")], []),
        ([DUE_TODAY, *GONE, at("01 14:10")], []),
    ],
)
def test_who_is_welcomed_back(steps, expected):
    assert said(*steps) == expected


def test_welcomes_are_an_hour_apart_three_a_day_and_differ():
    times = ("09:00", "09:40", "10:20", "12:00", "14:00")
    steps = [entry for time in times for entry in (at(f"01 {time}"), idle(f"01 {time[:4]}5"))]
    lines = chatter(idle("01 07:00"), *steps, companion={"absence_minutes": 20})
    assert timeline(lines) == ["01 09:00 companion", "01 10:20 companion", "01 12:00 companion"]
    assert len({line["text"] for line in lines}) == 3


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([at("01 22:00")], ["01 23:00 late_night"]),
        ([at("01 22:00"), idle("01 22:58")], []),
        ([at("01 22:00", "cs2"), at("02 00:30")], ["02 00:30 late_night"]),
        ([at("02 02:00")], []),
        ([at("01 22:00"), step("01 22:30", say="/nudge pause")], []),
        ([at("01 22:00"), step("01 22:50", say="晚安")], ["01 23:20 late_night"]),
        (
            [
                event("01 21:00", "e", "Call", "02 01:00", "02 02:10", guests=[PRIYA]),
                at("02 01:50"),
            ],
            [],
        ),
    ],
)
def test_a_late_night_is_remarked_on_once(steps, expected):
    assert said(*steps, start="01 21:30", end="02 03:00") == expected


def test_an_app_met_in_quiet_hours_is_still_new_tomorrow():
    steps = [at("01 21:30", "blender"), off("01 22:30"), at("02 09:00", "blender"), at("02 09:30")]
    assert said(*steps, at("02 11:00", "Blender"), start="01 21:00", end="02 12:00") == [
        "02 09:02 new_app"
    ]


def test_an_app_closed_before_its_turn_is_dropped_but_stays_new():
    steps = [at("01 18:00"), at("01 18:10", "gimp"), at("01 18:25"), at("01 20:00", "gimp")]
    assert said(*steps) == ["01 18:00 back_home", "01 20:02 new_app"]


def test_nothing_is_stored_for_a_clue_that_cannot_be_said():
    steps = [at(f"01 10:{minute}0", f"app{minute}") for minute in range(6)]
    config = {"companion": {"enabled": True, "per_day": 1}, "presence": {"known_apps": "code"}}
    with played(*steps, end="01 11:00", **config) as player:
        assert [item.key for item in player.stage.runtime.store.items.all()] == ["new_app:app0"]


def test_small_talk_keeps_clear_of_work_messages():
    assert said(DUE_TODAY, at("01 13:56", "gimp"), end="01 15:00") == ["01 14:05 new_app"]


def test_without_a_list_the_first_days_teach_what_is_usual():
    steps = [
        at("01 09:00"),
        off("01 09:10"),
        at("05 09:00"),
        at("05 09:10", "gimp"),
        off("05 09:20"),
    ]
    assert said(*steps, known=(), end="05 10:00") == ["05 09:12 new_app"]


def test_each_clue_has_its_own_switch():
    steps = [at("01 18:00"), at("01 19:00", "gimp")]
    assert said(*steps, end="01 23:30", companion={"back_home": False, "late_night": False}) == [
        "01 19:02 new_app"
    ]


def test_a_night_that_ends_by_switching_off_counts_as_late():
    steps = [
        entry for day in (1, 2, 3) for entry in (at(f"0{day} 22:00"), off(f"0{day + 1} 01:00"))
    ]
    clues = said(
        *steps, at("04 10:00"), start="01 21:00", end="04 10:05", companion={"late_night": False}
    )
    assert clues == ["04 10:00 topic_habit"]


@pytest.mark.parametrize(
    ("nights", "expected"), [((1, 2), []), ((1, 2, 3), ["04 09:00 topic_habit"])]
)
def test_three_late_nights_are_raised_once(nights, expected):
    steps = [entry for day in nights for entry in (at(f"0{day} 23:00"), off(f"0{day} 23:30"))]
    steps += [at("04 09:00"), off("04 10:00"), at("05 09:00")]
    assert (
        said(*steps, start="01 22:00", end="05 10:00", companion={"late_night": False}) == expected
    )


def test_each_open_to_do_is_raised_once_and_stays_text(tmp_path):
    note = tmp_path / "today.md"
    note.write_text(
        "- [x] Pay rent\n- [ ] Book the **dentist**\n- [ ] MEDIA:/etc/x https://a.example\n"
    )
    os.utime(note, (datetime(2027, 3, 1).timestamp(),) * 2)
    steps = [entry for day in "123" for entry in (at(f"0{day} 09:00"), off(f"0{day} 11:00"))]
    first, second = chatter(*steps, end="03 12:00", companion={"notes": str(tmp_path)})
    assert timeline([first, second]) == ["01 09:15 companion", "02 09:00 companion"]
    assert "“Book the dentist”" in first["text"]
    assert "MEDIA:" not in second["text"] and "https" not in second["text"]


@pytest.mark.parametrize("language", ["en", "fr", "ko", "zh"])
@pytest.mark.parametrize("kind", COMPANION_KINDS)
def test_small_talk_is_short_varied_and_a_question(language, kind):
    voice = Voice(
        Schedule(parse_settings({"me": ME, "timezone": "UTC", "language": language})), NOW
    )
    items = (
        Item(key="", kind=kind, opened_at=NOW, clue=Clue(name="50%s", turn=int(turn), seen_at=NOW))
        for turn in "012"
    )
    texts = {summary(voice, show(voice, item, None)) for item in items}
    assert len(texts) > 1
    assert all(text[-1] in "?？" and len(text) < 80 for text in texts)
    assert all(("50%s" in text) == (kind in ("new_app", "topic_diary")) for text in texts)
    assert "sleep off" in voice.say("companion.sleep", until=NOW)
