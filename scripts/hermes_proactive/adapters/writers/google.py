"""Write to Gmail and Google Calendar.

Google's own transports repeat a request whose answer was lost. So a write does not go through them:
it is one request on a fresh connection, with no redirect.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import field
from datetime import datetime, timedelta
from email import message_from_bytes, policy
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import requests
from urllib3.exceptions import ConnectTimeoutError

from hermes_proactive.adapters.providers import ProviderContext
from hermes_proactive.adapters.sources.google.client import Client, Json
from hermes_proactive.adapters.sources.google.login import (
    Login,
    connect_command,
    load_login,
    reading_login,
    write_secret,
)
from hermes_proactive.adapters.writers.mime import as_mime, is_same_reply
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import GoogleSource
from hermes_proactive.model.values import frozen
from hermes_proactive.model.writes import (
    ANSWER_LOST,
    WRITTEN,
    Proposal,
    Write,
    WriteResult,
    WriteVerb,
    not_written,
)

TIMEOUT = 20
CLOCK_SLACK = timedelta(minutes=15)  # by which Google's clock may be behind ours

_LABELS = {WriteVerb.SEND: "SENT", WriteVerb.SAVE: "DRAFT"}


class GoogleWriter:
    """The `Writer` of one Google account."""

    def __init__(self, entry: GoogleSource, context: ProviderContext) -> None:
        self._account = entry.account
        self._context = context

    def perform(self, proposal: Proposal) -> WriteResult:
        """Try once."""
        write = proposal.write
        try:
            api = _Api(self._writing_login(), write)
            request = _request_for(api, write)
        except Problem as problem:
            return not_written(problem)
        except OSError:
            return not_written(Problem("google_write-offline"))

        try:
            answer = api.send(request)
        except OSError as error:
            if _never_connected(error):
                return not_written(Problem("google_write-offline"))
            return ANSWER_LOST
        return _result_of(answer)

    def happened(self, proposal: Proposal) -> bool:
        """Look for the write, with the login that can only read."""
        login = reading_login(self._context.secrets, self._account, self._context.home)
        api = _Api(login, proposal.write)
        if proposal.write.event:
            return _event_shows(api, proposal.write)
        return _thread_shows(api, proposal.write, since=proposal.at - CLOCK_SLACK)

    def _writing_login(self) -> Login:
        login = load_login(self._context.secrets, write_secret(self._account))
        if login is None:
            raise Problem("google_login-write", command=connect_command("", write=True))
        return login


@frozen
class _Request:
    method: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    body: Json | None = None
    etag: str | None = None  # the version of an event to which alone it applies


class _Api:
    """The mailbox or calendar that a write is for, with a fresh access token."""

    def __init__(self, login: Login, write: Write) -> None:
        self._client = Client(login)
        self._client.refresh()
        if write.event:
            calendar = quote(write.handle["calendar"], safe="")
            self._root = f"{login.url('www.googleapis.com')}calendar/v3/calendars/{calendar}/"
        else:
            self._root = f"{login.url('gmail.googleapis.com')}gmail/v1/users/me/"

    def send(self, request: _Request) -> requests.Response:
        return requests.request(
            request.method,
            self._root + request.path,
            params=request.query,
            json=request.body,
            headers={"If-Match": request.etag},
            auth=self._sign,  # not a plain header, which a .netrc entry would replace
            allow_redirects=False,
            timeout=TIMEOUT,
        )

    def get(self, path: str, **query: str) -> Any:
        answer = self.send(_Request("GET", path, query))
        answer.raise_for_status()
        return answer.json()

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._client.credentials.token}"
        return request


def _request_for(api: _Api, write: Write) -> _Request:
    """The one request that makes a write. Raises `Problem` if its event has changed."""
    if write.event is None:
        return _reply_request(write)

    # Only the guests hear of it. With `none`, a new event may fail to reach other calendars.
    query = {"sendUpdates": "all"}
    if not write.to and write.verb != WriteVerb.BOOK:  # the preview named nobody
        query = {"sendUpdates": "none"}
    if write.verb == WriteVerb.BOOK:
        body = _times(write) | {"id": write.handle["id"], "summary": write.title}
        return _Request("POST", "events", query, body)

    path, event = _approved_event(api, write)
    if write.verb == WriteVerb.REMOVE:
        return _Request("DELETE", path, query, etag=event["etag"])
    if write.response:
        return _Request("PATCH", path, query, _answered(event, write.response), event["etag"])
    return _Request("PATCH", path, query, _times(write), event["etag"])


def _reply_request(write: Write) -> _Request:
    raw = urlsafe_b64encode(as_mime(write).as_bytes()).decode()
    message = {"raw": raw, "threadId": write.handle["thread"]}
    if write.verb == WriteVerb.SEND:
        return _Request("POST", "messages/send", body=message)
    return _Request("POST", "drafts", body={"message": message})


def _approved_event(api: _Api, write: Write) -> tuple[str, Json]:
    """The path and the present state of the event or series that is to change."""
    path = f"events/{write.handle['id']}"
    event = api.get(path)
    if event["etag"] != write.handle["etag"]:
        raise Problem("write_changed")
    if write.series:
        path = f"events/{write.handle['series']}"
        event = api.get(path)
    return path, event


def _times(write: Write) -> Json:
    times = {}
    for name, moment in (("start", write.start), ("end", write.end)):
        if moment:
            times[name] = {"dateTime": moment.isoformat(), "timeZone": write.zone}
    return times


def _answered(event: Json, response: str) -> Json:
    """The guest list with the owner's answer. A patch replaces the list whole."""
    guests = event.get("attendees", [])
    own = [guest for guest in guests if guest.get("self")]
    if not own:
        raise Problem("write_changed")
    for guest in own:
        guest["responseStatus"] = response
    return {"attendees": guests}


def _never_connected(error: OSError) -> bool:
    """Whether the request certainly did not leave. urllib3 files a failed look-up here too."""
    if not error.args:
        return False
    reason = getattr(error.args[0], "reason", None)
    return isinstance(reason, ConnectTimeoutError)


def _result_of(answer: requests.Response) -> WriteResult:
    """What an answer proves. One that is not JSON may be a proxy's, and proves nothing."""
    status = answer.status_code
    if status == HTTPStatus.NO_CONTENT:
        return WRITTEN
    if not answer.content.lstrip().startswith(b"{"):
        return ANSWER_LOST
    if status == HTTPStatus.OK:
        return WRITTEN
    if status in (HTTPStatus.GONE, HTTPStatus.PRECONDITION_FAILED):
        return not_written(Problem("write_changed"))
    if 400 <= status < 500 and status != HTTPStatus.REQUEST_TIMEOUT:
        return not_written(Problem("google_write-refused", status=status))
    return ANSWER_LOST


def _event_shows(api: _Api, write: Write) -> bool:
    """Whether the event is now as the write would leave it."""
    event = api.get(f"events/{write.handle['id']}")
    if write.response:
        own = [guest for guest in event["attendees"] if guest.get("self")]
        return any(guest["responseStatus"] == write.response for guest in own)

    is_cancelled: bool = event["status"] == "cancelled"
    if write.verb == WriteVerb.REMOVE:
        return is_cancelled
    return not is_cancelled and datetime.fromisoformat(event["start"]["dateTime"]) == write.start


def _thread_shows(api: _Api, write: Write, since: datetime) -> bool:
    """Whether the thread has the reply. Gmail replaces a Message-ID, so the content is compared."""
    wanted = as_mime(write)
    thread = api.get(f"threads/{write.handle['thread']}", format="minimal")
    for message in thread["messages"]:
        if _LABELS[write.verb] not in message.get("labelIds", ()):
            continue
        if int(message["internalDate"]) / 1000 <= since.timestamp():
            continue
        encoded = api.get(f"messages/{message['id']}", format="raw")["raw"]
        found = message_from_bytes(urlsafe_b64decode(encoded + "=="), policy=policy.SMTP)
        if is_same_reply(found, wanted):
            return True
    return False
