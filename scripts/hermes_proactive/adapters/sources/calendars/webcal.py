"""A calendar at an https address. The address is a secret, and the errors of `requests` quote it."""

import re
import shlex
import time
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.calendars.listing import changes, horizon, view
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import CalendarUrlSource
from hermes_proactive.model.sources import Batch, Pull, Source, opaque

SECONDS = 30
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def _download(
    url: str, conditions: dict[str, str], fix: str
) -> tuple[bytes | None, dict[str, str]]:
    """The body, or None if it has not changed; and the next request's conditions."""
    import requests
    import urllib3

    body, end = bytearray(), time.monotonic() + SECONDS
    try:
        with requests.Session() as web:
            del web.adapters["http://"]
            web.hooks["response"].append(
                lambda answer, **_: answer.close() if answer.is_redirect else None
            )
            answer = web.get(url, headers=conditions, stream=True, timeout=SECONDS)
            if (status := answer.status_code) == 304 and conditions:
                return None, conditions
            if status != 200:
                wait = answer.headers.get("Retry-After", "")
                raise SourceProblem(
                    "calendar_http",
                    f"Its server answered with status {status}.",
                    fix if status in (401, 403, 404, 410) else "",
                    needs_login=status in (401, 410),
                    retry_after=float(wait) if wait.isdecimal() else 3600 * (status in (401, 429)),
                )
            while chunk := answer.raw.read1(limits.MB, decode_content=True):
                body += chunk
                if len(body) > limits.CALENDAR_BYTES:
                    raise SourceProblem(
                        "calendar_limit", f"It is over {limits.CALENDAR_BYTES // limits.MB} MB."
                    )
                if time.monotonic() > end:
                    raise TimeoutError
    except requests.exceptions.InvalidSchema:
        raise SourceProblem(
            "calendar_insecure", "Its address leads away from https.", fix
        ) from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise SourceProblem(
            "calendar_down", f"It could not be fetched ({type(error).__name__})."
        ) from None
    return bytes(body), {
        ask: answer.headers[name] for name, ask in _CONDITIONS.items() if name in answer.headers
    }


def read_url(url: str, pull: Pull, owner: Owner, days: int, fix: str) -> Iterator[Batch]:
    span, cursor = horizon(pull.now, owner, days), pull.cursor
    sight = opaque(view(span, owner), url)
    raw, conditions = _download(
        url, cursor["conditions"] if cursor.get("sight") == sight else {}, fix
    )
    if raw is None:
        return
    version = (
        sight + sha256(re.sub(rb"\nDTSTAMP:.*", b"", raw)).hexdigest()[:16]
    )  # Google renews every stamp
    batch = Batch(cursor)
    if version != cursor.get("version"):
        from hermes_proactive.adapters.sources.calendars.ical import parse_calendar

        try:
            batch = changes(cursor, {"": parse_calendar(raw, owner, *span)}, span[0], version)
        except Problem as problem:
            raise SourceProblem(problem.code, problem.cause, fix) from None
    yield replace(batch, cursor={**batch.cursor, "sight": sight, "conditions": conditions})


def calendar_url_source(
    entry: CalendarUrlSource, settings: Settings, owner: Owner, secrets: Secrets
) -> Source:
    def pull(pull: Pull) -> Iterator[Batch]:
        fix = f"Copy its address again, and run: hermes-proactive connect calendar --name {shlex.quote(entry.name)}"
        if not (url := secrets.get(entry.secret_name)):
            raise SourceProblem("calendar_login", "No address is saved.", fix, needs_login=True)
        yield from read_url(url, pull, owner, settings.reading.horizon_days, fix)

    return Source(
        opaque("calendar_url", entry.name),
        entry.account or settings.me[0],
        "calendar",
        entry.name,
        pull,
    )
