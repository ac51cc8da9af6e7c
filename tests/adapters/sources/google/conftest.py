import json

import pytest

from hermes_proactive.adapters.secrets import FileSecrets
from hermes_proactive.adapters.sources.google import gmail
from hermes_proactive.adapters.sources.google.sources import google_sources
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from tests.support.google import CLIENT_ID, CLIENT_SECRET, FakeGoogle
from tests.support.mail import ME, OWNER
from tests.support.profile import Profile


class Clock:
    """Stands in for `time`, so that keeping to the quota takes none."""

    now = 1000.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(gmail, "time", clock := Clock())
    return clock


@pytest.fixture
def google(clock, monkeypatch):
    with FakeGoogle() as fake:
        fake.clock = clock.monotonic
        monkeypatch.setenv("HERMES_PROACTIVE_GOOGLE_EMULATOR", fake.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in (
            "OAUTHLIB_INSECURE_TRANSPORT",
            "OAUTHLIB_RELAX_TOKEN_SCOPE",
        ):  # a login sets them
            monkeypatch.setenv(name, "")
        yield fake


@pytest.fixture
def dana(google):
    return google.account()


@pytest.fixture
def secrets(tmp_path):
    return FileSecrets(tmp_path / "secrets" / "profile")


@pytest.fixture
def source_of(secrets):
    def make(entry, medium, owner=OWNER, **config):
        settings = parse_settings({"me": ME, "timezone": owner.timezone, **config})
        sources = google_sources(entry, Home.current(), settings, owner, secrets)
        return next(source for source in sources if source.medium == medium)

    return make


@pytest.fixture
def profile(google, tmp_path):
    return Profile(tmp_path, sources=[])


@pytest.fixture
def client_file(tmp_path):
    path = tmp_path / "client secret.json"
    path.write_text(
        json.dumps({"installed": {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}})
    )
    return path
