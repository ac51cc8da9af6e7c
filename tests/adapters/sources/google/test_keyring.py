"""Logins in a real Secret Service, on a bus of the test's own."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.mail import ME
from tests.support.secret_service import desktop_session

pytestmark = [
    pytest.mark.google,
    pytest.mark.skipif(sys.platform != "linux", reason="the Secret Service is Linux's"),
]


@pytest.fixture
def desktop(google, scratch_home):
    with desktop_session(scratch_home) as variables:
        yield variables


CREATE = f"""
from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
settings = parse_settings({json.dumps({"me": ME, "timezone": "UTC"})})
print(create_profile(Home.current(), settings, "keyring"))
"""


def test_a_login_lives_only_in_the_keyring_which_is_named_when_out_of_reach(
    google, desktop, client_file, scratch_home
):
    def run(*words, variables=desktop):
        done = subprocess.run(
            [sys.executable, *words], env=variables, capture_output=True, text=True, timeout=120
        )
        return done.stdout + done.stderr

    assert run("-c", CREATE) == "keyring\n"
    connect = ("-m", "hermes_proactive", "connect", "google")
    link = re.search(
        r"^http\S+", run(*connect, "--no-browser", "--client", str(client_file)), re.M
    )[0]
    assert "Connected." in run(*connect, "--redirect", google.consent(link))
    google.log.clear()
    run("-m", "hermes_proactive.jobs", "sync")
    assert [call.status for call in google.calls("history.list|events.list")] == [200, 200]
    assert not any(
        b"canary" in path.read_bytes() for path in scratch_home.rglob("*") if path.is_file()
    )

    cron = {name: value for name, value in desktop.items() if not name.startswith(("DBUS", "XDG"))}
    said = run("-m", "hermes_proactive.jobs", "sync", variables=cron)
    assert ("keyring" in said, "Google" in said) == (True, False)
