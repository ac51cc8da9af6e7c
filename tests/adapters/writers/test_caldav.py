"""The CalDAV writer keeps the contract on real servers, and changes only what was approved."""

from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import pytest

from hermes_proactive.adapters.sources.calendars.ical import parse_calendar
from tests.support.caldav import SERVERS, TOM, WRITES, Answer, account_on
from tests.support.mail import ME, OWNER, ics, vevent
from tests.support.writer_contract import HOUR, SOON, CalendarContract

pytestmark = pytest.mark.writers

INVITED = (
    f"ORGANIZER:mailto:{TOM}",
    f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{TOM}",
    f"ATTENDEE;PARTSTAT=NEEDS-ACTION;RSVP=TRUE:mailto:{ME}",
)
WEEK = timedelta(7)


def times(start, end):
    """In a zone that is not the owner's."""
    local = [moment.astimezone(ZoneInfo("America/New_York")) for moment in (start, end)]
    written = [f";TZID=America/New_York:{moment:%Y%m%dT%H%M%S}" for moment in local]
    return {"start": written[0], "end": written[1]}


class Calendar:
    def __init__(self, account):
        self.account = account

    def link(self, runtime):
        result = self.account.connect("--calendar", "Home", "--write")
        assert result.exit_code == 0, result.output
        runtime.load_settings()

    def on_write(self, action):
        """What `action` returns, if it is an `Answer`, is given in the server's place."""

        def once(request):
            if request.method not in WRITES:
                return None
            self.account.before = lambda request: None
            return action()

        self.account.before = once

    def refuse(self):
        self.on_write(lambda: Answer(403))

    def writes(self):
        return len(self.account.writes())

    def invite(self, start, end):
        self.times = times(start, end)
        self.retitle("Talk")

    def retitle(self, title):
        if self.account.name == "xandikos":  # which lets no guest edit an invitation
            self.account.ask("DELETE", f"{self.account.path}talk.ics")
        self.account.put("talk", ics(vevent("talk", *INVITED, title=title, **self.times)))

    def occurrences(self):
        span = SOON - WEEK, SOON + 4 * WEEK
        listings = [parse_calendar(content, OWNER, *span) for content in self.account.contents()]
        found = [event for listing in listings for event in listing.events.values()]
        return sorted(found, key=lambda event: event.start)

    def answer(self):
        return self.occurrences()[0].response

    def events(self):
        return [(event.title, event.start.astimezone(UTC)) for event in self.occurrences()]


@pytest.fixture(params=SERVERS)
def provider(request):
    with account_on(request.param) as account:
        yield Calendar(account)


on_one_server = pytest.mark.parametrize("provider", ["radicale"], indirect=True)


class TestCalendar(CalendarContract):
    pass


def with_weekly_yoga(owner, provider, *lines):
    """Item 1 is the clash of the second of three sessions with the dentist."""
    rule = "RRULE:FREQ=WEEKLY;COUNT=3"
    yoga = vevent("yoga", rule, "LOCATION:Hall 2", *lines, title="Yoga", **times(SOON, SOON + HOUR))
    provider.account.put("yoga", ics(yoga))
    before = provider.occurrences()
    dentist = vevent("dentist", title="Dentist", **times(before[1].start, before[1].end + HOUR))
    provider.account.put("dentist", ics(dentist))
    provider.link(owner.runtime)
    owner.sync()
    return before


def yoga(provider):
    return [event for event in provider.occurrences() if event.title == "Yoga"]


def test_one_occurrence_is_moved_and_the_rest_of_its_series_is_kept(owner, provider):
    first, second, third = with_weekly_yoga(owner, provider)
    assert owner.do(f"move 1 Yoga {second.start:%Y-%m-%d} 17:00").startswith("Done")
    now = yoga(provider)
    assert (now[0], now[2], provider.writes()) == (first, third, 1)
    assert (now[1].occurrence, f"{now[1].start:%H}-{now[1].end:%H}") == (second.occurrence, "17-18")
    assert provider.account.writes()[0].body.count(b"LOCATION:Hall 2") == 2


def test_one_occurrence_is_removed(owner, provider):
    first, _, third = with_weekly_yoga(owner, provider)
    assert owner.do("remove 1 Yoga").startswith("Done")
    assert (yoga(provider), provider.writes()) == ([first, third], 1)


def test_one_occurrence_is_declined(owner, provider):
    with_weekly_yoga(owner, provider, *INVITED[:2], f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{ME}")
    said = owner.do("decline 1 Yoga")
    answers = [event.response for event in yoga(provider)]
    if provider.account.name == "xandikos":  # which lets no guest add an exception to a series
        assert "server refused" in said and answers == ["accepted"] * 3
    else:
        assert said.startswith("Done") and answers == ["accepted", "declined", "accepted"]


def test_the_preview_names_guests_only_where_the_server_tells_them(owner, provider):
    provider.invite(SOON, SOON + HOUR)
    provider.link(owner.runtime)
    owner.sync()
    preview = owner.say("accept 1")
    assert f"Calendar: Home ({ME})" in preview
    assert (TOM in preview) == (provider.account.name == "xandikos")


@pytest.mark.parametrize("provider", ["xandikos"], indirect=True)
def test_the_organizer_gets_one_answer(owner, provider):
    provider.invite(SOON, SOON + HOUR)
    provider.link(owner.runtime)
    owner.sync()
    earlier = provider.account.contents("/tom/inbox/", "tom")
    owner.do("accept 1")
    (reply,) = set(provider.account.contents("/tom/inbox/", "tom")) - set(earlier)
    assert b"METHOD:REPLY" in reply and b"PARTSTAT=ACCEPTED" in reply


@on_one_server
@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (Answer(401, headers=(("WWW-Authenticate", 'Basic realm="dav"'),)), "not_sent"),
        (Answer(429, headers=(("Retry-After", "0"),)), "not_sent"),
        (Answer(307, headers=(("Location", "/dana/other.ics"),)), "unknown"),
        (Answer(200, b"<html>Sign in</html>"), "unknown"),
        (Answer(503), "unknown"),
    ],
    ids=lambda value: getattr(value, "status", value),
)
def test_no_answer_makes_the_library_write_again(owner, provider, answer, state):
    provider.invite(SOON, SOON + HOUR)
    provider.link(owner.runtime)
    owner.sync()
    proposal = owner.approve("accept 1")
    provider.on_write(lambda: answer)
    owner.execute(proposal)
    owner.execute(proposal)
    assert (owner.state, provider.writes(), provider.answer()) == (state, 1, "needsAction")
