"""Reading a calendar from real servers."""

import os
import pickle
import re
import subprocess
import sys
from datetime import timedelta

import pytest

from hermes_proactive.adapters.sources.caldav import walk
from hermes_proactive.adapters.sources.caldav.source import caldav_sources
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.sources import Pull
from tests.support.caldav import PASSWORD, SERVERS, Answer, account_on
from tests.support.calendar_contract import CalendarSourceContract, on, put, uids
from tests.support.contract import Mirror
from tests.support.mail import ME, NOW, OWNER

pytestmark = pytest.mark.writers

SETTINGS = parse_settings({"me": ME, "timezone": "UTC", "reading": {"horizon_days": 8}})


class Driver:
    def __init__(self, account):
        self.account, self.put, self.delete = account, account.put, account.delete
        self.entry = account.entry()

    def source(self):
        (source,) = caldav_sources(self.entry, SETTINGS, OWNER, {self.entry.secret_name: PASSWORD})
        return source

    def break_source(self):
        self.account.before = lambda request: Answer(207, b"<html>Sign in</html>")

    def mend_source(self):
        self.account.before = lambda request: None


@pytest.fixture(params=SERVERS)
def driver(request):
    with account_on(request.param) as account:
        yield Driver(account)


@pytest.fixture
def mirror(driver):
    """After a first sync of the events a and b, and of one long ago."""
    put(driver, "a")
    put(driver, "b")
    put(driver, "old", **on("20200302"))
    mirror = Mirror(driver.source)
    mirror.sync()
    driver.account.requests.clear()
    return mirror


on_one_server = pytest.mark.parametrize("driver", ["radicale"], indirect=True)


def fetched(driver):
    """The names of the objects whose content was asked for."""
    bodies = b"".join(request.body for request in driver.account.requests)
    return sorted(re.findall(r"(\w+)\.ics<", bodies.decode()))


class TestContract(CalendarSourceContract):
    pass


def test_a_change_is_found_by_the_sync_token_and_only_it_is_fetched(driver, mirror):
    put(driver, "b", title="Renamed")
    mirror.sync()
    asked = [re.search(rb"\?><\w:([\w-]+)", request.body)[1] for request in driver.account.requests]
    assert asked == [b"propfind", b"sync-collection", b"calendar-multiget"]
    assert fetched(driver) == ["b"]


def test_a_refused_token_loses_neither_a_change_nor_a_deletion(driver, mirror):
    put(driver, "c")
    driver.delete("a")
    mirror.cursor["token"] = "http://example.org/expired"
    mirror.sync()
    assert (uids(mirror), fetched(driver)) == (["b", "c"], ["c"])


@on_one_server
def test_an_idle_sync_is_one_small_request_and_loads_no_calendar_library(driver, mirror):
    program = """
import pickle, sys
source, pull = pickle.load(sys.stdin.buffer)
print(list(source.pull(pull)), {"caldav", "icalendar", "lxml"} & set(sys.modules))
"""
    given = pickle.dumps((driver.source(), Pull(mirror.cursor, NOW, set)))
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, "-c", program], input=given, env=variables)
    assert output.strip() == b"[] set()"
    (request,) = driver.account.requests
    assert len(request.body) < 300


@on_one_server
def test_a_new_day_fetches_nothing_that_is_over(driver, mirror):
    mirror.now += timedelta(1)
    mirror.sync()
    assert fetched(driver) == ["a", "b"]


@on_one_server
@pytest.mark.parametrize(
    ("pattern", "quirk"),
    [
        (rb"<(\w+:)?(sync-token|getctag)>.*?</(\w+:)?\2>", b""),
        (rb"<href>/", b"<href>https://p01-caldav.example.org/"),
        (rb"Renamed", b"Re\x0bnamed"),
    ],
    ids=["no token and no tag", "another host in every href", "a control character"],
)
def test_a_servers_quirk_changes_nothing(driver, mirror, pattern, quirk):
    driver.account.after = lambda _, answer: answer._replace(
        body=re.sub(pattern, quirk, answer.body)
    )
    put(driver, "b", title="Renamed")
    mirror.sync()
    driver.delete("a")
    mirror.sync()
    assert [event.title for event in mirror.events.values()] == ["Renamed"]


@on_one_server
def test_a_first_read_goes_on_where_it_was_stopped(driver, monkeypatch):
    monkeypatch.setattr(walk, "OBJECTS_A_REQUEST", 2)
    for uid in "abcde":
        put(driver, uid)
    mirror = Mirror(driver.source)
    while mirror.sync(stop_after=1):
        pass
    assert uids(mirror) == fetched(driver) == list("abcde")


@on_one_server
def test_of_a_shared_calendar_only_occasions_count(driver):
    (own,) = driver.entry.calendars
    driver.entry = driver.account.entry(calendars=[own.model_copy(update={"shared": True})])
    put(driver, "meeting")
    put(driver, "birthday", start=";VALUE=DATE:20270304", end=None, title="Mira's birthday")
    mirror = Mirror(driver.source)
    mirror.sync()
    assert uids(mirror) == ["birthday"]


@on_one_server
@pytest.mark.parametrize(
    ("answer", "code", "wait"),
    [
        (Answer(401), "caldav_login", 3600),
        (Answer(404), "caldav_moved", 0),
        (Answer(301, headers=(("Location", "/elsewhere/"),)), "caldav_moved", 0),
        (Answer(503, headers=(("Retry-After", "90"),)), "calendar_http", 90),
    ],
)
def test_a_refusal_is_named_and_asked_only_once(driver, answer, code, wait):
    driver.account.before = lambda request: answer
    with pytest.raises(SourceProblem) as raised:
        Mirror(driver.source).sync()
    assert (raised.value.code, raised.value.retry_after) == (code, wait)
    assert (raised.value.needs_login, len(driver.account.requests)) == (answer.status == 401, 1)
