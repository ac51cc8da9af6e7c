"""When the snapshot job may rest, and what becomes of the minutes that its launcher confirms."""

from datetime import timedelta

import pytest

from hermes_proactive.adapters import quick
from hermes_proactive.adapters.quick import marks
from hermes_proactive.app.confirmed import take_up_confirmations
from hermes_proactive.app.presence.recording import record
from hermes_proactive.jobs.resting import resting_afterwards
from hermes_proactive.model.presence import DeskState, Snapshot
from tests.support.profile import Profile


@pytest.fixture(autouse=True)
def unchanging_desk(monkeypatch):
    monkeypatch.setattr(quick, "sign", lambda *_: 7)


def rest_after(profile, **snapshot):
    with profile.runtime() as runtime, resting_afterwards(runtime, "snapshot"):
        record(runtime, Snapshot(at=profile.now, **snapshot))
    return marks.read_rest(str(profile.home.state), "snapshot")


@pytest.mark.parametrize(
    ("config", "snapshot", "rests"),
    [
        ({}, {"app": "firefox", "idle_seconds": 1}, True),
        ({}, {"app": "zoom", "idle_seconds": 1}, False),
        ({}, {"app": "vlc", "fullscreen": True, "idle_seconds": 900, "cpu_percent": 0}, False),
        ({}, {"idle_seconds": None}, False),
        ({"presence": {"titles": True}}, {"app": "firefox", "idle_seconds": 1}, False),
        ({"companion": {"enabled": True}}, {"app": "firefox", "idle_seconds": 1}, False),
        ({"companion": {"enabled": True}}, {"app": "firefox", "idle_seconds": 900}, True),
    ],
)
def test_it_rests_only_where_the_sign_shows_every_change(tmp_path, config, snapshot, rests):
    assert (rest_after(Profile(tmp_path, **config), **snapshot) is not None) == rests


def test_confirmed_minutes_count_as_seen(tmp_path):
    profile = Profile(tmp_path)
    rest = rest_after(profile, app="firefox", idle_seconds=1)
    profile.now += timedelta(minutes=20)
    confirmation = marks.Confirmation(since=rest.since, at=profile.now.timestamp())
    marks.write_confirmation(str(profile.home.state), "snapshot", confirmation)
    with profile.runtime() as runtime:
        take_up_confirmations(runtime)
        seen = runtime.store.seen.get()
        assert runtime.store.apps_new_until.get("app:firefox")
    assert seen.state(profile.now) == DeskState.ACTIVE
    assert (seen.span.app, seen.span.minutes) == ("firefox", 21)


def test_a_reply_ends_the_rest(tmp_path):
    profile = Profile(tmp_path)
    assert rest_after(profile, app="firefox", idle_seconds=1)
    with profile.runtime() as runtime, runtime.changing():
        pass
    assert marks.read_rest(str(profile.home.state), "snapshot") is None
