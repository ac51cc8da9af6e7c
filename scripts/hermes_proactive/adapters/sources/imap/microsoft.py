"""Sign in at Microsoft with a device code, and turn that login into access tokens.

Only the tokens are kept, not msal's whole cache. msal is imported only when a token has run out.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hermes_proactive.adapters.turns import Turns
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen

if TYPE_CHECKING:
    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings.sources import OutlookSource

READ_SCOPE = "https://outlook.office.com/IMAP.AccessAsUser.All"
SEND_SCOPE = "https://outlook.office.com/SMTP.Send"
PERSONAL_TENANT = "9188040d-6c67-4c5b-b112-36a304b66dad"  # of every Outlook.com account

TIMEOUT = 15
RENEW_BEFORE_SECONDS = 300
LONGEST_LIFE_SECONDS = 24 * 3600  # a token that seems to live longer was got on a wrong clock
LONGEST_QUOTE = 200

# Microsoft's AADSTS numbers only choose the advice. `error` decides whether a login has ended.
_NEEDS_ADMINISTRATOR = {65001, 90094, 90095, 50105}
_BLOCKED_BY_POLICY = {53003, 530035}
_NOT_A_PUBLIC_CLIENT = {7000218, 70002}
_LOGIN_ENDED = {
    "invalid_grant",
    "interaction_required",
    "consent_required",
    "invalid_client",
    "unauthorized_client",
}
_UNFINISHED = {"authorization_pending", "authorization_declined", "access_denied", "expired_token"}

Answer = dict[str, Any]


@frozen
class Tokens:
    """A login, as the secret store keeps it."""

    refresh: str
    access: str  # for IMAP
    expires: float

    @classmethod
    def from_secret(cls, secret: str) -> Tokens:
        return cls(**json.loads(secret))

    @classmethod
    def from_answer(cls, answer: Answer, old_refresh: str = "") -> Tokens:
        return cls(
            refresh=answer.get("refresh_token", old_refresh),
            access=answer["access_token"],
            expires=time.time() + int(answer["expires_in"]),
        )

    def as_secret(self) -> str:
        return json.dumps(asdict(self))

    def is_fresh(self) -> bool:
        return RENEW_BEFORE_SECONDS < self.expires - time.time() <= LONGEST_LIFE_SECONDS


@frozen
class SignIn:
    tokens: Tokens
    is_personal: bool  # an Outlook.com account, and not one of a workplace or school


def sign_in(entry: OutlookSource, *, sending: bool, show: Callable[[str, str], None]) -> SignIn:
    """Wait for the owner to sign in. `show` is given the page, and the code to type there."""
    scopes = [READ_SCOPE]
    if sending:
        scopes.append(SEND_SCOPE)
    with _application(entry) as application:
        answer = application.initiate_device_flow(scopes)
        if "user_code" in answer:
            show(answer["verification_uri"], answer["user_code"])
            answer = application.acquire_token_by_device_flow(answer)
    if "access_token" not in answer:
        raise _sign_in_problem(entry, answer)
    tenant = answer.get("id_token_claims", {}).get("tid")
    return SignIn(Tokens.from_answer(answer), is_personal=tenant == PERSONAL_TENANT)


def reading_token(entry: OutlookSource, home: Home, secrets: Secrets, command: str) -> str:
    """An access token for IMAP. `command` is what mends a login that has ended."""
    with Turns(home).lock(entry.secret_name, 3 * TIMEOUT) as held:
        saved = secrets.get(entry.secret_name)
        if not saved:
            raise SourceProblem("imap_login-missing", needs_login=True, command=command)
        tokens = Tokens.from_secret(saved)
        if not tokens.is_fresh():
            answer = _refresh(entry, tokens, READ_SCOPE, command)
            tokens = Tokens.from_answer(answer, tokens.refresh)
            if held:  # a long secret takes several writes, which two jobs must not mix
                secrets.set(entry.secret_name, tokens.as_secret())
    return tokens.access


def sending_token(entry: OutlookSource, saved: str, command: str) -> str:
    """An access token for SMTP. It is not kept."""
    answer = _refresh(entry, Tokens.from_secret(saved), SEND_SCOPE, f"{command} --write")
    return str(answer["access_token"])


def _refresh(entry: OutlookSource, tokens: Tokens, scope: str, command: str) -> Answer:
    with _application(entry) as application:
        answer: Answer = application.acquire_token_by_refresh_token(tokens.refresh, [scope])
    if "access_token" in answer:
        return answer
    if answer.get("error") not in _LOGIN_ENDED:
        raise SourceProblem("outlook_down", said=_said(answer))
    if _codes(answer) & _NEEDS_ADMINISTRATOR:
        raise SourceProblem("outlook_login-consent", needs_login=True, command=command)
    raise SourceProblem("outlook_login", needs_login=True, said=_said(answer), command=command)


@contextmanager
def _application(entry: OutlookSource) -> Iterator[Any]:
    """msal's client, which talks to the entry's authority and to no other host."""
    import msal
    from msal.exceptions import MsalServiceError

    try:
        yield msal.PublicClientApplication(
            entry.client_id,
            authority=entry.authority,
            instance_discovery=False,
            verify=entry.ca_file or True,
            timeout=TIMEOUT,
        )
    except (OSError, RuntimeError, MsalServiceError, json.JSONDecodeError) as error:
        raise SourceProblem("outlook_down", said=type(error).__name__) from error
    except ValueError as error:  # msal's word for a tenant that it cannot look up
        raise SourceProblem("outlook_tenant", authority=entry.authority) from error


def _sign_in_problem(entry: OutlookSource, answer: Answer) -> Problem:
    codes = _codes(answer)
    link = f"{_tenant_authority(entry)}/adminconsent?client_id={entry.client_id}"
    if codes & _NEEDS_ADMINISTRATOR or answer.get("error") == "consent_required":
        return Problem("outlook_connect-consent", link=link)
    if codes & _BLOCKED_BY_POLICY:
        return Problem("outlook_connect-policy")
    if codes & _NOT_A_PUBLIC_CLIENT:
        return Problem("outlook_connect-not_public")
    # A browser that says "Need admin approval" tells us nothing: the code just runs out.
    if answer.get("error") in _UNFINISHED:
        return Problem("outlook_connect-unfinished", link=link)
    return Problem("outlook_connect", said=_said(answer))


def _tenant_authority(entry: OutlookSource) -> str:
    """The authority at which an administrator consents, which cannot be `common`."""
    return entry.authority.replace("/common", "/organizations")


def _codes(answer: Answer) -> set[int]:
    return set(answer.get("error_codes", ()))


def _said(answer: Answer) -> str:
    """Microsoft's reason, without the trace ids that follow it."""
    reason = str(answer.get("error_description") or answer.get("error"))
    return " ".join(reason.partition("Trace ID")[0].split())[:LONGEST_QUOTE]
