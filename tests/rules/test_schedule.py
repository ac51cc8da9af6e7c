from datetime import UTC, date, datetime, timedelta

import pytest

from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.rules.schedule import Schedule


def schedule(**config):
    return Schedule(parse_settings({"me": "a@b.example", "timezone": "Europe/Berlin"} | config))


@pytest.mark.parametrize(
    "night", [datetime(2027, 3, 27, 12, tzinfo=UTC), datetime(2027, 10, 30, 12, tzinfo=UTC)]
)
@pytest.mark.parametrize(
    ("start", "end"), [("21:00", "07:00"), ("02:30", "06:00"), ("22:00", "02:30")]
)
def test_no_minute_that_the_wall_clock_calls_quiet_is_missed_at_a_clock_change(night, start, end):
    days = schedule(quiet_hours={"start": start, "end": end})
    quiet = 0
    for minute in range(0, 24 * 60, 10):
        moment = night + timedelta(minutes=minute)
        clock = f"{moment.astimezone(days.zone):%H:%M}"
        if (start <= clock < end) if start < end else (clock >= start or clock < end):
            assert days.quiet_until(moment), clock
        quiet += bool(days.quiet_until(moment))
    assert quiet <= 11 * 6


def test_equal_times_turn_quiet_hours_off():
    assert (
        schedule(quiet_hours={"start": "0:00", "end": "0:00"}).quiet_period(datetime.now(UTC))
        is None
    )


def test_working_days_follow_the_setting():
    thursday = date(2027, 3, 4)
    assert schedule().working_days_from(thursday, 2) == date(2027, 3, 8)
    assert (
        schedule(working_days=["Sunday", "mon", "tue", "wed", "thu"])
        .working_days_from(thursday, 1)
        .day
        == 7
    )
    assert schedule().working_days_from(date(2027, 3, 8), -2) == thursday
