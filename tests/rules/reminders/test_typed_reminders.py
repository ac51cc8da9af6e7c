"""What `/nudge add` makes of a text. It is typed on Monday 1 March 2027 at 10:00, in Berlin."""

from datetime import UTC, datetime

import pytest

from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.languages import language_codes, words
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.reminders.typed import Unclear, read_reminder
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.turns import turn_after

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)


def read(text, **config):
    """The words, the first turns' days as MM-DD, and their one time of day."""
    settings = Settings(me="dana@example.com", timezone="Europe/Berlin", **config)
    schedule = Schedule(settings)
    reminder = read_reminder(text, schedule, owner_of(settings), NOW)
    if isinstance(reminder, Unclear):
        return reminder
    turns = [reminder.at]
    while reminder.repeat and len(turns) < 3:
        turns.append(turn_after(reminder.repeat, turns[-1], schedule))
    local = [turn.astimezone(schedule.zone) for turn in turns]
    (clock,) = {f"{turn:%H:%M}" for turn in local}
    return " ".join([f"{reminder.text}:", *(f"{turn:%m-%d}" for turn in local), clock])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("take pills daily at 8", "take pills: 03-02 03-03 03-04 08:00"),
        ("Every day at 9:30pm take pills", "take pills: 03-01 03-02 03-03 21:30"),
        ("remind me to stretch at 11 every day", "stretch: 03-01 03-02 03-03 11:00"),
        ("take morning pills daily", "take morning pills: 03-02 03-03 03-04 09:00"),
        ("run every morning at 6", "run: 03-02 03-03 03-04 06:00"),
        ("lock up every evening", "lock up: 03-01 03-02 03-03 18:00"),
        ("water plants every other day", "water plants: 03-03 03-05 03-07 09:00"),
        ("timesheet every friday 16:00", "timesheet: 03-05 03-12 03-19 16:00"),
        ("timesheet every friday 16", "timesheet: 03-05 03-12 03-19 16:00"),
        ("timesheet every friday afternoon", "timesheet: 03-05 03-12 03-19 15:00"),
        ("timesheet on fridays at 4", "timesheet: 03-05 03-12 03-19 16:00"),
        ("gym every mon, wed and fri 7am", "gym: 03-03 03-05 03-08 07:00"),
        ("gym every thursday to saturday", "gym: 03-04 03-05 03-06 09:00"),
        ("stand-up weekdays 9:15", "stand-up: 03-02 03-03 03-04 09:15"),
        ("stand-up every weekday at 9:15", "stand-up: 03-02 03-03 03-04 09:15"),
        ("stand-up mon-fri 9:15", "stand-up: 03-02 03-03 03-04 09:15"),
        ("call mum every weekend", "call mum: 03-06 03-07 03-13 09:00"),
        ("bins every 2 weeks", "bins: 03-15 03-29 04-12 09:00"),
        ("bins every 2 weeks on tuesday 7:00", "bins: 03-02 03-16 03-30 07:00"),
        ("bins every other monday", "bins: 03-08 03-22 04-05 09:00"),
        ("bins at 7 every 2 weeks starting friday", "bins: 03-05 03-19 04-02 07:00"),
        ("pay rent on the 1st", "pay rent: 04-01 05-01 06-01 09:00"),
        ("pay rent on the 1st at 12:00", "pay rent: 03-01 04-01 05-01 12:00"),
        ("pay rent on the 1st of every month", "pay rent: 04-01 05-01 06-01 09:00"),
        ("invoice monthly on the 31st", "invoice: 03-31 04-30 05-31 09:00"),
        ("invoice on the last day of every month", "invoice: 03-31 04-30 05-31 09:00"),
        ("filter every 3 months", "filter: 06-01 09-01 12-01 09:00"),
        ("insurance every year on 5 may", "insurance: 05-05 05-05 05-05 09:00"),
        ("send the weekly report every friday", "send the weekly report: 03-05 03-12 03-19 09:00"),
        ("pilules tous les jours à 8h", "pilules: 03-02 03-03 03-04 08:00"),
        ("pilules tous les soirs", "pilules: 03-01 03-02 03-03 19:00"),
        ("réunion chaque vendredi 16h", "réunion: 03-05 03-12 03-19 16:00"),
        ("sport les lundis et jeudis à 18h", "sport: 03-01 03-04 03-08 18:00"),
        ("point en semaine à 9h15", "point: 03-02 03-03 03-04 09:15"),
        ("poubelles toutes les 2 semaines", "poubelles: 03-15 03-29 04-12 09:00"),
        ("loyer le 1er de chaque mois", "loyer: 04-01 05-01 06-01 09:00"),
        ("매일 아침 8시 약 먹기", "약 먹기: 03-02 03-03 03-04 08:00"),
        ("주간 보고 매주 금요일 오후 4시에", "주간 보고: 03-05 03-12 03-19 16:00"),
        ("월수금마다 7시 운동", "운동: 03-03 03-05 03-08 07:00"),
        ("매주 일기 쓰기", "일기 쓰기: 03-08 03-15 03-22 09:00"),
        ("평일 9시 회의", "회의: 03-02 03-03 03-04 09:00"),
        ("2주마다 분리수거", "분리수거: 03-15 03-29 04-12 09:00"),
        ("매달 1일 월세", "월세: 04-01 05-01 06-01 09:00"),
        ("每天早上8点吃药", "吃药: 03-02 03-03 03-04 08:00"),
        ("每天八点半吃药", "吃药: 03-02 03-03 03-04 08:30"),
        ("每晚9点吃药", "吃药: 03-01 03-02 03-03 21:00"),
        ("每周五16点交周报", "交周报: 03-05 03-12 03-19 16:00"),
        ("每周一下午三点开会", "开会: 03-01 03-08 03-15 15:00"),
        ("每周一三五 跑步", "跑步: 03-03 03-05 03-08 09:00"),
        ("工作日9点 打卡", "打卡: 03-02 03-03 03-04 09:00"),
        ("每两周 倒垃圾", "倒垃圾: 03-15 03-29 04-12 09:00"),
        ("每月1号交房租", "交房租: 04-01 05-01 06-01 09:00"),
    ],
)
def test_a_rule_gives_its_turns(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("language", language_codes())
def test_each_rule_reads_its_example(language):
    for entry in words(language, "repeats")["rules"]:
        assert read(f"x {entry['example']}").count("-") == 3, entry["example"]


def test_weekdays_are_the_owners_working_days():
    week = ["sun", "mon", "tue"]
    assert read("tea weekdays at 8", working_days=week) == "tea: 03-02 03-07 03-08 08:00"


@pytest.mark.parametrize(
    "text",
    [
        "drink every 2 hours",
        "drink hourly",
        "pills twice a day",
        "pills twice daily at 8",
        "pills daily at 8 and 20:00",
        "pills every morning and evening",
        "pills daily at 25:00",
        "pills daily at 8 for 10 days",
        "pills every day except sunday",
        "pills every day until friday",
        "report every fridya 16:00",
        "report every first monday",
        "report last friday of every month",
        "report every 0 days",
        "report every 999 years",
        "rent on the 1st and 15th of every month",
        "rent monthly on the 45th",
        "howl every full moon at 23:00",
        "boire toutes les 2 heures",
        "pilules tous les jours sauf dimanche",
        "2시간마다 물 마시기",
        "매달 첫째 월요일 회의",
        "每两小时喝水",
        "每天两次吃药",
    ],
)
def test_a_rule_that_is_not_understood_is_refused(text):
    assert read(text) is Unclear.RULE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("send the weekly report friday 10:00", "send the weekly report: 03-05 10:00"),
        ("check every door tomorrow", "check every door: 03-02 09:00"),
        ('"water it every day" at 12:00', '"water it every day": 03-01 12:00'),
        ("dentist on the 5th of april", "dentist: 04-05 09:00"),
        ("send it eod", "send it: 03-01 17:00"),
        (
            "pay https://a.example/2027-03-09/daily 5pm",
            "pay https://a.example/2027-03-09/daily: 03-01 17:00",
        ),
        ("buy the morning paper", "buy the morning paper: 03-02 08:00"),
        ("prepare Friday's talk", "prepare Friday's talk: 03-05 09:00"),
        ("十一点吃药", "吃药: 03-01 11:00"),
        ("buy milk", "buy milk: 03-02 08:00"),
        ("see Tom on the 3rd floor", "see Tom on the 3rd floor: 03-02 08:00"),
        ("send the weekly report", "send the weekly report: 03-02 08:00"),
    ],
)
def test_other_texts_are_said_once(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text", ["", "5pm", "daily at 8", "tea today 8:00", "tea 30 february", "x" * 201]
)
def test_a_reminder_needs_short_words_and_no_impossible_time(text):
    assert read(text) is Unclear.TIME
