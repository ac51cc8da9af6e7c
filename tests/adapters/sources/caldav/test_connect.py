"""`connect caldav`, and what the other commands make of its entry."""

import runpy

import pytest

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.caldav import discovery
from hermes_proactive.adapters.sources.caldav.presets import server_url
from hermes_proactive.model.errors import Problem
from tests.support.caldav import PASSWORD, SERVERS, USER, Answer, account_on, front
from tests.support.calendar_contract import put
from tests.support.mail import ME
from tests.support.needs import ROOT
from tests.support.profile import Profile, run_cli

pytestmark = pytest.mark.writers


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path, sources=[])


@pytest.fixture
def account(request):
    with account_on(getattr(request, "param", "radicale")) as account:
        yield account


def linked(profile):
    return read_settings(profile.home.config).sources


def secret(profile, name):
    with profile.runtime() as runtime:
        return secrets_of(runtime.store.binding).get(name)


@pytest.mark.parametrize("account", SERVERS, indirect=True)
def test_calendars_are_found_and_chosen_in_the_owners_order(profile, account):
    account.add_calendar("Work")
    result = account.connect("--calendar", "work", "--calendar", "Home", "--write")
    assert result.exit_code == 0, result.output
    assert "`book` uses Work" in result.output
    assert ("sends no invitations" in result.output) == (account.name == "radicale")

    assert "`book` uses Work" in run_cli("connect", "caldav", input=PASSWORD).output
    again = run_cli("connect", "caldav", "--name", "dav", "--read-only", input=PASSWORD)
    (entry,) = linked(profile)
    assert [calendar.name for calendar in entry.calendars] == ["Work", "Home"]
    assert "read-only" in again.output
    assert (entry.grant, secret(profile, entry.write_secret_name)) == ("", None)
    assert not account.writes()


def test_with_no_option_it_asks_and_leaves_out_lists_of_tasks(profile, account):
    account.add_calendar("Tasks", holds="VTODO")
    result = run_cli("connect", "caldav", input=f"\n{account.url}\n{USER}\n{PASSWORD}\n")
    assert "Calendars read: Home." in result.output


def test_the_well_known_path_may_lead_to_another_host(profile, account):
    with front(account) as other:
        first_host = account.url.removeprefix("http://")

        def website(request):
            if request.path == "/.well-known/caldav":
                return Answer(301, headers=(("Location", other),))
            return request.headers["Host"] == first_host and Answer(405)

        account.before = website
        account.connect()
    assert linked(profile)[0].calendars[0].id == other + account.path


def test_a_wrong_password_is_tried_once_and_nothing_is_saved(profile, account):
    result = account.connect(password="wrong")
    assert "refused this password" in result.output
    assert (result.exit_code, linked(profile), len(account.requests)) == (1, (), 1)


def test_a_server_without_calendars_is_named(profile, account):
    account.before = lambda request: Answer(200, b"<html>Welcome</html>")
    assert f"No calendar was found at {account.url}" in account.connect().output


def test_a_certificate_is_verified(profile, account, tmp_path):
    with front(account, tmp_path) as account.url:
        assert "--ca-file" in account.connect().output
        assert not account.requests
        assert account.connect("--ca-file", tmp_path / "cert.pem").exit_code == 0


def test_status_the_guard_and_disconnect_know_it(profile, account):
    put(account, "a")
    account.connect("--write")
    profile.run("sync")
    (entry,) = linked(profile)
    assert "Home (dav)" in run_cli("status", "--json").stdout
    assert PASSWORD not in profile.home.config.read_text(encoding="utf-8")
    check = runpy.run_path(str(ROOT / "scripts" / "plugin" / "guard.py"))["check"]
    names = (entry.secret_name, entry.write_secret_name)
    assert all(check("terminal", {"command": f"cat {name}"}, profile.home.root) for name in names)

    assert run_cli("disconnect", "dav").exit_code == 0
    assert [secret(profile, name) for name in names] == [None, None]
    with profile.runtime() as runtime:
        assert runtime.store.events.all() == []


def test_an_edited_address_gets_no_password(account):
    elsewhere = [{"id": "https://other.example/a/", "name": "Home"}]
    assert account.entry(calendars=elsewhere).secret_name != account.entry().secret_name


@pytest.mark.parametrize(
    ("arguments", "url"),
    [
        (["dana@me.com"], "https://caldav.icloud.com/"),
        ([ME, "--provider", "fastmail"], "https://caldav.fastmail.com/dav/"),
        (
            [ME, "--provider", "nextcloud", "--url", "Example.org/cloud/index.php/apps/calendar/"],
            "https://example.org/cloud/remote.php/dav/",
        ),
    ],
)
def test_a_preset_names_the_server(profile, monkeypatch, arguments, url):
    def stop_before_any_request(server):
        raise Problem("caldav_not_found", url=server.entry.url)

    monkeypatch.setattr(discovery, "discover", stop_before_any_request)
    assert f"at {url}." in run_cli("connect", "caldav", *arguments, input=PASSWORD).output


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("http://example.org", "caldav_insecure"),
        ("https://dana:secret@example.org", "caldav_address"),
        ("example.org:port", "caldav_address"),
    ],
)
def test_an_address_that_would_expose_the_password_is_refused(typed, code):
    with pytest.raises(Problem) as raised:
        server_url(typed, None)
    assert raised.value.code == code
