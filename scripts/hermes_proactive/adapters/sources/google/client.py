"""From a login to Google's client, and from its errors to ours."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

import httplib2
from google.auth.exceptions import RefreshError, TransportError
from google.oauth2.credentials import Credentials
from google_auth_httplib2 import AuthorizedHttp, Request
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError

from hermes_proactive.adapters.sources.google.login import Login, login_lost
from hermes_proactive.model.errors import SourceProblem

Json = dict[str, Any]

TIMEOUT = 30
USUAL_RETRY_SECONDS = 60

# Google's reason codes, as they stand in the lower-cased body of an error.
_THROTTLED = re.compile("(limit|quota)exceeded")  # userRateLimitExceeded
_API_OFF = re.compile("accessnotconfigured|service_disabled")
_FORBIDDEN_BY_ADMIN = re.compile("domainpolicy|admin_policy_enforced")
_LOGIN_ENDED = re.compile(
    r"""
    invalid_(grant|scope)  # revoked or expired
    | [a-z]_client         # invalid_client, deleted_client
    | reauth               # the organisation wants a fresh login
    | access_denied
    | insufficient         # insufficientPermissions
    """,
    re.VERBOSE,
)
# User-rate limit exceeded.  Retry after 2027-03-01T09:15:00.123Z (Mail sending)
_RETRY_TIME = re.compile(rb"Retry after (\d{4}-[\d-]+T[\d:.]+Z)")


class Client:
    """Google's client for one login. It may repeat a request, so it is never used to write."""

    def __init__(self, login: Login) -> None:
        self.login = login
        self._http = httplib2.Http(timeout=TIMEOUT)
        self.credentials: Any = Credentials(  # type: ignore[no-untyped-call]
            token=None,
            refresh_token=login.refresh_token,
            token_uri=login.url("oauth2.googleapis.com") + "token",
            client_id=login.client_id,
            client_secret=login.client_secret,
            scopes=login.scope_urls,  # an access token gets no more than these
        )

    @cached_property
    def gmail(self) -> Any:
        return self._service("gmail", "v1")

    @cached_property
    def calendar(self) -> Any:
        return self._service("calendar", "v3")

    def on_own_connection(self) -> "Client":
        """A client for another thread, which shares only the access token."""
        other = Client(self.login)
        other.credentials = self.credentials
        return other

    def refresh(self) -> None:
        """Get a new access token."""
        with self.reading():
            self.credentials.refresh(Request(self._http))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn whatever goes wrong inside into a `SourceProblem`, and close the connection."""
        try:
            with closing(self._http):
                yield
        except (RefreshError, HttpError) as error:
            raise self._problem(error) from error
        except (TransportError, httplib2.HttpLib2Error, HTTPException, OSError) as error:
            raise SourceProblem("google_unreachable") from error

    def _service(self, name: str, version: str) -> Any:
        """An API, built from the description that ships with the client."""
        document = json.loads(get_static_doc(name, version))
        host = urlsplit(document["rootUrl"]).netloc
        document["rootUrl"] = self.login.url(host)
        return build_from_document(document, http=AuthorizedHttp(self.credentials, self._http))

    def _problem(self, error: RefreshError | HttpError) -> SourceProblem:
        """What an error from an API, or from the token endpoint, means for the owner."""
        status = getattr(error, "status_code", 0)
        body = repr(getattr(error, "content", error)).lower()
        if status == HTTPStatus.TOO_MANY_REQUESTS or _THROTTLED.search(body):
            seconds = seconds_asked_for(error) or USUAL_RETRY_SECONDS
            return SourceProblem("google_throttled", retry_after=seconds)
        if _FORBIDDEN_BY_ADMIN.search(body):
            return login_lost("google_admin", self.login.account, self.login.renewal_command)
        if _API_OFF.search(body):
            return SourceProblem("google_api_off")
        if status == HTTPStatus.UNAUTHORIZED or _LOGIN_ENDED.search(body):
            return login_lost("google_login-ended", self.login.account, self.login.renewal_command)
        if status:
            return SourceProblem("google_down", status=status)
        return SourceProblem("google_down-login")


def seconds_asked_for(error: RefreshError | HttpError) -> int:
    """For how long Google has asked to be left alone, in a header or in its message. Else 0."""
    if not isinstance(error, HttpError):
        return 0
    waits = [0]
    header = error.resp.get("retry-after", "")
    if header.isdecimal():
        waits.append(int(header))
    named = _RETRY_TIME.search(error.content)
    if named:
        with suppress(ValueError):
            wait = datetime.fromisoformat(named[1].decode()) - _answered_at(error)
            waits.append(math.ceil(wait.total_seconds()))
    return max(waits)


def _answered_at(error: HttpError) -> datetime:
    """By Google's clock if the answer shows it, since ours may be off."""
    try:
        return parsedate_to_datetime(error.resp.get("date", "")).replace(tzinfo=UTC)
    except ValueError:
        return datetime.now(UTC)


def fetch(request: Any, *absent: int) -> Json:
    """Make a request. The answer is empty if its status is one of `absent`."""
    try:
        answer = request.execute()
    except HttpError as error:
        if error.status_code in absent:
            return {}
        raise
    if not isinstance(answer, dict):  # such as a hotel's login page
        raise ConnectionError
    return answer


def pages(method: Any, *absent: int, **query: object) -> list[Json]:
    """Every page of a listing. A page may be empty and still have a successor."""
    page = fetch(method(**query), *absent)
    found = [page]
    while page.get("nextPageToken"):
        page = fetch(method(**query, pageToken=page["nextPageToken"]))
        found.append(page)
    return found


def entries(listing: list[Json], field: str) -> Iterator[Json]:
    """What the pages of a listing hold under `field`."""
    for page in listing:
        yield from page.get(field, ())


def escape_for_link(text: str) -> str:
    """Percent-encode all but letters, digits and dots, so that a chat app sees no markup."""
    return re.sub("[^A-Za-z0-9.]", lambda found: "%" + found[0].encode().hex("%"), text)
