"""Getting a login through the owner's browser, and giving one up."""

import json
import re
import sys
import webbrowser
from contextlib import suppress
from dataclasses import replace
from os import environ, getenv
from pathlib import Path
from secrets import token_urlsafe
from typing import Any
from urllib.parse import parse_qsl

import click
import requests
from google_auth_oauthlib.flow import InstalledAppFlow
from oauthlib.oauth2 import OAuth2Error  # type: ignore[import-untyped]

from hermes_proactive.adapters.sources import google as logins
from hermes_proactive.adapters.sources.google import CONNECT, SCOPE_PREFIX, Login
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.sources import opaque

PENDING = "google-pending"  # a login whose PKCE verifier stands where its token will


def failed(cause: str, fix: str = "Start again.") -> Problem:
    return Problem("google_connect", cause, fix)


def emulator() -> str:
    url = getenv("HERMES_PROACTIVE_GOOGLE_EMULATOR", "")
    if not re.fullmatch(r"(http://127\.0\.0\.1:\d+(/\w+)?)?", url):
        raise failed("HERMES_PROACTIVE_GOOGLE_EMULATOR is not on 127.0.0.1.", "Unset it.")
    return url


def read_client(name: str) -> Login:
    path = Path(name.strip(" '\"")).expanduser()
    try:
        client = json.loads(path.read_bytes())["installed"]
        return Login(client["client_id"], client["client_secret"], emulator=emulator())
    except (ValueError, KeyError, TypeError) as error:
        raise failed(
            f"{path} is damaged, or no Desktop app client's JSON.", "Download that again."
        ) from error


def _flow(asked: Login) -> Any:
    environ.update(OAUTHLIB_RELAX_TOKEN_SCOPE="1", OAUTHLIB_INSECURE_TRANSPORT=asked.emulator)
    client = {"client_id": asked.client_id, "client_secret": asked.client_secret}
    client["auth_uri"] = asked.url("accounts.google.com") + "o/oauth2/v2/auth"
    client["token_uri"] = asked.url("oauth2.googleapis.com") + "token"
    scopes = [SCOPE_PREFIX + scope for scope in asked.scopes]
    session = {"redirect_uri": "http://127.0.0.1:1/", "state": opaque(asked.refresh_token)}
    return InstalledAppFlow.from_client_config(
        {"installed": client},
        scopes,
        code_verifier=asked.refresh_token,
        autogenerate_code_verifier=False,
        **session,
    )


def _granted(asked: Login, flow: Any, exchange: Any, **options: object) -> Login:
    try:
        exchange(**options)
    except OAuth2Error as error:
        raise failed(f"Google gave no login ({error.error}).") from error
    except requests.RequestException as error:
        raise failed("Google cannot be reached.") from error
    token = flow.oauth2session.token
    scopes = {scope.removeprefix(SCOPE_PREFIX) for scope in token["scope"]} - {"openid"}
    if not scopes or scopes - {*asked.scopes}:
        raise failed("Google granted other access than was asked for, so the login was not kept.")
    return replace(asked, refresh_token=token["refresh_token"], scopes=tuple(sorted(scopes)))


def consent(client: Login, secrets: Secrets, browser: bool) -> Login | None:
    """None when it waits for `finish`. Earlier grants are not included, so reading never inherits writing."""
    asked = replace(client, refresh_token=token_urlsafe(48))
    flow, options = (
        _flow(asked),
        {"prompt": "select_account consent", "login_hint": asked.account or None},
    )
    if browser:
        with suppress(webbrowser.Error, AttributeError):  # the second is its time-out
            return _granted(
                asked,
                flow,
                flow.run_local_server,
                host="127.0.0.1",
                port=0,
                timeout_seconds=600,
                **options,
            )
    asked.save(secrets, PENDING)
    url, _ = _flow(asked).authorization_url(**options)
    click.echo(
        f"Open this link and agree. It ends on a page that fails to load: copy that address.\n\n{url}\n"
    )
    if sys.stdin.isatty():
        return finish(click.prompt("Address"), secrets)
    click.echo(f"Then run: {CONNECT} --redirect 'ADDRESS'")
    return None


def finish(address: str, secrets: Secrets) -> Login:
    asked = logins.load_login(secrets, PENDING)
    answer = dict(parse_qsl(re.sub(r"""[\s<>'"`\\]|amp;""", "", address).partition("?")[2]))
    if not asked or answer.get("state") != opaque(asked.refresh_token):
        raise failed("That is not the whole address that the newest link ended on.")
    if "code" not in answer:
        raise failed("Access was not granted.")
    flow = _flow(asked)
    login = _granted(asked, flow, flow.fetch_token, code=answer["code"], timeout=30)
    secrets.delete(PENDING)
    return login


def give_up(account: str, secrets: Secrets) -> str:
    """Revoking ends all the account's logins in a Cloud project, whose number starts a client's id."""
    names, skill = (
        (logins.read_secret(account), logins.write_secret(account)),
        logins.skill_login(Home.current()),
    )
    ours = [one for name in names if (one := logins.load_login(secrets, name)) and not one.borrowed]
    for name in (*names, PENDING):
        secrets.delete(name)
    by_hand = "You can end it at https://myaccount.google.com/connections"
    if skill and all(one.client_id.split("-")[0] == skill.client_id.split("-")[0] for one in ours):
        return f"Its access stays, as Hermes's google-workspace skill shares it. {by_hand}"
    with suppress(requests.RequestException):
        forms = [
            (one.url("oauth2.googleapis.com") + "revoke", {"token": one.refresh_token})
            for one in ours
        ]
        answers = [requests.post(url, form, timeout=30) for url, form in forms]
        if answers and all(one.ok or "invalid_token" in one.text for one in answers):
            return "Its access is revoked."
    return f"Its access could not be revoked. {by_hand}"
