"""A resting sync job asks its servers without opening the store. Any doubt starts a whole run."""

import json
import time
from base64 import b64decode
from datetime import UTC, datetime
from http import HTTPStatus

import pytest

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.imap.microsoft import READ_SCOPE, Tokens
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.jobs import quick_sync
from hermes_proactive.model.sources import REFUSED_LOGIN
from hermes_proactive.wiring import open_runtime
from tests.support import dovecot, servers
from tests.support.mail import ME, raw_mail
from tests.support.microsoft import CLIENT_ID, FakeMicrosoft

pytest.importorskip("resource")
from tests.support.idle import SETTLING_SECONDS, Installed

SLOW_TO_LOAD = {"pydantic", "sqlite3", "jinja2", "icalendar", "caldav", "msal"}


@pytest.fixture
def profile(tmp_path):
    return Installed(tmp_path)


@pytest.fixture
def feed(profile):
    """The server of a calendar address, once sync rests."""
    with servers.calendar_address(profile) as linked:
        come_to_rest(profile)
        yield linked.server


def come_to_rest(profile):
    assert not all(profile.tick("sync") for _ in range(3))


def healths(profile):
    with open_runtime(profile.home) as runtime:
        return runtime.store.health.all()


def count_refs(profile):
    with open_runtime(profile.home) as runtime:
        return sum(len(runtime.store.refs.of(source.key)) for source in runtime.sources)


@pytest.mark.parametrize("kind", servers.SERVERS)
def test_a_light_check_proves_freshness_and_misses_nothing_new(profile, kind):
    with servers.SERVERS[kind](profile) as linked:
        come_to_rest(profile)
        before = datetime.now(UTC)
        imports = profile.python("-X", "importtime", "-m", "hermes_proactive.jobs", "sync").stderr
        assert SLOW_TO_LOAD.isdisjoint(imports.split())
        assert all(health.read_at > before for health in healths(profile))

        known = count_refs(profile)
        come_to_rest(profile)
        linked.add_something()
        assert profile.tick("sync")
        assert count_refs(profile) == known + 1


def test_the_note_is_sealed_and_goes_with_any_change(profile, feed):
    mark = profile.home.run / "wake-on-change-sync"
    note = json.loads(mark.read_text())["note"]
    for readable in (mark.read_bytes(), b64decode(note["content"])):
        assert ME.encode() not in readable
        assert b"calendar_url" not in readable
    with open_runtime(profile.home) as runtime, runtime.changing():
        pass
    assert not mark.exists()


def test_a_damaged_note_starts_a_whole_run(profile, feed):
    mark = profile.home.run / "wake-on-change-sync"
    rest = json.loads(mark.read_text())
    rest["note"]["content"] = rest["note"]["content"][8:]
    mark.write_text(json.dumps(rest))
    assert profile.tick("sync")


def test_an_edit_of_the_settings_starts_a_whole_run(profile, feed):
    profile.configure(sources=[])
    asked = feed.requests
    assert profile.tick("sync")
    assert feed.requests == asked


def test_another_reading_of_a_source_ends_the_rest(profile, feed):
    with Turns(profile.home).source_lock("any"):
        pass
    assert profile.tick("sync")


def test_a_server_that_fails_becomes_stale_and_is_not_rested_on(profile, feed):
    feed.status = HTTPStatus.SERVICE_UNAVAILABLE
    assert profile.tick("sync")
    assert profile.tick("sync")
    assert not healths(profile)[0].complete


def test_a_slow_server_is_left_to_the_whole_run(profile, feed, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", profile.variables["REQUESTS_CA_BUNDLE"])
    monkeypatch.setattr(quick_sync, "start_log", lambda _: None)
    monkeypatch.setattr("hermes_proactive.adapters.sources.feed.HEAD_START_SECONDS", 0)
    assert quick_sync.check(profile.home).is_idle
    monkeypatch.setattr(quick_sync, "SECONDS", 0)
    assert quick_sync.check(profile.home) == quick_sync.Finding()


def test_a_server_that_asks_for_a_pause_is_not_asked_again(profile, feed):
    feed.status = HTTPStatus.TOO_MANY_REQUESTS
    asked = feed.requests
    assert profile.tick("sync")
    profile.tick("sync")
    assert feed.requests == asked + 1
    assert healths(profile)[0].retry_at


def test_a_refused_password_is_tried_once(profile):
    with servers.imap(profile) as linked:
        with open_runtime(profile.home) as runtime:
            secrets = secrets_of(runtime.store.binding)
            name = runtime.settings.sources[0].secret_name
        come_to_rest(profile)
        secrets.set(name, "revoked")
        assert profile.tick("sync")
        profile.tick("sync")
        assert (linked.server.root / "log").read_text().count("auth failed") == 1
    (health,) = healths(profile)
    assert health.needs_login
    assert health.cursor[REFUSED_LOGIN][0] == 1


def test_files_beside_a_server_are_checked_too(profile, feed, tmp_path):
    folder = tmp_path / "mail"
    folder.mkdir()
    (folder / "first.eml").write_bytes(raw_mail("first", "The cafeteria is closed."))
    entries = json.loads(profile.home.config.read_text())["sources"]
    profile.configure(sources=[*entries, {"type": "mail", "path": str(folder)}])
    time.sleep(SETTLING_SECONDS)
    come_to_rest(profile)
    (folder / "second.eml").write_bytes(servers.new_mail())
    assert profile.tick("sync")
    assert "reply_owed" in profile.command("list", "--json")


def test_outlooks_token_is_renewed_and_kept_by_a_quick_check(profile):
    with dovecot.running_dovecot() as server:
        account = server.account()
        profile.variables |= {"REQUESTS_CA_BUNDLE": server.ca_file, "no_proxy": "*"}
        with FakeMicrosoft(server.root, account.user) as microsoft:
            microsoft.lifetime = 60  # so that each pull needs a new token
            grant = {"grant_type": "", "device_code": f"{READ_SCOPE} offline_access openid profile"}
            tokens = Tokens.from_answer(microsoft.token(grant))
            login = {"client_id": CLIENT_ID, "authority": f"{microsoft.url}/common", "user": ""}
            servers.link(profile, account.entry | login | {"type": "outlook"}, tokens.as_secret())
            profile.tick("sync")
            assert healths(profile)[0].cause == ""
            come_to_rest(profile)
            assert not profile.tick("sync")
            assert microsoft.redeemed == microsoft.refresh_tokens[:-1]
            assert len(microsoft.redeemed) >= 3
