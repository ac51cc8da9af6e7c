import base64
from dataclasses import replace
from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.people import Address
from hermes_proactive.model.settings.sources import GoogleCalendar
from hermes_proactive.rules.situations.events import attends, is_out_of_office
from tests.support.contract import Mirror
from tests.support.mail import ME, NOW, OWNER

pytestmark = pytest.mark.google
HOUR, DAY = timedelta(hours=1), timedelta(1)
SOON = {"start": NOW + 3 * HOUR, "end": NOW + 4 * HOUR}
TUESDAY = {"start": date(2027, 3, 2), "end": date(2027, 3, 3)}


def invited(answer="accepted"):
    tom = {"email": "Tom@example.org", "displayName": "Tom"}
    return {
        "organizer": tom,
        "attendees": [tom, {"email": ME, "self": True, "responseStatus": answer}],
    }


@pytest.fixture
def mirror_of(google, secrets, source_of):
    def make(key=ME, shared=False, owner=OWNER):
        entry = google.entry(secrets).model_copy(
            update={"calendars": (GoogleCalendar(id=key, shared=shared),)}
        )
        return Mirror(lambda: source_of(entry, "calendar", owner))

    return make


@pytest.fixture
def mirror(mirror_of):
    return mirror_of()


def held(mirror):
    mirror.sync()
    return {event.title: event for event in mirror.events.values()}


def test_an_event_arrives_with_its_people_handle_and_link(dana, mirror):
    fields = invited("tentative")
    fields["attendees"].append({"email": "room@resource.calendar.google.com", "resource": True})
    meet = {"conferenceSolution": {"name": "Google Meet"}}
    etag = dana.put_event(
        "review", **SOON, **fields, conferenceData=meet, htmlLink="https://example.org"
    )["etag"]
    event, tom = held(mirror)["review"], Address("tom@example.org", "Tom")
    assert (event.start, event.organizer, event.guests, event.response) == (
        SOON["start"],
        tom,
        (tom,),
        "tentative",
    )
    assert not event.free
    assert event.handle == {
        "provider": "google",
        "calendar": ME,
        "id": "review",
        "etag": etag,
        "series": "",
        "conference": "Google Meet",
        "access": "owner",
    }
    link = urlsplit(event.link)
    query = parse_qs(link.query)
    assert (link.netloc, query["authuser"]) == ("calendar.google.com", [ME])
    assert base64.urlsafe_b64decode(query["eid"][0] + "==").decode() == f"review {ME}"
    assert not any("review" in ref for ref in mirror.events)


@pytest.mark.parametrize("tokens", [True, False])
def test_an_idle_pull_is_one_request_and_changes_nothing(google, dana, mirror, tokens):
    google.gives_sync_tokens = tokens
    dana.put_event("a", **SOON)
    mirror.sync()
    google.log.clear()
    cursor = mirror.cursor
    assert not any(batch.events or batch.gone or batch.cursor != cursor for batch in mirror.sync())
    assert [call.name for call in google.log] == ["token", "events.list"]


def test_changes_come_through_empty_and_short_pages(google, dana, mirror):
    google.empty_pages, google.page_size = True, 2
    for name in "abcde":
        dana.put_event(name, **SOON)
    mirror.sync()
    dana.put_event("a", summary="renamed")
    dana.cancel_event("b")
    (batch,) = mirror.sync()
    assert ([event.title for event in batch.events.values()], len(batch.gone)) == (["renamed"], 1)
    assert sorted(held(mirror)) == ["c", "d", "e", "renamed"]


def test_a_lapsed_token_gives_only_real_differences(google, dana, mirror):
    for name in "abc":
        dana.put_event(name, **SOON, **invited())
    mirror.sync()
    del dana.calendar().events["b"]
    dana.expire_sync_tokens()
    (batch,) = mirror.sync()
    assert 410 in [call.status for call in google.log]
    assert (batch.events, len(batch.gone), sorted(held(mirror))) == ({}, 1, ["a", "c"])


def test_a_listing_that_fails_halfway_removes_nothing(google, dana, mirror):
    google.page_size = 1
    dana.put_event("a", **SOON)
    dana.put_event("b", **SOON)
    mirror.sync()
    dana.expire_sync_tokens()
    google.fail("events.list", 404, skip=2)
    with pytest.raises(SourceProblem):
        mirror.sync()
    assert len(mirror.events) == 2


def test_a_deletion_is_found_even_when_the_cursor_was_dropped(dana, mirror):
    dana.put_event("a", **SOON)
    mirror.sync()
    dana.cancel_event("a")
    mirror.cursor = {}
    assert held(mirror) == {}


def test_the_horizon_moves_daily_and_repairs_what_the_token_missed(dana, mirror):
    dana.put_event("past", **SOON)
    dana.put_event("far", start=NOW + 38 * DAY, end=NOW + 38 * DAY + HOUR)
    mirror.sync()
    dana.put_event("quiet", start=NOW + 9 * DAY, end=NOW + 9 * DAY + HOUR, silently=True)
    assert sorted(held(mirror)) == ["past"]
    mirror.now += 4 * DAY
    assert sorted(held(mirror)) == ["far", "past", "quiet"]


def test_only_the_horizon_of_a_series_is_kept_without_its_deleted_occurrence(google, dana, mirror):
    mirror.sync()
    keys = dana.put_series("weekly", NOW + HOUR, 1500)
    dana.cancel_event(keys[1])
    dana.put_event(keys[2], start=NOW + 15 * DAY, end=NOW + 15 * DAY + HOUR)
    google.log.clear()
    mirror.sync()
    events = sorted(mirror.events.values(), key=lambda event: event.start)
    assert [(event.start - NOW).days for event in events] == [0, 15, 21, 28, 35]
    assert (events[1].occurrence, events[1].handle["series"]) == (
        "2027-03-15T13:00:00+00:00",
        "weekly",
    )
    assert len(google.calls("events.list")) == 2


def test_a_split_series_keeps_its_occurrences(dana, mirror):
    keys = dana.put_series("weekly", NOW + HOUR, 3, **invited())
    mirror.sync()
    for key in keys:
        dana.cancel_event(key)
    dana.put_series("weekly_R20270301T130000", NOW + HOUR, 3, **invited())
    (batch,) = mirror.sync()
    assert (batch.gone, len(mirror.events)) == ((), 3)


def test_what_the_organizer_did_not_remove_is_not_gone(dana, mirror):
    dana.put_event("postponed", **SOON, **invited())
    dana.put_event("dropped", **SOON, **invited())
    mirror.sync()
    dana.put_event("postponed", start=NOW + 90 * DAY, end=NOW + 90 * DAY + HOUR)
    dana.put_event("dropped", **invited("declined"))
    dana.cancel_event("dropped", details=True)
    events = held(mirror)
    assert (events["postponed"].start, events["dropped"].response) == (NOW + 90 * DAY, "declined")


@pytest.mark.parametrize("zone", ["Asia/Seoul", "Pacific/Auckland", "America/Los_Angeles"])
def test_an_all_day_event_keeps_its_date(dana, mirror_of, zone):
    dana.put_event("day", **TUESDAY, originalStartTime=TUESDAY["start"])
    event = held(mirror_of(owner=replace(OWNER, timezone=zone)))["day"]
    assert (event.all_day, event.occurrence, str(event.start.tzinfo)) == (True, "2027-03-02", zone)
    assert (f"{event.start:%d %H}", f"{event.end:%d %H}") == ("02 00", "03 00")


def test_event_types_and_answers_decide_what_is_attended(dana, mirror):
    for kind in ("focusTime", "outOfOffice", "workingLocation", "fromGmail", "inventedLater"):
        dana.put_event(kind, **SOON, eventType=kind)
    dana.put_event("free", **SOON, transparency="transparent")
    dana.put_event("declined", **SOON, **invited("declined"))
    dana.put_event("mum", **TUESDAY, eventType="birthday")
    dana.put_event("me", **TUESDAY, eventType="birthday", birthdayProperties={"type": "self"})
    events = held(mirror)
    assert {title for title, event in events.items() if attends(event)} == {
        "fromGmail",
        "inventedLater",
    }
    assert is_out_of_office(events["outOfOffice"])
    assert (events["mum"].type, "me" in events) == ("birthday", False)


def test_a_colleagues_calendar_gives_no_meeting_invitation_or_absence(dana, mirror_of):
    tom = "tom@example.org"
    dana.add_calendar(tom, "Tom", "writer")
    dana.put_event("his", tom, **SOON)
    dana.put_event(
        "offsite",
        tom,
        **TUESDAY,
        attendees=[{"email": tom, "self": True, "responseStatus": "needsAction"}],
    )
    dana.put_event("away", tom, **TUESDAY, eventType="outOfOffice")
    dana.put_event("Vacation", tom, **TUESDAY)
    events = held(mirror_of(tom, shared=True))
    assert list(events) == ["Vacation"]
    assert not is_out_of_office(events["Vacation"])


def test_the_birthday_calendar(dana, mirror_of):
    key = "addressbook#contacts@group.v.calendar.google.com"
    dana.add_calendar(key, "Birthdays", "reader")
    dana.put_event("Mina", key, **TUESDAY)
    assert held(mirror_of(key, shared=True))["Mina"].type == "birthday"


def test_a_damaged_event_is_reported_and_stays_as_it_was(dana, mirror):
    dana.put_event("a", **SOON)
    mirror.sync()
    dana.put_event("a", start={"dateTime": "soon"})
    dana.put_event("b", **SOON)
    assert sorted(held(mirror)) == ["a", "b"]
    assert [fault.name for fault in mirror.unreadable.values()] == ["a"]


def test_a_calendar_that_is_no_longer_there_is_stale_not_empty(dana, mirror_of):
    dana.add_calendar("club", "Club")
    dana.put_event("a", "club", **SOON)
    mirror = mirror_of("club")
    mirror.sync()
    del dana.calendars["club"]
    with pytest.raises(SourceProblem, match="no longer shared"):
        mirror.sync()
    assert len(mirror.events) == 1
