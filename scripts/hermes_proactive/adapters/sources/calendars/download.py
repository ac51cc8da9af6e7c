"""What every request for a calendar has in common: its name, its limits, and waiting when asked."""

import time
from http import HTTPStatus
from typing import TYPE_CHECKING

from hermes_proactive import __version__
from hermes_proactive.adapters.sources import limits
from hermes_proactive.model.errors import SourceProblem

if TYPE_CHECKING:
    from requests import Response

SECONDS = 30  # for a whole download

# Outlook has answered 500 to clients that do not begin as a browser does.
USER_AGENT = f"Mozilla/5.0 (compatible; hermes-proactive/{__version__})"

_ASKS_FOR_A_REST = (HTTPStatus.UNAUTHORIZED, HTTPStatus.TOO_MANY_REQUESTS)
_REST_SECONDS = 3600


def seconds_to_wait(answer: "Response") -> float:
    asked = answer.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    if answer.status_code in _ASKS_FOR_A_REST:
        return _REST_SECONDS
    return 0


def read_body(answer: "Response", deadline: float) -> bytes:
    """Load an answer piece by piece, so that the limits on size and time hold."""
    body = bytearray()
    while chunk := answer.raw.read1(limits.MB, decode_content=True):
        body += chunk
        if len(body) > limits.CALENDAR_BYTES:
            megabytes = limits.CALENDAR_BYTES // limits.MB
            raise SourceProblem("calendar_limit-download", megabytes=megabytes)
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)
