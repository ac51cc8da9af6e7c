"""A calendar at an https address.

The address is a secret. The errors of `requests` quote it, so none of them is passed on.
"""

from __future__ import annotations

import re
import shlex
import time
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple

from hermes_proactive.adapters.sources.calendars.download import (
    SECONDS,
    USER_AGENT,
    read_body,
    seconds_to_wait,
)
from hermes_proactive.adapters.sources.calendars.listing import (
    Listing,
    Span,
    changes,
    horizon,
    view,
)
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Pull, Source, opaque

if TYPE_CHECKING:
    from requests import Response

    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings import Settings
    from hermes_proactive.model.settings.sources import CalendarUrlSource

# For each header of an answer, the header that asks whether it still holds.
_CONDITIONS = {
    "ETag": "If-None-Match",
    "Last-Modified": "If-Modified-Since",
}
_ADDRESS_IS_WRONG = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_ADDRESS_IS_REVOKED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.GONE)

# A line such as `DTSTAMP:20270301T090000Z`. Google renews them all at each download.
_STAMP_LINE = re.compile(rb"\nDTSTAMP:.*")


class _Download(NamedTuple):
    body: bytes
    conditions: dict[str, str]  # for the next request


def calendar_url_source(
    entry: CalendarUrlSource,
    settings: Settings,
    owner: Owner,
    secrets: Secrets,
) -> Source:
    """The source for a calendar whose address is among the secrets."""
    advice = Problem("calendar_advice-reconnect", name=shlex.quote(entry.name))

    def pull_calendar(pull: Pull) -> Iterator[Batch]:
        url = secrets.get(entry.secret_name)
        if not url:
            raise SourceProblem("calendar_login", advice=advice, needs_login=True)
        yield from read_url(url, pull, owner, settings.reading.horizon_days, advice)

    return Source(
        key=opaque("calendar_url", entry.name),
        account=entry.account or settings.me[0],
        medium="calendar",
        label=entry.name,
        pull=pull_calendar,
    )


def read_url(url: str, pull: Pull, owner: Owner, days: int, advice: Problem) -> Iterator[Batch]:
    """Pull the calendar at an address. `advice` says what to do if the address is at fault."""
    cursor = pull.cursor
    span = horizon(pull.now, owner, days)

    # "Not modified" is of use only while the same span of the same address is wanted.
    wanted = opaque(view(span, owner), url)
    conditions = {}
    if cursor.get("sight") == wanted:
        conditions = cursor["conditions"]
    download = _download(url, conditions, advice)
    if download is None:
        return

    version = wanted + _digest(download.body)
    if version == cursor.get("version"):
        batch = Batch(cursor)
    else:
        listing = _parse(download.body, owner, span, advice)
        batch = changes(cursor, {"": listing}, span.start, version)
    new_cursor = {**batch.cursor, "sight": wanted, "conditions": download.conditions}
    yield replace(batch, cursor=new_cursor)


def _digest(body: bytes) -> str:
    return sha256(_STAMP_LINE.sub(b"", body)).hexdigest()[:16]


def _parse(body: bytes, owner: Owner, span: Span, advice: Problem) -> Listing:
    """Parse a download. Advice on exporting a file gives way to advice on the address."""
    from hermes_proactive.adapters.sources.calendars.ical import parse_calendar

    try:
        return parse_calendar(body, owner, span.start, span.end)
    except Problem as problem:
        if problem.name == "calendar_truncated":
            raise SourceProblem("calendar_truncated-download", advice=advice) from None
        if problem.name == "not_calendar-utf16":
            raise SourceProblem("not_calendar-utf16_download", advice=advice) from None
        if problem.name == "not_calendar-code_page":
            raise SourceProblem("not_calendar-code_page_download") from None
        raise SourceProblem("not_calendar-download", advice=advice) from None


def _download(url: str, conditions: dict[str, str], advice: Problem) -> _Download | None:
    """Fetch a calendar over https alone. None if it has not changed."""
    import requests
    import urllib3

    deadline = time.monotonic() + SECONDS
    try:
        with requests.Session() as session:
            del session.adapters["http://"]
            session.headers["User-Agent"] = USER_AGENT
            session.hooks["response"].append(_skip_body_of_redirect)
            answer = session.get(url, headers=conditions, stream=True, timeout=SECONDS)
            if conditions and answer.status_code == HTTPStatus.NOT_MODIFIED:
                return None
            if answer.status_code != HTTPStatus.OK:
                raise _refusal(answer, advice)
            return _Download(body=read_body(answer, deadline), conditions=_conditions(answer))
    except requests.exceptions.InvalidSchema:
        raise SourceProblem("calendar_insecure", advice=advice) from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise SourceProblem("calendar_down", error=type(error).__name__) from None


def _skip_body_of_redirect(answer: Response, **_options: object) -> None:
    """Close a redirect, whose body `requests` would otherwise load whatever its size."""
    if answer.is_redirect:
        answer.close()


def _refusal(answer: Response, advice: Problem) -> SourceProblem:
    """The problem that an unexpected status stands for."""
    status = answer.status_code
    wait = seconds_to_wait(answer)
    if status not in _ADDRESS_IS_WRONG + _ADDRESS_IS_REVOKED:
        return SourceProblem("calendar_http", status=status, retry_after=wait)
    return SourceProblem(
        "calendar_http-address",
        status=status,
        advice=advice,
        needs_login=status in _ADDRESS_IS_REVOKED,
        retry_after=wait,
    )


def _conditions(answer: Response) -> dict[str, str]:
    conditions = {}
    for header, question in _CONDITIONS.items():
        if header in answer.headers:
            conditions[question] = answer.headers[header]
    return conditions
