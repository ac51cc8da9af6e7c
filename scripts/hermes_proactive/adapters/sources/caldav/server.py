"""Asking a CalDAV server. Nothing here changes anything on it.

A sync uses this and not the caldav library, which takes far longer to import than to ask.
"""

from __future__ import annotations

import shlex
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

import requests
import urllib3
from requests.auth import HTTPBasicAuth

from hermes_proactive.adapters.sources.caldav.presets import check_is_private, is_on_this_machine
from hermes_proactive.adapters.sources.calendars.download import (
    SECONDS,
    USER_AGENT,
    read_body,
    seconds_to_wait,
)
from hermes_proactive.model.errors import SourceProblem

if TYPE_CHECKING:
    from hermes_proactive.model.settings.sources import CaldavSource

NAMESPACES = {
    "d": "DAV:",
    "c": "urn:ietf:params:xml:ns:caldav",
    "cs": "http://calendarserver.org/ns/",
}
_DECLARATIONS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
# Servers pass these on from an event's text, although XML forbids them.
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\r\n"))
_CALENDAR_IS_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Member(NamedTuple):
    """What a server says about one path."""

    href: str
    status: int
    properties: Element  # those that it has

    def text(self, name: str) -> str:
        return self.properties.findtext(name, "", NAMESPACES).strip()

    def has(self, name: str) -> bool:
        return self.properties.find(name, NAMESPACES) is not None


class Server:
    """One login at one server."""

    def __init__(self, entry: CaldavSource, password: str) -> None:
        self.entry = entry
        self.auth = HTTPBasicAuth((entry.user or entry.account).encode(), password.encode())
        self.session = requests.Session()
        self.session.headers["User-Agent"] = USER_AGENT
        # So that a password for this machine is never handed to a proxy.
        self.session.trust_env = not is_on_this_machine(entry.url)

    @property
    def certificates(self) -> str | bool:
        """Whom to trust, as `requests` takes it."""
        return self.entry.ca_file or True

    def properties(self, url: str, wanted: str, *, depth: int) -> list[Member]:
        """Some properties of a path and, at depth 1, of all that it holds."""
        return self._ask("PROPFIND", url, xml("d:propfind", f"<d:prop>{wanted}</d:prop>"), depth)

    def report(self, url: str, name: str, content: str, *, depth: int) -> list[Member]:
        return self._ask("REPORT", url, xml(name, content), depth)

    def redirection(self, url: str) -> str | None:
        """Where a path points, as written. No password is sent."""
        with self._request("GET", url) as answer:
            return self.session.get_redirect_target(answer)

    def refusal(self, status: int, wait: float = 0) -> SourceProblem:
        """The problem that an unexpected status stands for."""
        name = self.entry.name
        command = _connect_command(self.entry)
        if status == HTTPStatus.UNAUTHORIZED:
            return SourceProblem(
                "caldav_login",
                command=command,
                needs_login=True,
                retry_after=wait,
                label=name,
            )
        if status in _CALENDAR_IS_GONE or 300 <= status < 400:
            return SourceProblem("caldav_moved", command=command)
        return SourceProblem("calendar_http", status=status, retry_after=wait)

    def _ask(self, method: str, url: str, body: str, depth: int) -> list[Member]:
        deadline = time.monotonic() + SECONDS
        headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        with self._request(method, url, body, headers, self.auth) as answer:
            if answer.status_code != HTTPStatus.MULTI_STATUS:
                raise self.refusal(answer.status_code, seconds_to_wait(answer))
            return _members(read_body(answer, deadline))

    @contextmanager
    def _request(
        self,
        method: str,
        url: str,
        body: str = "",
        headers: Mapping[str, str] | None = None,
        auth: HTTPBasicAuth | None = None,
    ) -> Iterator[requests.Response]:
        check_is_private(url)
        with (
            network_problems(),
            self.session.request(
                method,
                url,
                data=body.encode(),
                headers=headers,
                auth=auth,
                verify=self.certificates,
                allow_redirects=False,
                stream=True,
                timeout=SECONDS,
            ) as answer,
        ):
            yield answer


def log_in(entry: CaldavSource, password: str | None) -> Server:
    """The server of a linked account, given what the secret store holds for it."""
    if not password:
        command = _connect_command(entry)
        raise SourceProblem(
            "caldav_login-missing",
            command=command,
            needs_login=True,
            label=entry.name,
        )
    return Server(entry, password)


def _connect_command(entry: CaldavSource) -> str:
    """What the owner runs to give the password again."""
    return f"hermes-proactive connect caldav --name {shlex.quote(entry.name)}"


@contextmanager
def network_problems() -> Iterator[None]:
    """Turn a failure to reach the server into a problem."""
    try:
        yield
    except requests.exceptions.SSLError:
        raise SourceProblem("caldav_certificate") from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise SourceProblem("calendar_down", error=type(error).__name__) from None


def xml(name: str, content: str) -> str:
    return f'<?xml version="1.0" encoding="utf-8"?><{name} {_DECLARATIONS}>{content}</{name}>'


def _members(body: bytes) -> list[Member]:
    """Read a multistatus. Anything else is a problem, and never an empty calendar."""
    try:
        root = fromstring(body.translate(None, _CONTROL_BYTES).decode(errors="replace"))
    except ParseError:
        raise SourceProblem("caldav_answer") from None
    if root.tag != "{DAV:}multistatus":
        raise SourceProblem("caldav_answer")

    members = []
    for response in root.iterfind("d:response", NAMESPACES):
        properties = Element("prop")
        for group in response.iterfind("d:propstat", NAMESPACES):
            if _status(group) == HTTPStatus.OK:
                properties.extend(group.findall("d:prop/*", NAMESPACES))
        href = response.findtext("d:href", "", NAMESPACES).strip()
        members.append(Member(href, _status(response), properties))
    return members


def _status(element: Element) -> int:
    """The number in an element's status line, such as `HTTP/1.1 404 Not Found`."""
    _, number, *_ = element.findtext("d:status", "HTTP/1.1 200", NAMESPACES).split()
    return int(number)
