"""The processor time of a sync that finds no change on a server, as cron starts it.

IMAP is a real Dovecot and CalDAV a real Radicale. The calendar address and Google are stand-ins.
"""

import ssl
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.wiring import open_runtime
from tests.support import caldav, dovecot
from tests.support.google import FakeGoogle
from tests.support.idle import Installed, cost
from tests.support.needs import ROOT

TARGET = 15  # bare interpreter starts
SYNCS_A_DAY = 288


class Calendar(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.headers["If-None-Match"] == "1"
        self.send_response(HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK)
        self.send_header("ETag", "1")
        self.end_headers()
        if not is_known:
            self.wfile.write((ROOT / "data" / "calendars" / "work.ics").read_bytes())

    def log_message(self, *_):
        pass


def link(profile, entry, secret):
    profile.configure(sources=[entry])
    with open_runtime(profile.home) as runtime:
        secrets_of(runtime.store.binding).set(runtime.settings.sources[0].secret_name, secret)


@contextmanager
def imap(profile, _folder):
    with dovecot.running_dovecot() as server:
        link(profile, server.account().entry, dovecot.PASSWORD)
        yield


@contextmanager
def calendar_server(profile, _folder):
    with caldav.account_on("radicale") as account:
        link(profile, account.entry().model_dump(mode="json"), caldav.PASSWORD)
        yield


@contextmanager
def calendar_address(profile, folder):
    dovecot.write_certificate(folder)
    profile.variables["REQUESTS_CA_BUNDLE"] = str(folder / "cert.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    with ThreadingHTTPServer((dovecot.HOST, 0), Calendar) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"https://{dovecot.HOST}:{server.server_port}/work.ics"
        link(profile, {"type": "calendar_url", "name": "Work"}, url)
        try:
            yield
        finally:
            server.shutdown()


@contextmanager
def google(profile, _folder):
    profile.configure(sources=[])
    with FakeGoogle() as fake:
        with open_runtime(profile.home) as runtime:
            fake.link(runtime)
        yield


SOURCES = {
    "IMAP": imap,
    "CalDAV": calendar_server,
    "calendar address": calendar_address,
    "Google": google,
}


def measure(benchmark):
    with tempfile.TemporaryDirectory() as scratch:
        profile = Installed(Path(scratch))
        for name, linked in SOURCES.items():
            with linked(profile, Path(scratch)):
                profile.tick("sync")
                sync = cost(partial(profile.tick, "sync"), benchmark.size(full=3, tiny=1))
            with open_runtime(profile.home) as runtime:
                were_read = [health.complete for health in runtime.store.health.all()]
            benchmark.require(f"{name} is read to the end", were_read and all(were_read))
            what = f"{name} ({SYNCS_A_DAY * sync.seconds / 60:.1f} minutes a day)"
            benchmark.target(what, sync.starts, at_most=TARGET, unit="starts")
