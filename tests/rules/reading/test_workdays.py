"""Dates that depend on the owner's working days, and the parts of a day."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.holidays import country_of_zone
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.rules.reading.dates import find_due, find_when
from hermes_proactive.rules.schedule import Schedule

SUNDAY_TO_THURSDAY = {"working_days": ["sun", "mon", "tue", "wed", "thu"]}
PART_TIME = {"working_days": ["mon", "tue", "wed"]}
GERMANY = {"holidays": "de"}  # 26 and 29 March 2027 are Good Friday and Easter Monday


def settings(**more):
    return parse_settings({"me": "dana@example.com", "timezone": "Europe/Berlin", **more})


def march(day, hour=10):
    return datetime(2027, 3, day, hour, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("config", "written", "text", "due"),
    [
        ({}, 1, "by the end of the week", 5),
        ({}, 6, "by the end of the week", 12),
        (SUNDAY_TO_THURSDAY, 1, "by the end of the week", 4),
        (SUNDAY_TO_THURSDAY, 5, "by the end of the week", 11),
        (SUNDAY_TO_THURSDAY, 7, "by the end of next week", 18),
        (SUNDAY_TO_THURSDAY, 3, "in 2 working days", 7),
        (SUNDAY_TO_THURSDAY, 1, "d'ici la fin de la semaine", 4),
        (PART_TIME, 1, "by the end of the week", 3),
        (PART_TIME, 4, "by the end of the week", 5),
        (GERMANY, 22, "by the end of the week", 25),
        (GERMANY, 25, "in 2 working days", 31),
    ],
)
def test_mail_is_read_by_the_owners_working_days(config, written, text, due):
    assert find_due(text, march(written), owner_of(settings(**config))).day == date(2027, 3, due)


@pytest.mark.parametrize(
    ("config", "typed", "day"), [({}, 3, 8), (SUNDAY_TO_THURSDAY, 3, 7), (GERMANY, 24, 30)]
)
def test_next_week_begins_with_its_first_working_day(config, typed, day):
    when = find_when("next week", march(typed), owner_of(settings(**config)))
    assert when.due.day == date(2027, 3, day)


@pytest.mark.parametrize(
    ("text", "deadline"),
    [
        ("first thing tomorrow", march(2, 9)),
        ("by tomorrow first thing", march(2, 9)),
        ("by Saturday morning", march(6, 12)),
        ("by tomorrow lunchtime", march(2, 13)),
        ("tomorrow afternoon", march(2, 17)),
        ("by tonight", march(1, 21)),
        ("first thing today", march(1, 17)),
        ("demain à la première heure", march(2, 9)),
        ("내일 아침 일찍", march(2, 9)),
        ("내일 오전까지", march(2, 12)),
        ("明天一早", march(2, 9)),
    ],
)
def test_a_part_of_the_day_times_a_deadline_but_is_no_time(text, deadline):
    due = find_due(text, march(1), owner_of(settings()))
    assert due.at is None
    assert Schedule(settings()).deadline(due) == deadline


def test_a_region_adds_its_own_holidays():
    epiphany = date(2027, 1, 6)
    assert epiphany in settings(holidays="DE").workdays
    assert epiphany not in settings(holidays="de-by").workdays


@pytest.mark.parametrize("place", ["XX", "DE-XX", "Atlantis"])
def test_an_unknown_place_is_refused(place):
    with pytest.raises(Problem) as raised:
        settings(holidays=place)
    assert raised.value.code == "bad_settings"


def test_the_time_zone_suggests_the_country():
    zones = ("Europe/Oslo", "Asia/Seoul", "UTC")
    assert [country_of_zone(zone) for zone in zones] == ["NO", "KR", ""]


@pytest.mark.parametrize("text", ["weekend", "this weekend", "week-end", "주말", "周末"])
@pytest.mark.parametrize(("config", "day"), [({}, 6), (SUNDAY_TO_THURSDAY, 5), (PART_TIME, 6)])
def test_a_typed_weekend_is_its_first_day(text, config, day):
    assert find_when(text, march(2), owner_of(settings(**config))).due.day == date(2027, 3, day)
