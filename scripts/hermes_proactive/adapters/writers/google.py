"""Writes to Gmail and Calendar, each one request on a fresh connection. Google's own transports repeat a lost one."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formataddr
from typing import Any
from urllib.parse import quote

import requests
from urllib3.exceptions import ConnectTimeoutError

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.google import load_login, reading_login, write_secret
from hermes_proactive.adapters.sources.google.client import Client
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.proposals import CHANGED, Proposal, Write

Call = Callable[..., requests.Response]
TIMEOUT = 20
_OFFLINE = Receipt("not_sent", "Google could not be asked.")


def as_mime(write: Write) -> EmailMessage:
    mail = EmailMessage(policy.SMTP.clone(max_line_length=998))
    for name, people in (("From", [write.sender]), ("To", write.to), ("Cc", write.cc)):
        if people:
            mail[name] = ", ".join(formataddr((one.name, one.email)) for one in people)
    mail["Subject"] = write.title
    if write.parents:
        mail["In-Reply-To"], mail["References"] = write.parents[-1], " ".join(write.parents)
    mail.set_content(write.body)
    return mail


def _get(call: Call, path: str, **query: str) -> Any:
    answer = call("GET", path, params=query)
    answer.raise_for_status()
    return answer.json()


class Google:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def _open(self, write: Write, *, writing: bool) -> Call:
        secrets, account, home = (
            secrets_of(self._runtime.store.binding),
            write.account,
            self._runtime.home,
        )
        login = (
            load_login(secrets, write_secret(account))
            if writing
            else reading_login(secrets, account, home)
        )
        if login is None:
            raise Problem("google_login", "Run: hermes-proactive connect google")
        client = Client(login)
        client.refresh()
        root = login.url("gmail.googleapis.com") + "gmail/v1/users/me/"
        if write.event:
            root = f"{login.url('www.googleapis.com')}calendar/v3/calendars/{quote(write.handle['calendar'], '')}/"

        def call(method: str, path: str, etag: str | None = None, **more: Any) -> requests.Response:
            def sign(request: Any) -> Any:  # given as `auth`, so that no .netrc replaces it
                request.headers["Authorization"] = f"Bearer {client.credentials.token}"
                return request

            more |= {"auth": sign, "headers": {"If-Match": etag}, "allow_redirects": False}
            return requests.request(method, root + path, timeout=TIMEOUT, **more)

        return call

    def perform(self, proposal: Proposal) -> Receipt:
        write = proposal.write
        try:
            call = self._open(write, writing=True)
            request = _event_request(call, write) if write.event else _mail_request(write)
        except Problem as problem:
            return Receipt(
                "not_sent", str(problem).replace("connect google", "connect google --write")
            )
        except OSError:
            return _OFFLINE
        if request is None:
            return Receipt("not_sent", CHANGED)
        try:
            answer = call(**request)
        except OSError as error:  # a failure to resolve or connect is a ConnectTimeoutError
            unsent = isinstance(
                getattr(error.args and error.args[0], "reason", None), ConnectTimeoutError
            )
            return _OFFLINE if unsent else Receipt("unknown")
        status, ours = answer.status_code, answer.content.lstrip().startswith(b"{")
        if status == 204 or (status == 200 and ours):
            return Receipt("sent")
        if 400 <= status < 500 and status != 408 and ours:
            return Receipt(
                "not_sent", CHANGED if status in (410, 412) else f"Google refused ({status})."
            )
        return Receipt("unknown")

    def happened(self, proposal: Proposal) -> bool:
        write = proposal.write
        call = self._open(write, writing=False)
        if write.event:
            event = _get(call, f"events/{write.handle['id']}")
            if write.response:
                return any(
                    one.get("self") and one["responseStatus"] == write.response
                    for one in event["attendees"]
                )
            if event["status"] == "cancelled" or write.verb == "remove":
                return event["status"] == "cancelled" and write.verb == "remove"
            return datetime.fromisoformat(event["start"]["dateTime"]) == write.start
        wanted, label = _gist(as_mime(write)), "SENT" if write.verb == "send" else "DRAFT"
        for one in _get(call, f"threads/{write.handle['thread']}", format="minimal")["messages"]:
            if (
                label in one.get("labelIds", ())
                and int(one["internalDate"]) / 1000 > proposal.at.timestamp() - 900
            ):
                raw = urlsafe_b64decode(
                    _get(call, f"messages/{one['id']}", format="raw")["raw"] + "=="
                )
                if _gist(message_from_bytes(raw, policy=policy.SMTP)) == wanted:
                    return True
        return False


def _gist(mail: Any) -> object:
    return [one.addr_spec for one in mail["To"].addresses], mail.get_body().get_content().split()


def _mail_request(write: Write) -> dict[str, Any]:
    message = {
        "raw": urlsafe_b64encode(as_mime(write).as_bytes()).decode(),
        "threadId": write.handle["thread"],
    }
    path, body = (
        ("messages/send", message) if write.verb == "send" else ("drafts", {"message": message})
    )
    return {"method": "POST", "path": path, "json": body}


def _event_request(call: Call, write: Write) -> dict[str, Any] | None:
    """None if the event is not as it was approved."""
    handle = write.handle
    ends = {"start": write.start, "end": write.end}
    body: Any = {
        name: {"dateTime": at.isoformat(), "timeZone": write.zone}
        for name, at in ends.items()
        if at
    }
    request = {"params": {"sendUpdates": "all" if write.to else "none"}}
    if write.verb == "book":
        body |= {"id": handle["id"], "summary": write.title}
        return request | {"method": "POST", "path": "events", "json": body}
    event = _get(call, path := f"events/{handle['id']}")
    if event["etag"] != handle["etag"]:
        return None
    if write.series:
        event = _get(call, path := f"events/{handle['series']}")
    if write.response:  # the list is replaced whole
        guests, answer = event.get("attendees", ()), {"responseStatus": write.response}
        if not any(one.get("self") for one in guests):
            return None
        body = {"attendees": [one | answer if one.get("self") else one for one in guests]}
    method, body = ("DELETE", None) if write.verb == "remove" else ("PATCH", body)
    return request | {"method": method, "path": path, "etag": event["etag"], "json": body}
