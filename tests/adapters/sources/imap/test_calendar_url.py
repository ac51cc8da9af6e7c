import gzip
import json
import ssl
import threading
import time
import traceback
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.calendars import webcal
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.settings.parsing import parse_settings
from tests.support.contract import Mirror
from tests.support.dovecot import HOST, MemorySecrets, write_certificate
from tests.support.mail import ME, OWNER, ics, vevent
from tests.support.profile import Profile, run_cli

PATH = "/private-canary/basic.ics"
ONE = ics(vevent("a"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, headers, body = self.server.pages[self.path]
        if headers.get("ETag", "none") == self.headers["If-None-Match"]:
            status, body = 304, b""
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    write_certificate(tmp_path)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.handle_error = lambda *_: None
        server.root = f"https://{HOST}:{server.server_port}"
        server.url, server.pages, server.requests = server.root + PATH, {PATH: (200, {}, ONE)}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mirror(site):
    settings = parse_settings(
        {"me": ME, "timezone": "UTC", "sources": [{"type": "calendar_url", "name": "My work"}]}
    )
    (entry,) = settings.sources
    return Mirror(
        lambda: webcal.calendar_url_source(
            entry, settings, OWNER, MemorySecrets({entry.secret_name: site.url})
        )
    )


def titles(mirror):
    return sorted(event.title for event in mirror.events.values())


def failure(mirror):
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    assert "canary" not in "".join(traceback.format_exception(caught.value)) + json.dumps(
        mirror.cursor
    )
    return caught.value


def test_changes_arrive_and_a_whole_calendar_may_be_empty(site, mirror):
    mirror.sync()
    assert titles(mirror) == ["Design review"]
    site.pages[PATH] = (
        200,
        {"Content-Encoding": "gzip"},
        gzip.compress(ics(vevent("b", title="회의"))),
    )
    mirror.sync()
    assert titles(mirror) == ["회의"]
    site.pages[PATH] = (200, {}, ics())
    mirror.sync()
    assert titles(mirror) == []


def test_requests_are_conditional_until_the_horizon_moves(site, mirror):
    far = vevent("b", start=":20270406T090000Z", end=":20270406T100000Z", title="Far")
    modified = "Mon, 01 Mar 2027 08:00:00 GMT"
    site.pages[PATH] = (200, {"ETag": '"1"', "Last-Modified": modified}, ics(vevent("a"), far))
    mirror.sync()
    assert mirror.sync() == [] and titles(mirror) == ["Design review"]
    assert (site.requests[1]["If-None-Match"], site.requests[1]["If-Modified-Since"]) == (
        '"1"',
        modified,
    )
    mirror.now += timedelta(1)
    mirror.sync()
    assert titles(mirror) == ["Design review", "Far"]


def test_new_stamps_alone_are_not_parsed(site, mirror, monkeypatch):
    site.pages[PATH] = (200, {}, ics(vevent("a", "DTSTAMP:20270301T120000Z")))
    mirror.sync()
    site.pages[PATH] = (200, {}, ics(vevent("a", "DTSTAMP:20270301T120500Z")))
    monkeypatch.delattr("hermes_proactive.adapters.sources.calendars.ical.parse_calendar")
    before = mirror.cursor
    mirror.sync()
    assert mirror.cursor == before


@pytest.mark.parametrize(
    "page, code",
    [
        ((200, {}, b""), "not_calendar"),
        ((200, {}, b"<html>Sign in to see /private-canary/</html>"), "not_calendar"),
        ((200, {}, ONE[:-30]), "calendar_truncated"),
        ((200, {"Content-Length": "9999"}, ONE), "calendar_down"),
        ((200, {"Content-Encoding": "gzip"}, ONE), "calendar_down"),
        ((204, {}, b""), "calendar_http"),
        ((304, {}, b""), "calendar_http"),
        ((404, {}, ics()), "calendar_http"),
        ((500, {}, b""), "calendar_http"),
        ((302, {"Location": PATH}, b""), "calendar_down"),
    ],
)
def test_a_bad_answer_is_stale_and_not_empty(site, mirror, page, code):
    mirror.sync()
    site.pages[PATH] = page
    assert failure(mirror).code == code
    assert titles(mirror) == ["Design review"]


def test_a_withdrawn_address_names_the_command_and_a_busy_server_is_left_alone(site, mirror):
    site.pages[PATH] = (401, {}, b"")
    problem = failure(mirror)
    assert problem.needs_login and problem.fix.endswith("connect calendar --name 'My work'")
    site.pages[PATH] = (503, {"Retry-After": "900"}, b"")
    problem = failure(mirror)
    assert (problem.needs_login, problem.retry_after) == (False, 900)


def endless():
    while True:
        time.sleep(0.01)
        yield b"X"


def test_a_redirect_is_followed_within_https_only(site, mirror):
    site.pages = {PATH: (301, {"Location": "/moved"}, endless()), "/moved": (200, {}, ONE)}
    mirror.sync()
    assert titles(mirror) == ["Design review"]
    site.pages[PATH] = (302, {"Location": site.url.replace("https", "http")}, b"")
    assert failure(mirror).code == "calendar_insecure"


def test_size_and_time_are_limited(site, mirror, monkeypatch):
    monkeypatch.setattr(limits, "CALENDAR_BYTES", limits.MB)
    site.pages[PATH] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 3 * limits.MB))
    assert failure(mirror).code == "calendar_limit"
    monkeypatch.setattr(webcal, "SECONDS", 0.3)
    site.pages[PATH] = (200, {}, endless())
    assert failure(mirror).code == "calendar_down"


def test_the_certificate_is_verified(site, mirror):
    site.url = site.url.replace(HOST, "localhost")
    assert "SSL" in failure(mirror).cause and not site.requests


def test_connect_keeps_the_address_only_among_the_secrets(site, tmp_path, scratch_home):
    profile = Profile(tmp_path, sources=[])
    outputs = [
        run_cli("connect", "calendar", input=f" {site.url.replace('https', 'webcal')}\r\n").output
    ]
    profile.run("sync")
    with profile.runtime() as runtime:
        assert [
            booking.event.title for booking in runtime.store.events.ending_after(profile.now)
        ] == ["Design review"]
    site.pages[PATH] = (410, {}, b"")
    profile.run("sync", "gate", "deliver")
    assert "connect calendar --name calendar-1" in profile.sent[0]
    outputs += [*profile.sent, run_cli("status").output]

    def holders():
        return [
            path.name[:9]
            for path in scratch_home.rglob("*")
            if path.is_file() and b"canary" in path.read_bytes()
        ]

    assert holders() == ["calendar-"] and "canary" not in "".join(outputs)
    run_cli("disconnect", "calendar-1")
    assert holders() == []


def test_connect_adds_a_new_address_once_and_replaces_by_name(site, tmp_path):
    profile = Profile(tmp_path, sources=[])
    site.pages |= {"/two": (200, {}, ONE), "/three": (200, {}, ONE), "/page": (200, {}, b"<html>")}
    for arguments in (
        [site.url],
        [site.url],
        [f"{site.root}/two"],
        [f"{site.root}/three", "--name", "calendar-1"],
    ):
        assert run_cli("connect", "calendar", *arguments).exit_code == 0
    for arguments in (
        [f"{site.root}/page"],
        [site.url.replace("https", "http")],
        [site.url, "--name", site.url],
        [],
    ):
        refused = run_cli("connect", "calendar", *arguments)
        assert refused.exit_code and "canary" not in refused.output
    with profile.runtime() as runtime:
        assert sorted(source.label for source in runtime.sources) == ["calendar-1", "calendar-2"]


def test_it_asks_under_a_name_that_outlook_answers(site, mirror):
    mirror.sync()
    assert site.requests[0]["User-Agent"].startswith("Mozilla/5.0 (compatible; hermes-proactive/")
