"""The code buys one session cookie. The page has no script."""

import re
import secrets
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs

from jinja2 import Environment, FileSystemLoader

from hermes_proactive.model.log import whereabouts
from hermes_proactive.model.shipped import TEMPLATES

_PAGES = Environment(loader=FileSystemLoader(TEMPLATES / "dashboard"), autoescape=True)


class Dashboard(ThreadingHTTPServer):
    def __init__(self, port: int, look: Callable[[], dict[str, Any]]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.look, self.tries, self.lock = look, 5, threading.Lock()
        self.code = "".join(secrets.choice("ACDEFGHJKMNPQRTUVWXY34679") for _ in range(8))
        self.cookie = f"proactive{self.server_port}={secrets.token_hex()}"


def _same(given: str, right: str) -> bool:
    return secrets.compare_digest(given.encode(), right.encode())


class _Handler(BaseHTTPRequestHandler):
    server: Dashboard
    timeout = 30

    def log_message(self, *_: Any) -> None:
        pass

    def _refused(self) -> bool:
        host, port = self.headers["Host"], self.server.server_port
        ours = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        if not ours or self.headers["Origin"] not in (None, f"http://{host}"):
            self.send_error(403)
        elif self.path != "/":
            self.send_error(404)
        else:
            return False
        return True

    def do_GET(self) -> None:
        if self._refused():
            return
        if not any(
            _same(one.strip(), self.server.cookie)
            for one in self.headers.get("Cookie", "").split(";")
        ):
            self._page(200)
            return
        try:
            self._page(200, **self.server.look())
        except Exception as error:  # its text may be personal
            self._page(500, fault=getattr(error, "code", None) or whereabouts(error))

    def do_POST(self) -> None:
        if self._refused():
            return
        server, length = self.server, self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,3}", length):
            self.send_error(400)
            return
        typed = parse_qs(self.rfile.read(int(length)).decode("latin-1")).get("code", [""])[0]
        with server.lock:
            right = server.tries > 0 and _same(re.sub(r"\W", "", typed).upper(), server.code)
            server.tries = 0 if right else max(server.tries - 1, 0)
        self._page(303 if right else 403)

    def _page(self, status: int, **values: Any) -> None:
        nonce = secrets.token_hex()
        body = (
            _PAGES.get_template("page.html")
            .render(values, nonce=nonce, tries=self.server.tries)
            .encode()
        )
        policy = f"default-src 'none'; style-src 'nonce-{nonce}'; form-action 'self'; frame-ancestors 'none'"
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Security-Policy", f"{policy}; base-uri 'none'")
        self.send_header("Cache-Control", "no-store")
        if status == 303:
            self.send_header("Set-Cookie", f"{self.server.cookie}; HttpOnly; SameSite=Strict")
            self.send_header("Location", "/")
        self.end_headers()
        self.wfile.write(body)
