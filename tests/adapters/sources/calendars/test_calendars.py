import os
import pickle
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.calendars.ical import parse_calendar
from hermes_proactive.adapters.sources.files.source import calendar_files
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.people import Address
from tests.support.contract import Mirror
from tests.support.mail import ME, NOW, OWNER, ics, vevent
from tests.support.profile import Profile

HOST = "ORGANIZER;CN=Tom:mailto:tom@example.org"


def listing(*parts):
    return parse_calendar(ics(*parts), OWNER, NOW, NOW + timedelta(35))


def events(*parts):
    return sorted(listing(*parts).events.values(), key=lambda event: event.start)


def custom_zone(offset):
    rule = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
    return f"BEGIN:VTIMEZONE\nTZID:Custom\nBEGIN:STANDARD\n{rule}\nEND:STANDARD\nEND:VTIMEZONE"


@pytest.mark.parametrize(
    ("header", "start", "hour"),
    [
        ("", ":20270302T090000", 9),
        ("", ":20270302T090000Z", 10),
        ("", ";TZID=Korea Standard Time:20270302T090000", 1),
        ("X-WR-TIMEZONE:America/New_York", ":20270302T090000", 15),
        ("X-WR-TIMEZONE:Nowhere", ":20270302T090000", 9),
        (custom_zone("+0300"), ";TZID=Custom:20270302T090000", 7),
        (custom_zone("-0300"), ";TZID=Custom:20270302T090000", 13),
    ],
)
def test_zones(header, start, hour):
    (event,) = events(header, vevent("a", "DURATION:PT1H", start=start, end=None))
    assert (event.start.hour, event.end.hour, event.occurrence) == (hour, hour + 1, "")


def test_a_birthday_starts_at_the_owners_midnight():
    (event,) = events(vevent("a", "RRULE:FREQ=YEARLY", start=";VALUE=DATE:16040305", end=None))
    assert (event.start.isoformat(), event.end.day) == ("2027-03-05T00:00:00+01:00", 6)
    assert (event.all_day, event.occurrence) == (True, "2027-03-05")


def test_a_series_keeps_its_refs_and_its_hour_through_moves_and_a_clock_change():
    at = ";TZID=Europe/Berlin:202703{}0000".format
    series = vevent(
        "a",
        "RRULE:FREQ=WEEKLY;BYDAY=TU, SA;",
        f"EXDATE{at('06T09')}",
        start=at("02T09"),
        end=at("02T10"),
    )
    moved = vevent("a", f"RECURRENCE-ID{at('09T09')}", start=at("10T15"), end=at("10T16"))
    onward = vevent(
        "a", f"RECURRENCE-ID;RANGE=THISANDFUTURE{at('23T09')}", start=at("23T11"), end=at("23T12")
    )
    assert listing(series).events.keys() == listing(series, moved, onward).events.keys()
    found = events(series, moved, onward)
    assert [event.start.hour for event in found] == [9, 15, 9, 9, 9, 11, 11, 11, 11]
    assert found[1].occurrence == "2027-03-09T08:00:00+00:00"


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        ([HOST, f"ATTENDEE;PARTSTAT=DECLINED:MAILTO:{ME.upper()}"], "response", "declined"),
        ([HOST, f"ATTENDEE:mailto:{ME}"], "response", "needsAction"),
        (
            [HOST, f"ATTENDEE:mailto:{ME}", "X-MICROSOFT-CDO-BUSYSTATUS:BUSY"],
            "response",
            "accepted",
        ),
        (
            [f"ORGANIZER:mailto:{ME}", f"ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:{ME}"],
            "response",
            "accepted",
        ),
        (["ORGANIZER:mailto:x@group.calendar.google.com"], "organizer", None),
        (
            [HOST, "ATTENDEE;CUTYPE=ROOM:mailto:r@x.org"],
            "guests",
            (Address("tom@example.org", "Tom"),),
        ),
        (["BEGIN:VALARM", "ATTENDEE:mailto:r@x.org", "UID:alarm", "END:VALARM"], "guests", ()),
        (["TRANSP:TRANSPARENT"], "free", True),
        (["X-MICROSOFT-CDO-BUSYSTATUS:FREE"], "free", True),
        (["X-MICROSOFT-CDO-BUSYSTATUS:OOF"], "type", "outOfOffice"),
        (["STATUS:CANCELLED", "CREATED:never", "a stray line"], "cancelled", True),
    ],
)
def test_properties(lines, field, value):
    assert [getattr(event, field) for event in events(vevent("a", *lines))] == [value]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (vevent("b", "RRULE:FREQ=SECONDLY"), "times a day"),
        (vevent("b", "RRULE:FREQ=HOURLY", start=":19900101T000000Z", end=None), "100,000"),
        (vevent("b", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"), "never comes"),
        (vevent("b", "RRULE:FREQ=DAILY;INTERVAL=0"), "not valid"),
        (vevent("b", start=":tomorrow"), "cannot be read"),
        (vevent("b", start=";TZID=Mars:20270302T090000"), "'Mars' is unknown"),
        (vevent("b", title="x" * limits.EVENT_BYTES), "5 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_one_bad_event_is_reported_and_the_rest_are_read(bad, reason):
    result = listing(bad, vevent("a"))
    assert [event.uid for event in result.events.values()] == ["a"]
    assert [reason in item.reason for item in result.unreadable] == [True]


def test_an_oversized_calendar_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "CALENDAR_BYTES", 100)
    with pytest.raises(Problem, match="limit"):
        listing(vevent("a"))


def synced(path):
    mirror = Mirror(lambda: calendar_files(path, ME, OWNER, 7))
    mirror.sync()
    return mirror


def uids(mirror):
    return sorted(event.uid for event in mirror.events.values())


def test_only_changes_are_given(tmp_path):
    path = tmp_path / "work.ics"
    path.write_bytes(ics(vevent("a"), vevent("b"), vevent("c")))
    mirror = synced(path)
    path.write_bytes(ics(vevent("a"), vevent("b", title="Renamed")))
    (batch,) = mirror.sync()
    assert ([event.title for event in batch.events.values()], uids(mirror)) == (
        ["Renamed"],
        ["a", "b"],
    )


def test_the_horizon_moves_and_the_past_is_not_gone(tmp_path):
    (tmp_path / "work.ics").write_bytes(ics(vevent("a", "RRULE:FREQ=WEEKLY")))
    mirror = synced(tmp_path)
    mirror.now += timedelta(5)
    (batch,) = mirror.sync()
    assert ([event.start.day for event in batch.events.values()], batch.gone) == ([9], ())


@pytest.mark.parametrize("damage", [b"", ics(vevent("b"))[:-20], b"<html>Sign in</html>"])
def test_a_damaged_only_calendar_is_stale(tmp_path, damage):
    path = tmp_path / "work.ics"
    path.write_bytes(ics(vevent("a")))
    mirror = synced(path)
    path.write_bytes(damage)
    with pytest.raises(SourceProblem, match=r"work\.ics"):
        mirror.sync()
    path.unlink()
    with pytest.raises(SourceProblem):
        mirror.sync()


@pytest.mark.parametrize("damage", [b"", ics(vevent("b", start=":soon"))])
def test_what_turns_unreadable_keeps_its_events(tmp_path, damage):
    for uid in "ab":
        (tmp_path / f"{uid}.ics").write_bytes(ics(vevent(uid)))
    mirror = synced(tmp_path)
    (tmp_path / "b.ics").write_bytes(damage)
    mirror.sync()
    assert (uids(mirror), len(mirror.unreadable)) == (["a", "b"], 1)
    (tmp_path / "b.ics").unlink()
    mirror.sync()
    assert (uids(mirror), mirror.unreadable) == (["a"], {})


def test_an_idle_pull_does_not_load_icalendar(tmp_path, monkeypatch):
    (tmp_path / "work.ics").write_bytes(ics(vevent("a")))
    monkeypatch.setattr("time.time", lambda: 0)
    program = f"""
import datetime, pickle, sys, time
from pathlib import Path
from hermes_proactive.model.sources import Pull
from hermes_proactive.adapters.sources.files.source import calendar_files
time.time = lambda: 0
source = calendar_files(Path({str(tmp_path)!r}), {ME!r}, pickle.loads({pickle.dumps(OWNER)!r}), 7)
batches = list(source.pull(Pull({synced(tmp_path).cursor!r}, {NOW!r}, set)))
print(batches, "icalendar" in sys.modules)
"""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[] False"


@pytest.mark.parametrize("newline", [b"\n", b"\r", b"\r\r\n"])
def test_line_ends_a_bom_and_a_fold_inside_a_character(newline):
    raw = ics(vevent("a", title="Zoé")).replace(b"\xc3", b"\xc3\r\n ").replace(b"\r\n", newline)
    result = parse_calendar(b"\xef\xbb\xbf" + raw, OWNER, NOW, NOW + timedelta(7))
    assert [event.title for event in result.events.values()] == ["Zoé"]


def on(day, *lines, uid="same", title="Pottery"):
    return vevent(uid, *lines, start=f":2027030{day}T090000Z", end=None, title=title)


@pytest.mark.parametrize(
    ("parts", "days"),
    [
        ([on(3), on(4), on(5)], [3, 4, 5]),
        ([on(3), on(4), on(5, "SEQUENCE:1")], [3, 4, 5]),
        ([on(3), on(3)], [3]),
        ([on(4, "SEQUENCE:2"), on(3, "SEQUENCE:1")], [4]),
        (
            [
                on(2, "RRULE:FREQ=DAILY;COUNT=2"),
                on(4, "RECURRENCE-ID:20270303T090000Z"),
                on(8, title="Choir"),
            ],
            [2, 4, 8],
        ),
    ],
)
def test_events_that_share_a_uid_are_all_read_but_old_versions_are_not(parts, days):
    found = events(*parts)
    assert [event.start.day for event in found] == days
    assert {event.published_uid for event in found} == {"same"}


def test_two_files_may_give_one_uid_to_different_events(tmp_path):
    (tmp_path / "a.ics").write_bytes(ics(on(3)))
    (tmp_path / "b.ics").write_bytes(ics(on(4, title="Choir")))
    assert len(synced(tmp_path).events) == 2


@pytest.mark.parametrize(
    ("title", "codec"),
    [
        ("엄마 생일", "cp949"),
        ("妈妈生日", "gbk"),
        ("媽媽生日", "big5"),
        ("День рождения", "cp1251"),
    ],
)
def test_another_scripts_code_page_is_refused_by_name(title, codec):
    raw = ics(vevent("a", title=title)).decode().encode(codec)
    with pytest.raises(Problem, match="code page"):
        parse_calendar(raw, OWNER, NOW, NOW + timedelta(7))


def test_the_western_code_page_is_read():
    raw = ics(vevent("a", title="Größe, l’été")).decode().encode("cp1252")
    (event,) = parse_calendar(raw, OWNER, NOW, NOW + timedelta(7)).events.values()
    assert event.title == "Größe, l’été"


@pytest.mark.parametrize("form", ["zip", "tar", "gztar"])
def test_an_archive_is_refused_with_the_advice_to_unpack_it(tmp_path, form):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "work.ics").write_bytes(ics(vevent("a")))
    archive = shutil.make_archive(tmp_path / "export", form, tmp_path / "in")
    with pytest.raises(SourceProblem, match="Unpack it"):
        synced(Path(archive))


def test_a_feed_that_changes_its_uids_tells_of_a_clash_once_and_of_no_removal(tmp_path):
    path = tmp_path / "feed.ics"
    profile = Profile(tmp_path, sources=[{"type": "calendar", "path": str(path)}])

    def fetch(number, hour=9):
        times = {"start": f":20270302T{hour:02}0000Z", "end": f":20270302T{hour + 1}0000Z"}
        daily = vevent(f"b{number}", "RRULE:FREQ=DAILY", title="Gym")
        path.write_bytes(ics(vevent(f"a{number}", HOST, **times), daily))
        profile.run("sync", "gate", "deliver")
        profile.now += timedelta(hours=1)

    for number in range(3):
        fetch(number)
    assert len(profile.sent) == 1
    fetch(3, hour=11)
    assert len(profile.sent) == 2 and "moved" in profile.sent[1]
