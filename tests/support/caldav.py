"""Real Radicale and Xandikos on loopback, behind a front that counts and spoils requests."""

import atexit
import http.client
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from hermes_proactive.model.settings.sources import CaldavSource
from tests.support.dovecot import write_certificate
from tests.support.mail import ME
from tests.support.needs import tool_venv
from tests.support.profile import run_cli

HOST = "127.0.0.1"
SERVERS = ("radicale", "xandikos")
USER, PASSWORD = "dana", "pässword"
LOGIN = {"Authorization": "Basic " + b64encode(f"{USER}:{PASSWORD}".encode()).decode()}
XML = LOGIN | {"Content-Type": "text/xml"}
TOM = "tom@example.org"
HOMES = {"radicale": "/dana/", "xandikos": "/dana/calendars/"}
WRITES = ("PUT", "DELETE", "POST")


def _command(name, folder, port):
    program = tool_venv(name) / name
    if name == "xandikos":
        places = ["-d", folder / "data", "--state-dir", folder / "state"]
        listening = ["--no-detect-systemd", "-l", HOST, "-p", port]
        users = ["--defaults", "--trust-x-remote-user-from", HOST]
        return [program, "multi-user", *listening, *places, *users]
    (folder / "users").write_text(f"{USER}:{PASSWORD}", encoding="utf-8")
    (folder / "config").write_text(
        f"[server]\nhosts = {HOST}:{port}\n[storage]\nfilesystem_folder = {folder / 'data'}\n"
        f"[auth]\ntype = htpasswd\nhtpasswd_filename = {folder / 'users'}\n"
        "htpasswd_encryption = plain\ndelay = 0\n"
    )
    return [program, "--config", folder / "config"]


@cache
def port_of(name):
    """Start a server, which all tests of this process share."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    folder = Path(tempfile.mkdtemp(prefix=name))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with (folder / "log").open("w") as log:
        command = [str(part) for part in _command(name, folder, port)]
        process = subprocess.Popen(command, stdout=log, stderr=log)
    atexit.register(process.wait)
    atexit.register(process.kill)
    while process.poll() is None:
        with suppress(OSError), socket.create_connection((HOST, port)):
            return port
        time.sleep(0.05)
    raise RuntimeError((folder / "log").read_text())


class Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple = ()


class Request(NamedTuple):
    method: str
    path: str
    body: bytes
    headers: dict


class Account:
    """One fresh calendar, reached by the product at `url` and by the test directly.

    `before(request)` may answer in the server's place. `after(request, answer)` may give another
    answer.
    """

    def __init__(self, name):
        self.name, self.port = name, port_of(name)
        self.url = ""
        self.requests, self.made = [], []
        self.before = lambda request: None
        self.after = lambda request, answer: answer
        self.busy = threading.RLock()
        if name == "xandikos":
            self._give_address(USER, ME)
            self._give_address("tom", TOM)
        self.path = self.add_calendar("Home")

    def _give_address(self, user, address):
        body = (
            '<propertyupdate xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>'
            f"<c:calendar-user-address-set><href>mailto:{address}</href>"
            "</c:calendar-user-address-set></prop></set></propertyupdate>"
        )
        answer = self.ask("PROPPATCH", f"/{user}/", body.encode(), XML, user)
        assert answer.status == 207, answer

    def ask(self, method, path, body=b"", headers=LOGIN, user=USER):
        headers = {**headers, "X-Remote-User": user}  # Xandikos leaves logins to its front
        connection = http.client.HTTPConnection(HOST, self.port, timeout=60)
        try:
            with self.busy:
                connection.request(method, path, body, headers)
                answer = connection.getresponse()
                return Answer(answer.status, answer.read(), tuple(answer.getheaders()))
        finally:
            connection.close()

    def add_calendar(self, title, holds="VEVENT"):
        path = f"{HOMES[self.name]}{uuid4().hex}/"
        body = (
            '<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>'
            f"<displayname>{title}</displayname><c:supported-calendar-component-set>"
            f'<c:comp name="{holds}"/></c:supported-calendar-component-set>'
            "</prop></set></c:mkcalendar>"
        )
        answer = self.ask("MKCALENDAR", path, body.encode(), XML)
        assert answer.status == 201, answer
        self.made.append(path)
        return path

    def put(self, name, content):
        headers = LOGIN | {"Content-Type": "text/calendar; charset=utf-8"}
        content = content.replace(b"BEGIN:VEVENT", b"BEGIN:VEVENT\r\nDTSTAMP:20270101T000000Z")
        answer = self.ask("PUT", f"{self.path}{name}.ics", content, headers)
        assert answer.status in (201, 204), answer

    def delete(self, name):
        assert self.ask("DELETE", f"{self.path}{name}.ics").status in (200, 204)

    def contents(self, folder=None, user=USER):
        """The text of every object in the calendar, or in another folder."""
        folder = folder or self.path
        with self.busy:
            etags = b'<propfind xmlns="DAV:"><prop><getetag/></prop></propfind>'
            listing = self.ask("PROPFIND", folder, etags, XML | {"Depth": "1"}, user)
            assert listing.status == 207, listing
            paths = re.findall(rf"href>({folder}[^<]+)", listing.body.decode())
            return [self.ask("GET", path, user=user).body for path in paths]

    def entry(self, **fields):
        calendars = [{"id": self.url + self.path, "name": "Home"}]
        usual = {
            "name": "dav",
            "account": ME,
            "url": self.url,
            "user": USER,
            "calendars": calendars,
        }
        return CaldavSource(type="caldav", **usual | fields)

    def connect(self, *options, password=PASSWORD):
        """Run `connect caldav`, as the owner would."""
        usual = ("--url", self.url, "--user", USER, "--name", "dav")
        return run_cli("connect", "caldav", ME, *usual, *options, input=password)

    def writes(self):
        return [request for request in self.requests if request.method in WRITES]

    def relay(self, request):
        with self.busy:
            self.requests.append(request)
            answer = self.before(request) or self.ask(*request)
            return self.after(request, answer)


class _Front(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.account.relay(
            Request(self.command, self.path, body, dict(self.headers))
        )
        head = [f"HTTP/1.1 {answer.status} Relayed", f"Content-Length: {len(answer.body)}"]
        for name, value in (*answer.headers, ("Connection", "close")):
            if name.lower() not in ("content-length", "transfer-encoding"):
                head.append(f"{name}: {value}")
        with suppress(OSError):
            self.wfile.write("\r\n".join([*head, "", ""]).encode() + answer.body)

    do_GET = do_PUT = do_POST = do_DELETE = do_OPTIONS = do_PROPFIND = do_REPORT = relay


@contextmanager
def front(account, certificate_folder=None):
    """One more address for an account. With a folder, it is https and its cert.pem is put there."""
    with ThreadingHTTPServer((HOST, 0), _Front) as server:
        server.account, scheme = account, "http"
        if certificate_folder:
            write_certificate(certificate_folder)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate_folder / "cert.pem", certificate_folder / "key.pem")
            server.socket, scheme = context.wrap_socket(server.socket, server_side=True), "https"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{scheme}://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def account_on(name):
    account = Account(name)
    try:
        with front(account) as account.url:
            yield account
    finally:
        for path in account.made:
            account.ask("DELETE", path)
