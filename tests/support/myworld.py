"""myworld, an emulator of Google that others wrote, on loopback and with no way out."""

import socket
import subprocess
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager, suppress

import requests

from hermes_proactive.adapters.sources.google.login import Login
from tests.support.mail import ME, NOW
from tests.support.needs import tool_venv

GMAIL = "gmail.googleapis.com/gmail/v1/users/me"
EVENTS = "www.googleapis.com/calendar/v3/calendars/primary/events"


def _session():
    session = requests.Session()
    session.trust_env = False
    return session


@contextmanager
def serve():
    """Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        tool_venv("myworld") / "myworld",
        "serve",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--no-passthrough",
    ]
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 90
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while True:
                assert server.poll() is None and time.monotonic() < deadline, (
                    "myworld did not start"
                )
                with suppress(requests.ConnectionError), _session() as session:
                    session.get(f"{url}/healthz", timeout=30)
                    break
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


class World:
    """One account. `emails` are seeds in myworld's format, and `spec` may add `faults`."""

    def __init__(self, url, address=ME, now=NOW, emails=(), **spec):
        user = {"email": address, "name": "Dana"}
        servers = {
            "gmail": {"seed": {"user": user, "emails": emails}},
            "calendar": {"seed": {"user": user, "events": []}},
        }
        spec = {
            "name": "proactive",
            "task": "none",
            "now": now.isoformat(),
            "servers": servers,
        } | spec
        with _session() as session:
            made = session.post(f"{url}/envs", json={"spec": spec}, timeout=30)
        assert made.ok, made.text
        self.url, self.address = f"{url}/gw", address
        self.token = made.json()["credentials"]["agent"]["google_access_token"]

    def login(self, scopes=("gmail.readonly", "calendar.readonly")):
        return Login(
            "myworld.apps.googleusercontent.com",
            "myworld",
            self.token,
            scopes,
            self.url,
            account=self.address,
        )

    def call(self, method, path, body=None):
        with _session() as session:
            headers = {"Authorization": f"Bearer {self.token}"}
            answer = session.request(
                method, f"{self.url}/{path}", json=body, headers=headers, timeout=30
            )
        assert answer.ok, answer.text
        return answer.json() if answer.content else None

    def add(self, raw, labels=("INBOX",)):
        """It is dated now."""
        message = {"raw": urlsafe_b64encode(raw).decode(), "labelIds": list(labels)}
        return self.call("POST", f"{GMAIL}/messages", message)["id"]
