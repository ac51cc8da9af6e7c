import json
import re
import threading
import urllib.request
import webbrowser
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.google import oauth
from hermes_proactive.adapters.sources.google.login import load_login, read_secret, write_secret
from hermes_proactive.cli import calendar_choice
from hermes_proactive.cli import connect_google as connect
from hermes_proactive.model.errors import Problem
from tests.support.google import CLIENT_ID, CLIENT_SECRET, PREFIX, READ, WRITE
from tests.support.mail import ME, raw_mail
from tests.support.profile import run_cli

pytestmark = pytest.mark.google
WORK = "dana@work.example"


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch):
    monkeypatch.setattr(connect, "has_desktop", lambda: False)


def start(*options, **more):
    result = run_cli("connect", "google", *options, **more)
    assert result.exit_code == 0, result.output
    return re.search(r"^http\S+", result.output, re.M)[0]


def finish(address, *options):
    return run_cli("connect", "google", "--redirect", address, *options)


@pytest.fixture
def linked(google, profile, client_file):
    assert finish(google.consent(start("--client", client_file))).exit_code == 0


def entries(profile):
    with profile.runtime() as runtime:
        return runtime.settings.sources


def login_in(profile, name):
    with profile.runtime() as runtime:
        return load_login(secrets_of(runtime.store.binding), name)


def codes(profile):
    profile.run("sync")
    with profile.runtime() as runtime:
        return {
            source.label: runtime.store.health.get(source.key).code for source in runtime.sources
        }


def lend(google, profile, address=ME, client=CLIENT_ID):
    scopes = ("gmail.readonly", "gmail.send", "gmail.modify", "calendar", "drive")
    token = {
        "refresh_token": google.login(address, scopes).refresh_token,
        "scopes": [PREFIX + one for one in scopes],
    }
    path = profile.home.root / "google_token.json"
    path.write_text(json.dumps(token | {"client_id": client, "client_secret": CLIENT_SECRET}))
    return path


def add_calendars(dana):
    dana.add_calendar("a@group.calendar.google.com", "Choir\x1b")
    dana.add_calendar("b@group.calendar.google.com", "Team", dataOwner="tom@example.org")
    dana.add_calendar("tom@example.org", "Tom")
    dana.add_calendar(
        "addressbook#contacts@group.v.calendar.google.com", "Birthdays", "reader", hidden=True
    )
    dana.add_calendar("boss@example.org", "Boss", "freeBusyReader")


def test_two_calls_link_an_account_read_only(google, dana, profile, client_file):
    add_calendars(dana)
    url = start(input=f"'{client_file}' \n")
    assert parse_qs(urlsplit(url).query)["scope"] == [" ".join(PREFIX + scope for scope in READ)]
    assert entries(profile) == ()
    said = finish(google.consent(url)).output
    assert f"Account: {ME}\nGranted: calendar.readonly, gmail.readonly" in said
    assert f"Calendars read: {ME}, Choir, Birthdays." in said
    assert re.findall(r"(\w+) \(shared", said) == ["Team", "Tom", "Birthdays"]
    assert "Boss" not in said
    assert set(codes(profile).values()) == {""}
    files = [path for path in profile.home.root.rglob("*") if path.is_file()]
    assert files
    assert not any(b"canary" in path.read_bytes() for path in files)


def test_the_browser_comes_back_by_itself(google, profile, client_file, monkeypatch):
    def visit(url, **_):
        threading.Thread(target=lambda: urllib.request.urlopen(google.consent(url)).close()).start()

    monkeypatch.setattr(connect, "has_desktop", lambda: True)
    monkeypatch.setattr(webbrowser, "get", lambda _: SimpleNamespace(open=visit))
    assert run_cli("connect", "google", "--client", client_file).output.endswith("Connected.\n")
    assert [entry.account for entry in entries(profile)] == [ME]


def test_a_terminal_is_asked_for_the_address_and_the_calendars(
    google, dana, profile, client_file, monkeypatch
):
    add_calendars(dana)
    shown, terminal = [], SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True))
    answers = {
        "Address": lambda: google.consent(shown[0].split()[-1]),
        "Calendars to read": lambda: "1, tom",
    }
    monkeypatch.setattr(connect, "sys", terminal)
    monkeypatch.setattr(calendar_choice, "sys", terminal)
    monkeypatch.setattr("click.echo", lambda text, **_: shown.append(text))
    monkeypatch.setattr("click.prompt", lambda question, *_: answers[question]())
    run_cli("connect", "google", "--client", client_file)
    assert [(one.id, one.shared) for one in entries(profile)[0].calendars] == [
        (ME, False),
        ("tom@example.org", True),
    ]


def test_calendars_are_chosen_again_without_a_login_and_survive_one(google, dana, profile, linked):
    add_calendars(dana)
    run_cli("connect", "google", "--calendar", "choir", "--calendar", "Team")
    assert (
        "No calendar is called chior" in run_cli("connect", "google", "--calendar", "Chior").output
    )
    finish(google.consent(start()))
    assert [one.name for one in entries(profile)[0].calendars] == ["Choir", "Team"]
    run_cli("connect", "google", "--calendar", "none")
    assert codes(profile) == {ME: ""}


def test_an_address_survives_a_chat(google, profile, client_file):
    address = (
        google.consent(start("--client", client_file)).removeprefix("http://").replace("&", "&amp;")
    )
    assert finish(f" <{address[:30]}\n{address[30:]}>\n").exit_code == 0


def test_a_wrong_address_is_refused_and_the_right_one_still_works_once(
    google, profile, client_file
):
    assert "newest link" in finish("http://127.0.0.1:1/?code=x").output
    old = google.consent(start("--client", client_file))
    url = start("--client", client_file)
    address = google.consent(url)
    for wrong, why in [
        (old, "newest link"),
        ("hello", "newest link"),
        (address.replace("code=", "error="), "granted"),
    ]:
        result = finish(wrong)
        assert (result.exit_code, why in result.output) == (1, True)
    assert "invalid_grant" in finish(address[:-3]).output
    assert [finish(address).exit_code for _ in range(2)] == [0, 1]


def test_an_api_that_is_off_is_named(google, profile, client_file):
    google.fail("profile", 403, "accessNotConfigured")
    assert "Gmail API" in finish(google.consent(start("--client", client_file))).output
    assert entries(profile) == ()


@pytest.mark.parametrize(
    "text", ["", "[]", '{"web": {"client_id": "a"}}', '{"installed": {"client_id": "a"}}']
)
def test_a_wrong_client_file_is_named(profile, client_file, text):
    client_file.write_text(text)
    result = run_cli("connect", "google", "--client", client_file)
    assert (result.exit_code, "Desktop app" in result.output) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_client_file_saved_by_notepad_works(profile, client_file, encoding):
    client_file.write_text(client_file.read_text(), encoding=encoding)
    assert CLIENT_ID in start("--client", client_file)


@pytest.mark.parametrize(
    ("refused", "said", "label"),
    [
        ("gmail.readonly", "Gmail", f"Calendar ({ME}, without Gmail)"),
        ("calendar.readonly", "Calendar", ME),
    ],
)
def test_half_a_consent_works_and_says_so(google, profile, client_file, refused, said, label):
    result = finish(google.consent(start("--client", client_file), refuse=[refused]))
    assert f"{said} was not granted" in result.output
    assert codes(profile) == {label: ""}
    assert label in run_cli("status").output


def test_the_write_grant_is_separate_and_never_reaches_the_reading_token(google, profile, linked):
    grants = set()
    for _ in range(2):
        assert finish(google.consent(start("--write"))).exit_code == 0
        grants.add(entries(profile)[0].grant)
    assert len(grants) == 2
    assert finish(google.consent(start())).exit_code == 0
    assert (
        {*entries(profile)[0].write_scopes}
        == {*login_in(profile, write_secret(ME)).scopes}
        == {*WRITE}
    )
    assert entries(profile)[0].grant in grants
    assert {*google.grants[login_in(profile, read_secret(ME)).refresh_token][1]} == {*READ}
    google.log.clear()
    profile.run("sync")
    assert {scope for call in google.log for scope in call.scopes} == {*READ}
    assert not google.calls("revoke")


def test_a_reading_login_that_comes_with_write_scopes_is_not_kept(google, profile, client_file):
    result = finish(google.consent(start("--client", client_file), add=WRITE))
    assert (result.exit_code, login_in(profile, read_secret(ME))) == (1, None)


@pytest.mark.parametrize("refuse", [[], ["gmail.compose"]])
def test_a_write_grant_must_be_for_the_linked_account(google, profile, linked, refuse):
    google.account(WORK).add_calendar(ME, ME)
    assert "was not kept" in finish(google.consent(start("--write"), WORK, refuse)).output
    assert (entries(profile)[0].grant, login_in(profile, write_secret(ME))) == ("", None)
    assert finish(google.consent(start("--write"), ME, refuse)).exit_code == 0
    assert {*entries(profile)[0].write_scopes} == {*WRITE} - {*refuse}


def test_writing_needs_a_linked_account(google, profile, client_file):
    assert "Link it for reading first" in run_cli("connect", "google", "--write").output
    for address in (ME, WORK):
        finish(google.consent(start("--client", client_file), address))
    assert "--account" in run_cli("connect", "google", "--write").output
    assert finish(google.consent(start("--write", "--account", WORK.upper()), WORK)).exit_code == 0
    assert [bool(entry.grant) for entry in entries(profile)] == [False, True]


def test_a_borrowed_login_is_a_choice_reads_narrowly_and_never_switches(google, profile):
    assert "no login to lend" in run_cli("connect", "google", "--borrow").output
    lend(google, profile)
    assert run_cli("connect", "google", input="").exit_code == 1
    assert run_cli("connect", "google", "--borrow", "--write").exit_code == 1
    assert run_cli("connect", "google", "--borrow").exit_code == 0
    assert set(codes(profile).values()) == {""}
    assert {scope for call in google.log for scope in call.scopes} == {"gmail.readonly", "calendar"}
    assert login_in(profile, read_secret(ME)).refresh_token == ""
    path = lend(google, profile, WORK)
    assert set(codes(profile).values()) == {"google_login"}
    assert f"--account {ME} --borrow" in run_cli("status").output
    run_cli("disconnect", ME)
    assert (google.calls("revoke"), path.exists()) == ([], True)


def test_disconnect_revokes_and_removes_both_logins_and_the_data(google, dana, profile, linked):
    dana.add(raw_mail("a"))
    finish(google.consent(start("--write")))
    profile.run("sync")
    assert "Its access is revoked." in run_cli("disconnect", ME).output
    assert (google.grants, entries(profile)) == ({}, ())
    assert login_in(profile, read_secret(ME)) is login_in(profile, write_secret(ME)) is None
    with profile.runtime() as runtime:
        assert runtime.store.letters.all() == []


def test_disconnect_says_when_it_could_not_revoke(google, profile, linked):
    google.fail("revoke", drop="before")
    assert "could not be revoked" in run_cli("disconnect", ME).output
    assert login_in(profile, read_secret(ME)) is None


def test_disconnect_spares_a_cloud_project_that_hermes_uses_too(google, profile, linked):
    lend(google, profile, client="1234-other.apps.googleusercontent.com")
    assert "Its access stays" in run_cli("disconnect", ME).output
    assert not google.calls("revoke")


def test_the_emulator_variable_takes_only_loopback_and_moves_no_login(
    google, profile, linked, client_file, monkeypatch
):
    monkeypatch.setenv(
        "HERMES_PROACTIVE_GOOGLE_EMULATOR",
        f"{google.url}@{google.url.removeprefix('http://')}/other",
    )
    assert "Unset it" in run_cli("connect", "google", "--client", client_file).output
    assert set(codes(profile).values()) == {""}


def test_a_consent_that_the_administrator_forbids_says_so(google, secrets):
    link = oauth.consent_link(google.login(), secrets)
    address = google.consent(link).partition("&code=")[0] + "&error=admin_policy_enforced"
    with pytest.raises(Problem, match="administrator"):
        oauth.finish(address, secrets)
