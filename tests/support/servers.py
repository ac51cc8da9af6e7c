"""Link an `Installed` profile to each kind of server. Each gives a `Linked`.

IMAP is a real Dovecot and CalDAV a real Radicale. The calendar address and Google are stand-ins.
"""

import ssl
import threading
from collections.abc import Callable
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.wiring import open_runtime
from tests.support import caldav, dovecot
from tests.support.google import FakeGoogle
from tests.support.mail import ics, raw_mail, vevent


class Linked(NamedTuple):
    server: Any
    add_something: Callable[[], object]  # a mail, or an event tomorrow


def new_mail():
    return raw_mail("ask", "Could you send me the contract?", sent_at=datetime.now(UTC))


def new_event():
    day = datetime.now(UTC) + timedelta(days=1)
    return ics(vevent("new", start=f":{day:%Y%m%d}T090000Z", end=f":{day:%Y%m%d}T100000Z"))


def link(profile, entry, secret):
    profile.configure(sources=[entry])
    with open_runtime(profile.home) as runtime:
        secrets_of(runtime.store.binding).set(runtime.settings.sources[0].secret_name, secret)


@contextmanager
def imap(profile):
    with dovecot.running_dovecot() as server:
        account = server.account()
        link(profile, account.entry, dovecot.PASSWORD)
        yield Linked(server, lambda: account.add(new_mail(), received=datetime.now(UTC)))


@contextmanager
def calendar_server(profile):
    with caldav.account_on("radicale") as account:
        link(profile, account.entry().model_dump(mode="json"), caldav.PASSWORD)
        yield Linked(account, lambda: account.put("new", new_event()))


class _Feed(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        tag = str(len(server.calendar))
        status = server.status
        if status == HTTPStatus.OK and self.headers["If-None-Match"] == tag:
            status = HTTPStatus.NOT_MODIFIED
        self.send_response(status)
        self.send_header("ETag", tag)
        self.end_headers()
        if status == HTTPStatus.OK:
            self.wfile.write(server.calendar)

    def log_message(self, *_):
        pass


@contextmanager
def calendar_address(profile):
    folder = profile.home.root
    dovecot.write_certificate(folder)
    profile.variables["REQUESTS_CA_BUNDLE"] = str(folder / "cert.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    with ThreadingHTTPServer((dovecot.HOST, 0), _Feed) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.calendar = ics()
        server.status = HTTPStatus.OK
        server.requests = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"https://{dovecot.HOST}:{server.server_port}/work.ics"
        link(profile, {"type": "calendar_url", "name": "Work"}, url)
        try:
            yield Linked(server, lambda: setattr(server, "calendar", new_event()))
        finally:
            server.shutdown()


@contextmanager
def google(profile):
    profile.configure(sources=[])
    with FakeGoogle() as fake:
        with open_runtime(profile.home) as runtime:
            fake.link(runtime)
        yield Linked(fake, lambda: fake.account().add(new_mail(), at=datetime.now(UTC)))


SERVERS = {
    "IMAP": imap,
    "CalDAV": calendar_server,
    "calendar address": calendar_address,
    "Google": google,
}
