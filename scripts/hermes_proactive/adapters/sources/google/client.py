"""From a login to Google's client, and from its errors to ours."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from http.client import HTTPException
from typing import Any

import httplib2
from google.auth.exceptions import RefreshError, TransportError
from google.oauth2.credentials import Credentials
from google_auth_httplib2 import AuthorizedHttp, Request
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError

from hermes_proactive.adapters.sources.google import SCOPE_PREFIX, Login, login_lost
from hermes_proactive.model.errors import SourceProblem

Json = dict[str, Any]
TIMEOUT = 30


class Client:
    """Its transport may repeat a request, so a write needs another."""

    def __init__(self, login: Login) -> None:
        self.login, self._http = login, httplib2.Http(timeout=TIMEOUT)
        self.credentials: Any = Credentials(  # type: ignore[no-untyped-call]
            None,
            login.refresh_token,
            token_uri=login.url("oauth2.googleapis.com") + "token",
            client_id=login.client_id,
            client_secret=login.client_secret,
            scopes=[SCOPE_PREFIX + scope for scope in login.scopes],  # an access token gets no more
        )

    def _service(self, name: str, version: str) -> Any:
        document = json.loads(get_static_doc(name, version))
        document["rootUrl"] = self.login.url(document["rootUrl"].split("/")[2])
        return build_from_document(document, http=AuthorizedHttp(self.credentials, self._http))

    @cached_property
    def gmail(self) -> Any:
        return self._service("gmail", "v1")

    @cached_property
    def calendar(self) -> Any:
        return self._service("calendar", "v3")

    def refresh(self) -> None:
        with self.reading():
            self.credentials.refresh(Request(self._http))

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            with closing(self._http):
                yield
        except (RefreshError, HttpError) as error:
            raise self._problem(error) from error
        except (TransportError, httplib2.HttpLib2Error, HTTPException, OSError) as error:
            raise SourceProblem(
                "google_unreachable", "Google cannot be reached.", "Check the network."
            ) from error

    def _problem(self, error: Any) -> SourceProblem:
        status, said = (
            getattr(error, "status_code", 0),
            repr(getattr(error, "content", error)).lower(),
        )
        if status == 429 or re.search("(limit|quota)exceeded", said):
            wait = error.resp.get("retry-after", "") if status else ""
            seconds = int(wait) if wait.isdecimal() else 60
            return SourceProblem(
                "google_throttled", "Google asks for fewer requests.", retry_after=seconds
            )
        if re.search("accessnotconfigured|service_disabled", said):
            fix = "Enable the Gmail API and the Google Calendar API in the Cloud console."
            return SourceProblem("google_api_off", "An API is off.", fix)
        if status == 401 or re.search(
            "invalid_(grant|scope)|[a-z]_client|reauth|access_denied|insufficient", said
        ):
            return login_lost(
                "Google has ended the login.", self.login.account, self.login.borrowed
            )
        return SourceProblem("google_down", f"Google answered with an error ({status or 'login'}).")


def fetch(request: Any, *absent: int) -> Json:
    """Empty for a status in `absent`."""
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
    """A page may be empty and still have a successor."""
    found = [fetch(method(**query), *absent)]
    while token := found[-1].get("nextPageToken"):
        found.append(fetch(method(**query, pageToken=token)))
    return found


def link_to(place: str, account: str, name: str) -> str:
    """A URL for the right account, with nothing that a chat app reads as markup."""
    account, name = (
        re.sub("[^A-Za-z0-9.]", lambda c: "%" + c[0].encode().hex("%"), one)
        for one in (account, name)
    )
    return "https://" + place.format(f"authuser={account}") + name
