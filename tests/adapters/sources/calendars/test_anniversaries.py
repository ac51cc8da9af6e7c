"""Birthdays on days that some years lack, and in other calendar systems."""

from datetime import UTC, datetime

import pytest

from hermes_proactive.adapters.sources.calendars.ical import parse_calendar
from tests.support import week
from tests.support.mail import OWNER, ics, vevent


def listing(first, rule, year, *lines, title="Mira's birthday"):
    event = vevent(
        "a", f"RRULE:{rule}", *lines, start=f";VALUE=DATE:{first}", end=None, title=title
    )
    span = datetime(year, 1, 2, tzinfo=UTC), datetime(year, 12, 30, tzinfo=UTC)
    return parse_calendar(ics(event), OWNER, *span)


def days(*arguments, **options):
    found = listing(*arguments, **options)
    assert found.unreadable == ()
    return sorted(f"{event.start:%m-%d}" for event in found.events.values())


@pytest.mark.parametrize(
    ("first", "rule", "year", "expected"),
    [
        ("20000229", "FREQ=YEARLY", 2027, ["02-28"]),
        ("20000229", "FREQ=YEARLY", 2028, ["02-29"]),
        ("16040229", "FREQ=YEARLY;INTERVAL=1;BYMONTH=2;BYMONTHDAY=29", 2027, ["02-28"]),
        ("20000229", "FREQ=YEARLY;INTERVAL=4", 2027, []),
        ("20000229", "FREQ=YEARLY;COUNT=5", 2027, []),
        ("20000229", "FREQ=YEARLY;UNTIL=20270201", 2027, []),
        ("20000305", "RSCALE=GREGORIAN;FREQ=YEARLY;SKIP=OMIT", 2027, ["03-05"]),
        # The examples of RFC 7529, section 4.3.
        ("20120229", "RSCALE=GREGORIAN;FREQ=YEARLY;SKIP=FORWARD", 2013, ["03-01"]),
        ("20130210", "RSCALE=CHINESE;FREQ=YEARLY", 2015, ["02-19"]),
        (
            "20140208",
            "RSCALE=HEBREW;FREQ=YEARLY;BYMONTH=5L;BYMONTHDAY=8;SKIP=FORWARD",
            2015,
            ["02-27"],
        ),
        (
            "20140208",
            "RSCALE=HEBREW;FREQ=YEARLY;BYMONTH=5L;BYMONTHDAY=8;SKIP=FORWARD",
            2016,
            ["02-17"],
        ),
        # In 2027 the Korean new year is a day after the Chinese one.
        ("20250129", "RSCALE=CHINESE;FREQ=YEARLY", 2027, ["02-06"]),
        ("20250129", "RSCALE=DANGI;FREQ=YEARLY", 2027, ["02-07"]),
        # Born on the 30th of a last month, and on the 1st of a leap month.
        ("20240209", "RSCALE=CHINESE;FREQ=YEARLY", 2027, ["02-05"]),
        ("20230322", "RSCALE=CHINESE;FREQ=YEARLY", 2027, ["03-08"]),
        ("20240410", "RSCALE=ISLAMIC-UMALQURA;FREQ=YEARLY", 2025, ["03-30"]),
    ],
)
def test_a_birthday_comes_every_year(first, rule, year, expected):
    assert days(first, rule, year) == expected


def test_another_event_on_the_leap_day_keeps_to_the_standard():
    assert days("20000229", "FREQ=YEARLY", 2027, title="Leap day") == []


def test_a_lunar_day_can_be_monthly_or_left_out():
    assert len(days("20250212", "RSCALE=CHINESE;FREQ=MONTHLY", 2027)) == 12
    assert days("20250212", "RSCALE=CHINESE;FREQ=YEARLY", 2027, "EXDATE;VALUE=DATE:20270220") == []


def test_an_unknown_calendar_system_is_reported_by_name():
    (report,) = listing("20130906", "RSCALE=ETHIOPIC;FREQ=YEARLY", 2027).unreadable
    assert "ETHIOPIC" in report.reason


def test_a_scenario_has_the_same_birthdays():
    birthday = {"id": "b", "title": "Mira's birthday", "start": "2000-02-29", "end": "2000-03-01"}
    step = week.step(week.BEFORE, event=birthday | {"rrule": "FREQ=YEARLY"})
    lines = week.play(step, start="2027-02-28T07:00", end="2027-02-28T09:00")
    assert week.timeline(lines, "occasion") == ["28 08:00 digest"]
