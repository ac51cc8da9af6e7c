"""What every source of iCalendar events must do.

A test class inherits `CalendarSourceContract` and supplies a `driver` fixture: an empty calendar
with these methods.

    source()                        a new `Source` for it, which looks 8 days ahead
    put(name, content)              add or replace one event or series, given as a whole calendar
    delete(name)
    break_source(), mend_source()
"""

from datetime import timedelta

import pytest

from hermes_proactive.model.errors import SourceProblem
from tests.support.contract import Mirror
from tests.support.mail import ics, vevent


def put(driver, uid, *lines, **fields):
    driver.put(uid, ics(vevent(uid, *lines, **fields)))


def on(day):
    return {"start": f":{day}T090000Z", "end": f":{day}T100000Z"}


def uids(mirror):
    return sorted(event.uid for event in mirror.events.values())


class CalendarSourceContract:
    @pytest.fixture
    def mirror(self, driver):
        return Mirror(driver.source)

    def test_an_event_arrives_whole_and_nothing_clear_is_personal(self, driver, mirror):
        put(driver, "canary", "ATTENDEE:mailto:tom@example.org", title="Café <회의> & more")
        mirror.sync()
        (event,) = mirror.events.values()
        assert (event.title, event.start.isoformat()) == (
            "Café <회의> & more",
            "2027-03-02T10:00:00+01:00",
        )
        assert [guest.email for guest in event.guests] == ["tom@example.org"]
        source = driver.source()
        assert (source.key, source.medium) == (driver.source().key, "calendar")
        for clear in (source.key, *mirror.events):
            assert not any(word in clear for word in ("canary", "example", "dana", "/"))

    def test_only_changes_are_given(self, driver, mirror):
        for uid in "abc":
            put(driver, uid)
        mirror.sync()
        assert not any(batch.events or batch.gone for batch in mirror.sync())
        put(driver, "b", title="Renamed")
        driver.delete("c")
        given = [event.title for batch in mirror.sync() for event in batch.events.values()]
        assert (given, uids(mirror), mirror.asked_known) == (["Renamed"], ["a", "b"], 0)

    def test_the_horizon_moves_and_the_past_is_not_gone(self, driver, mirror):
        put(driver, "weekly", "RRULE:FREQ=WEEKLY")
        put(driver, "later", **on("20270313"))
        mirror.sync()
        assert uids(mirror) == ["weekly"] * 2
        mirror.now += timedelta(7)
        mirror.sync()
        assert uids(mirror) == ["later", *["weekly"] * 3]

    def test_a_clock_that_was_ahead_loses_nothing(self, driver, mirror):
        put(driver, "a")
        mirror.now += timedelta(365)
        mirror.sync()
        mirror.now -= timedelta(365)
        mirror.sync()
        assert uids(mirror) == ["a"]

    def test_a_broken_source_is_stale_and_then_catches_up(self, driver, mirror):
        put(driver, "a")
        mirror.sync()
        put(driver, "b")
        driver.break_source()
        with pytest.raises(SourceProblem):
            mirror.sync()
        assert uids(mirror) == ["a"]
        driver.mend_source()
        mirror.sync()
        assert uids(mirror) == ["a", "b"]

    def test_one_unreadable_event_is_reported_until_it_is_mended(self, driver, mirror):
        put(driver, "a", "RRULE:FREQ=MINUTELY;COUNT=100")
        mirror.sync()
        put(driver, "b")
        mirror.sync()
        assert (uids(mirror), len(mirror.unreadable)) == (["b"], 1)
        put(driver, "a")
        mirror.sync()
        assert (uids(mirror), mirror.unreadable) == (["a", "b"], {})
