"""The same sources against an emulator that shares none of our assumptions."""

from base64 import urlsafe_b64encode
from datetime import timedelta

import pytest

from hermes_proactive.adapters.sources.google.login import read_secret
from hermes_proactive.model.mail import Filed
from hermes_proactive.model.settings.sources import GoogleCalendar, GoogleSource
from tests.support.contract import Mirror
from tests.support.mail import ME, NOW, raw_mail
from tests.support.myworld import EVENTS, GMAIL, World, serve

pytestmark = [pytest.mark.google, pytest.mark.usefixtures("clock")]
ENTRY = GoogleSource(type="google", account=ME, calendars=(GoogleCalendar(id=ME),))


@pytest.fixture(scope="module")
def server():
    with serve() as url:
        yield url


@pytest.fixture
def world(server, secrets):
    old = {
        "from": ME,
        "to": ["ana@example.org"],
        "subject": "old",
        "body": "Hello.",
        "labels": ["SENT"],
    }
    world = World(server, emails=[old | {"date": (NOW - timedelta(100)).isoformat()}])
    world.login().save(secrets, read_secret(ME))
    return world


def test_mail_is_backfilled_followed_and_reconciled(world, source_of):
    mirror = Mirror(lambda: source_of(ENTRY, "mail"))

    def add(subject, labels=("INBOX",), **more):
        return world.add(raw_mail(subject, "Peux-tu répondre ?", subject=subject, **more), labels)

    def read_whole():
        return [mail for mail in mirror.mails.values() if mail.filed != Filed.BULK]

    def subjects():
        mirror.sync()
        return sorted(mail.envelope.subject for mail in read_whole())

    trashed, deleted = add("trashed"), add("deleted")
    add("sent", ["SENT"], sender=ME, to="tom@example.org")
    for n in range(9):
        add(f"ad{n}", ["INBOX", "CATEGORY_PROMOTIONS"])
    draft = {"raw": urlsafe_b64encode(raw_mail("draft", sender=ME, to="tom@example.org")).decode()}
    world.call("POST", f"{GMAIL}/drafts", {"message": draft})
    assert [one.email for batch in mirror.sync() for one in batch.correspondents] == [
        "ana@example.org"
    ]
    assert subjects() == ["deleted", "sent", "trashed"]
    assert {mail.text.strip() for mail in read_whole()} == {"Peux-tu répondre ?"}
    promotions = [mail.text.strip() for mail in mirror.mails.values() if mail.filed == Filed.BULK]
    assert promotions == [""] * 9
    assert mirror.sync() == []
    add("new")
    world.call("POST", f"{GMAIL}/messages/{trashed}/trash")
    assert subjects() == ["deleted", "new", "sent"]
    world.call("DELETE", f"{GMAIL}/messages/{deleted}")
    mirror.now += timedelta(1)
    assert subjects() == ["new", "sent"]
    assert len(mirror.arrived) == 4 + len(promotions)


def test_a_series_its_exceptions_and_a_birthday(world, source_of):
    mirror = Mirror(lambda: source_of(ENTRY, "calendar"))

    def at(day, hour):
        return {"dateTime": f"2027-03-{day:02}T{hour}:00:00", "timeZone": "Europe/Berlin"}

    def starts():
        mirror.sync()
        return sorted(f"{event.title} {event.start:%m-%d %H}" for event in mirror.events.values())

    world.call(
        "POST",
        EVENTS,
        {"summary": "Mum", "start": {"date": "2027-03-09"}, "end": {"date": "2027-03-10"}},
    )
    series = {
        "summary": "Sync",
        "start": at(2, 10),
        "end": at(2, 11),
        "recurrence": ["RRULE:FREQ=WEEKLY;INTERVAL=2"],
    }
    world.call("POST", EVENTS, series)
    assert starts() == ["Mum 03-09 00", "Sync 03-02 10", "Sync 03-16 10", "Sync 03-30 10"]
    assert not any(batch.events or batch.gone for batch in mirror.sync())
    first, second, _ = sorted(
        (e.handle["id"], ref) for ref, e in mirror.events.items() if e.handle["series"]
    )
    world.call("DELETE", f"{EVENTS}/{first[0]}")
    world.call("PATCH", f"{EVENTS}/{second[0]}", {"start": at(17, 14), "end": at(17, 15)})
    assert starts() == ["Mum 03-09 00", "Sync 03-17 14", "Sync 03-30 10"]
    assert mirror.events[second[1]].start.day == 17
