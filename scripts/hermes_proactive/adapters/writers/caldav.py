"""Write to a CalDAV calendar: one PUT or DELETE, which applies only to the version approved.

The library's `save`, `accept_invite` and `decline_invite` may write twice or without a condition,
so only its plain requests are used. Telling the guests is the server's work (RFC 6638).
"""

from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from typing import NamedTuple

from caldav.davclient import DAVClient

from hermes_proactive.adapters.providers import ProviderContext
from hermes_proactive.adapters.sources.caldav.collection import (
    CalendarObject,
    Collection,
    object_key,
)
from hermes_proactive.adapters.sources.caldav.library import client_for
from hermes_proactive.adapters.sources.caldav.server import Server, log_in
from hermes_proactive.adapters.sources.caldav.source import source_key
from hermes_proactive.adapters.sources.calendars.ical import parse_calendar
from hermes_proactive.adapters.writers.ical_edits import edited, new_object
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event
from hermes_proactive.model.settings.sources import CaldavSource
from hermes_proactive.model.writes import (
    ANSWER_LOST,
    WRITTEN,
    Proposal,
    Write,
    WriteResult,
    WriteVerb,
    not_written,
)
from hermes_proactive.rules.schedule import DAY

_DONE = (HTTPStatus.CREATED, HTTPStatus.NO_CONTENT)
_MAY_HAVE_CHANGED = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.PRECONDITION_FAILED)


class _Request(NamedTuple):
    url: str
    condition: dict[str, str]
    content: bytes | None  # None deletes the object


class CaldavWriter:
    """The `Writer` of one CalDAV account."""

    def __init__(self, entry: CaldavSource, context: ProviderContext) -> None:
        self._entry = entry
        self._context = context

    def perform(self, proposal: Proposal) -> WriteResult:
        """Try once."""
        try:
            server = self._log_in(self._entry.write_secret_name)
            request = self._request_for(server, proposal.write)
        except Problem as problem:
            return not_written(problem)
        except (ValueError, LookupError, TypeError):
            return not_written(Problem("event_unreadable"))

        with client_for(server, request.url) as client:
            status = _send(client, request)
        # A login page in front of the server says OK too.
        if status == HTTPStatus.OK and self.happened(proposal):
            return WRITTEN
        if status in _MAY_HAVE_CHANGED and self._has_changed(server, proposal.write):
            return not_written(Problem("write_changed"))
        return _result_of(status)

    def happened(self, proposal: Proposal) -> bool:
        """Look whether the event is now as the write would leave it."""
        write = proposal.write
        server = self._log_in(self._entry.secret_name)
        with server.session:
            _, present = self._look_up(server, write)
        if write.verb == WriteVerb.BOOK:
            return present is not None
        if present is None:
            return write.verb == WriteVerb.REMOVE
        return self._shows(present, write)

    def _log_in(self, secret_name: str) -> Server:
        return log_in(self._entry, self._context.secrets.get(secret_name))

    def _look_up(self, server: Server, write: Write) -> tuple[str, CalendarObject | None]:
        """The address of the object that a write is for, and what is there now."""
        urls = {source_key(self._entry, one): one.id for one in self._entry.calendars}
        collection = Collection(server, urls[write.source])
        path = write.handle.get("path") or collection.new_path(write.handle["id"])
        return collection.url_of(path), collection.fetch([path]).get(object_key(path))

    def _has_changed(self, server: Server, write: Write) -> bool:
        """Whether a refusal was for that reason. Servers give its status to others too."""
        try:
            with server.session:
                _, present = self._look_up(server, write)
        except Problem:
            return False
        if present is None:
            return write.verb != WriteVerb.BOOK
        return present.etag != write.handle.get("etag")

    def _request_for(self, server: Server, write: Write) -> _Request:
        """The one request that makes a write. Raises `Problem` if its event has changed."""
        now = datetime.now(UTC)
        url, present = self._look_up(server, write)
        if write.verb == WriteVerb.BOOK:
            return _Request(url, {"If-None-Match": "*"}, new_object(write, _event(write), now))

        if present is None or present.etag != write.handle["etag"]:
            raise Problem("write_changed")
        if not present.etag:
            raise Problem("caldav_write-no_etag")
        content = edited(present.content, write, _event(write), self._context.owner, now)
        return _Request(url, {"If-Match": present.etag}, content)

    def _shows(self, present: CalendarObject, write: Write) -> bool:
        event = _event(write)
        start = write.start or event.start
        listing = parse_calendar(present.content, self._context.owner, start - DAY, start + DAY)
        if listing.unreadable:
            return False
        same = [one for one in listing.events.values() if one.occurrence == event.occurrence]
        if write.verb == WriteVerb.REMOVE:
            return bool(event.occurrence) and not same
        if write.response:
            return any(one.response == write.response for one in same)
        return any((one.start, one.end) == (write.start, write.end) for one in same)


def _event(write: Write) -> Event:
    assert write.event is not None, "a calendar takes no mail"
    return write.event


def _send(client: DAVClient, request: _Request) -> int | None:
    """Make a request, and return the status of its answer. None if none came."""
    statuses = []
    # The library raises at some statuses, and at a body that it does not expect.
    client.session.hooks["response"].append(lambda answer, **_: statuses.append(answer.status_code))
    client.MAX_REDIRECTS = 0
    with suppress(Exception):
        if request.content is None:
            client.delete(request.url, request.condition)
        else:
            headers = {**request.condition, "Content-Type": "text/calendar; charset=utf-8"}
            client.put(request.url, request.content.decode(), headers)
    return next(iter(statuses), None)


def _result_of(status: int | None) -> WriteResult:
    if status in _DONE:
        return WRITTEN
    if status and 400 <= status < 500 and status != HTTPStatus.REQUEST_TIMEOUT:
        return not_written(Problem("caldav_write-refused", status=status))
    return ANSWER_LOST
