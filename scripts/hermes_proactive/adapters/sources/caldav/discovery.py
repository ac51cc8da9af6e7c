"""Finding an account's calendars from the address of its server (RFC 6764 and RFC 4791)."""

from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from caldav.lib.error import DAVError

from hermes_proactive.adapters.sources.caldav.library import client_for
from hermes_proactive.adapters.sources.caldav.presets import check_is_private
from hermes_proactive.adapters.sources.caldav.server import Member, Server, network_problems
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.settings.sources import CaldavCalendar
from hermes_proactive.rules.actions.showable import safe_line

_MOST_REDIRECTS = 5
_ABOUT_A_CALENDAR = (
    "<d:resourcetype/><d:displayname/><d:current-user-privilege-set/>"
    "<c:supported-calendar-component-set/>"
)
_RIGHTS_TO_WRITE = ("d:all", "d:write", "d:write-content")
_NO_CALDAV_HERE = ("caldav_moved", "caldav_answer", "calendar_http")


class Account(NamedTuple):
    """What a server knows of the owner."""

    calendars: list[CaldavCalendar]
    addresses: tuple[str, ...]  # under which they are invited
    schedules: bool  # whether it tells guests and organisers of a change


def discover(server: Server) -> Account:
    """Look at the given address, and then where the server's well-known path points."""
    for url in _places(server):
        try:
            # This shows a refused password once, before the library can send it anywhere again.
            server.properties(url, "<d:current-user-principal/>", depth=0)
            account = _account_at(server, url)
        except SourceProblem as problem:
            if problem.code not in _NO_CALDAV_HERE or problem.retry_after:
                raise
        except DAVError:
            continue
        else:
            if account.calendars:
                return account
    raise Problem("caldav_not_found", url=server.entry.url)


def _places(server: Server) -> Iterator[str]:
    typed = server.entry.url
    yield typed
    if not typed.endswith("/"):
        yield f"{typed}/"

    url = urljoin(typed, "/.well-known/caldav")
    for _ in range(_MOST_REDIRECTS):
        target = server.redirection(url)
        if target is None:
            return
        url = urljoin(url, target)
        yield url


def _account_at(server: Server, url: str) -> Account:
    with network_problems():
        client: Any = client_for(server, url)
        principal = client.principal()
        home = str(principal.calendar_home_set.url)
        check_is_private(home)
        abilities = client.options(home).headers.get("DAV", "")
        addresses = _addresses(principal)

    calendars = []
    for member in server.properties(home, _ABOUT_A_CALENDAR, depth=1):
        if member.status == HTTPStatus.OK and _holds_events(member):
            calendars.append(_calendar(member, home))
    calendars.sort(key=lambda calendar: (calendar.shared, calendar.name.casefold()))
    return Account(calendars, addresses, schedules="calendar-auto-schedule" in abilities)


def _addresses(principal: Any) -> tuple[str, ...]:
    addresses = []
    with suppress(DAVError):  # a server that does not schedule knows none
        for address in principal.calendar_user_address_set():
            scheme, _, email = (address or "").lower().partition(":")
            if scheme == "mailto" and "@" in email:
                addresses.append(email)
    return tuple(addresses)


def _holds_events(member: Member) -> bool:
    """Whether it is a calendar, and not a list of tasks."""
    if not member.has("d:resourcetype/c:calendar"):
        return False
    kinds = "c:supported-calendar-component-set/c:comp"
    return not member.has(kinds) or member.has(f"{kinds}[@name='VEVENT']")


def _calendar(member: Member, home: str) -> CaldavCalendar:
    path = urlsplit(urljoin(home, member.href)).path
    last_part = unquote(path.rstrip("/").rpartition("/")[2])
    return CaldavCalendar(
        id=urlsplit(home)._replace(path=path).geturl(),
        name=safe_line(member.text("d:displayname") or last_part),
        shared=_is_anothers(member),
    )


def _is_anothers(member: Member) -> bool:
    """Whether it is shared with the owner, as iCloud and Nextcloud mark that, or is read-only."""
    if member.has("d:resourcetype/cs:shared") or "_shared_by_" in member.href:
        return True
    rights = "d:current-user-privilege-set/d:privilege"
    may_write = any(member.has(f"{rights}/{right}") for right in _RIGHTS_TO_WRITE)
    return member.has(rights) and not may_write
