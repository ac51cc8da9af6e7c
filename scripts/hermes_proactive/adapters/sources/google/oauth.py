"""Get a login from Google with the owner's consent, and give one up.

Until Google has answered, a `Login` holds its PKCE verifier in place of the refresh token. Earlier
grants are never included in a new one, so reading cannot inherit write access.
"""

import json
import re
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import environ, getenv
from pathlib import Path
from secrets import token_urlsafe
from typing import Any
from urllib.parse import parse_qsl

import requests
from google_auth_oauthlib.flow import InstalledAppFlow
from oauthlib.oauth2 import OAuth2Error  # type: ignore[import-untyped]

from hermes_proactive.adapters.sources.google.login import (
    SCOPE_PREFIX,
    Login,
    connect_command,
    load_login,
    read_secret,
    skill_login,
    write_secret,
)
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.sources import opaque

PENDING = "google-pending"  # the secret that holds a login which waits for its redirect
BROWSER_SECONDS = 600
TIMEOUT = 30

_FORBIDDEN_BY_ADMIN = "admin_policy_enforced"

_LOOPBACK = re.compile(r"http://127\.0\.0\.1:\d+(/\w+)?")  # http://127.0.0.1:8080/gw
# What a terminal or a chat app adds to a pasted address: line breaks, brackets, quotes, "&amp;"
_PASTING_LITTER = re.compile(r"""[\s<>'"`\\]|amp;""")


def emulator() -> str:
    """The loopback address that stands in for Google in tests. Usually empty."""
    url = getenv("HERMES_PROACTIVE_GOOGLE_EMULATOR", "")
    if url and not _LOOPBACK.fullmatch(url):
        raise Problem("google_connect-emulator")
    return url


def read_client(name: str) -> Login:
    """The OAuth client in a JSON file from the Cloud console, with no access yet."""
    path = Path(name.strip(" '\"")).expanduser()
    try:
        client = json.loads(path.read_bytes())["installed"]
        return Login(client["client_id"], client["client_secret"], emulator=emulator())
    except (ValueError, KeyError, TypeError) as error:
        raise Problem("google_connect-client_file", path=path) from error


def consent_in_browser(client: Login) -> Login | None:
    """Ask for the client's scopes in this machine's browser. None if that brings no answer."""
    asked = _with_verifier(client)
    flow = _flow(asked)
    try:
        with _exchanging():
            flow.run_local_server(
                host="127.0.0.1",
                port=0,
                timeout_seconds=BROWSER_SECONDS,
                **_consent_options(asked),
            )
    except (webbrowser.Error, AttributeError):  # the second is how the library times out
        return None
    return _granted(asked, flow)


def consent_link(client: Login, secrets: Secrets) -> str:
    """A link that asks for the client's scopes in any browser. `finish` takes where it ends."""
    asked = _with_verifier(client)
    asked.save(secrets, PENDING)
    url, _state = _flow(asked).authorization_url(**_consent_options(asked))
    return str(url)


def finish(address: str, secrets: Secrets) -> Login:
    """The login from the address on which the newest link ended."""
    asked = load_login(secrets, PENDING)
    query = _PASTING_LITTER.sub("", address).partition("?")[2]
    answer = dict(parse_qsl(query))
    if asked is None or answer.get("state") != _state(asked):
        raise Problem("google_connect-address")
    if answer.get("error") == _FORBIDDEN_BY_ADMIN:
        raise Problem("google_admin", command=asked.renewal_command)
    if "code" not in answer:
        raise Problem("google_connect-denied")

    flow = _flow(asked)
    with _exchanging():
        flow.fetch_token(code=answer["code"], timeout=TIMEOUT)
    login = _granted(asked, flow)
    secrets.delete(PENDING)
    return login


def give_up(account: str, secrets: Secrets) -> str:
    """Delete an account's logins and revoke them. Returns what the owner should know."""
    own = []
    for name in (read_secret(account), write_secret(account)):
        login = load_login(secrets, name)
        if login and not login.borrowed:
            own.append(login)
        secrets.delete(name)
    secrets.delete(PENDING)

    # Revoking ends every login of the account in the same Cloud project.
    skill = skill_login(Home.current())
    if skill and all(_project(login) == _project(skill) for login in own):
        return str(Problem("google_access-shared"))
    if own and _revoke(own):
        return "Its access is revoked."
    return str(Problem("google_access-not_revoked"))


def _project(login: Login) -> str:
    """The number of the Cloud project, with which a client's id begins."""
    return login.client_id.partition("-")[0]


def _revoke(logins: list[Login]) -> bool:
    """Whether all of them have ended."""
    answers = []
    for login in logins:
        url = login.url("oauth2.googleapis.com") + "revoke"
        form = {"token": login.refresh_token}
        try:
            answers.append(requests.post(url, form, timeout=TIMEOUT))
        except requests.RequestException:
            return False
    return all(answer.ok or "invalid_token" in answer.text for answer in answers)


def _with_verifier(client: Login) -> Login:
    return replace(client, refresh_token=token_urlsafe(48))


def _state(asked: Login) -> str:
    return opaque(asked.refresh_token)


def _consent_options(asked: Login) -> dict[str, str | None]:
    return {"prompt": "select_account consent", "login_hint": asked.account or None}


def _flow(asked: Login) -> Any:
    # Without the first, oauthlib raises when the owner grants only some of the scopes.
    environ.update(OAUTHLIB_RELAX_TOKEN_SCOPE="1", OAUTHLIB_INSECURE_TRANSPORT=asked.emulator)
    client = {
        "client_id": asked.client_id,
        "client_secret": asked.client_secret,
        "auth_uri": asked.url("accounts.google.com") + "o/oauth2/v2/auth",
        "token_uri": asked.url("oauth2.googleapis.com") + "token",
    }
    return InstalledAppFlow.from_client_config(
        {"installed": client},
        asked.scope_urls,
        code_verifier=asked.refresh_token,
        autogenerate_code_verifier=False,
        redirect_uri="http://127.0.0.1:1/",  # nothing listens there: the owner copies the address
        state=_state(asked),
    )


@contextmanager
def _exchanging() -> Iterator[None]:
    """Turn a failure to exchange the code for a token into a `Problem`."""
    try:
        yield
    except OAuth2Error as error:
        if error.error == _FORBIDDEN_BY_ADMIN:
            raise Problem("google_admin", command=connect_command("")) from error
        raise Problem("google_connect-no_login", reason=error.error) from error
    except requests.RequestException as error:
        raise Problem("google_connect-unreachable") from error


def _granted(asked: Login, flow: Any) -> Login:
    """The login that a finished flow gave. It may have fewer scopes than were asked for."""
    token = flow.oauth2session.token
    scopes = {scope.removeprefix(SCOPE_PREFIX) for scope in token["scope"]}
    scopes.discard("openid")
    if not scopes or not scopes.issubset(asked.scopes):
        raise Problem("google_connect-other_scopes")
    return replace(asked, refresh_token=token["refresh_token"], scopes=tuple(sorted(scopes)))
