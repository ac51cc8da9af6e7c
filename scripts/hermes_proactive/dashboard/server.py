"""Serve the page on loopback. A one-time code buys one session cookie; the page has no script."""

import re
import secrets
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs

from jinja2 import Environment, FileSystemLoader

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.log import whereabouts
from hermes_proactive.model.shipped import TEMPLATES

TRIES = 5
_CODE_LENGTH = 8
_CODE_LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"  # none looks like another
# The length of the form that carries the code: under a thousand bytes, such as "14".
_SMALL_LENGTH = re.compile("[0-9]{1,3}")
# What the owner may type around the code's letters, such as the dash in "ACDE-FGHJ".
_SEPARATOR = re.compile(r"\W")
_PAGES = Environment(loader=FileSystemLoader(TEMPLATES / "dashboard"), autoescape=True)


class Dashboard(ThreadingHTTPServer):
    """`look` gives the values of the page, and is called for every view."""

    def __init__(self, port: int, look: Callable[[], dict[str, Any]]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.look = look
        self.tries = TRIES
        self.code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        # Browsers share cookies between ports, so the name keeps two dashboards apart.
        self.cookie = f"proactive{self.server_port}={secrets.token_hex()}"
        # The cookie is sent only to this path, which another server on this machine cannot know.
        self.page_path = f"/{secrets.token_hex(8)}"
        self._guessing = threading.Lock()

    def redeem(self, typed: str) -> bool:
        """Whether that is the code. It works once, and every wrong guess uses up a try."""
        guess = _SEPARATOR.sub("", typed).upper()
        with self._guessing:
            if self.tries == 0:
                return False
            if _is_same_secret(guess, self.code):
                self.tries = 0
                return True
            self.tries -= 1
            return False


class _Handler(BaseHTTPRequestHandler):
    server: Dashboard
    timeout = 30

    def log_message(self, *_: Any) -> None:
        """Requests are not logged."""

    def do_GET(self) -> None:
        """Show the page, or the form for the code."""
        refusal = self._refusal()
        if refusal is not None:
            self.send_error(refusal)
        elif self._has_session():
            self._send_profile()
        else:
            self._send_page(HTTPStatus.OK)

    def do_POST(self) -> None:
        """Take a guess at the code."""
        refusal = self._refusal()
        length = self.headers.get("Content-Length", "")
        if refusal is not None:
            self.send_error(refusal)
        elif not _SMALL_LENGTH.fullmatch(length):
            self.send_error(HTTPStatus.BAD_REQUEST)
        elif self.server.redeem(self._typed_code(int(length))):
            self._send_page(HTTPStatus.SEE_OTHER)
        else:
            self._send_page(HTTPStatus.FORBIDDEN)

    def _refusal(self) -> HTTPStatus | None:
        """Why a request is turned away. Host and Origin keep other web pages out."""
        host = self.headers["Host"]
        port = self.server.server_port
        if host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            return HTTPStatus.FORBIDDEN
        if self.headers["Origin"] not in (None, f"http://{host}"):
            return HTTPStatus.FORBIDDEN
        if self.path not in ("/", self.server.page_path):
            return HTTPStatus.NOT_FOUND
        return None

    def _has_session(self) -> bool:
        cookies = self.headers.get("Cookie", "").split(";")
        return any(_is_same_secret(cookie.strip(), self.server.cookie) for cookie in cookies)

    def _typed_code(self, length: int) -> str:
        form = parse_qs(self.rfile.read(length).decode("latin-1"))
        return form.get("code", [""])[0]

    def _send_profile(self) -> None:
        """An error's text may be personal, so only its code or its place in the source is shown."""
        try:
            self._send_page(HTTPStatus.OK, **self.server.look())
        except Problem as problem:
            self._send_page(HTTPStatus.INTERNAL_SERVER_ERROR, fault=problem.code)
        except Exception as error:
            self._send_page(HTTPStatus.INTERNAL_SERVER_ERROR, fault=whereabouts(error))

    def _send_page(self, status: HTTPStatus, **values: Any) -> None:
        nonce = secrets.token_hex()
        template = _PAGES.get_template("page.html")
        body = template.render(values, nonce=nonce, tries=self.server.tries).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Security-Policy", _security_policy(nonce))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "same-origin")
        if status == HTTPStatus.SEE_OTHER:
            path = self.server.page_path
            cookie = f"{self.server.cookie}; Path={path}; HttpOnly; SameSite=Strict"
            self.send_header("Set-Cookie", cookie)
            self.send_header("Location", path)
        self.end_headers()
        self.wfile.write(body)


def _security_policy(nonce: str) -> str:
    """Allow the page's own style sheet and form, and nothing else."""
    rules = (
        "default-src 'none'",
        f"style-src 'nonce-{nonce}'",
        "form-action 'self'",
        "frame-ancestors 'none'",
        "base-uri 'none'",
    )
    return "; ".join(rules)


def _is_same_secret(given: str, right: str) -> bool:
    return secrets.compare_digest(given.encode(), right.encode())
