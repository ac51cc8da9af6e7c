"""One calendar on a server. It holds objects: an event, or a series with its exceptions."""

from collections.abc import Iterable
from html import escape
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from hermes_proactive.adapters.sources.caldav.server import Member, Server
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.sources import opaque


class Version(NamedTuple):
    """What changes whenever anything in a calendar does. A server may offer neither."""

    token: str  # for asking what has changed since
    tag: str


class Listed(NamedTuple):
    """An object as a listing names it."""

    path: str
    etag: str


class CalendarObject(NamedTuple):
    path: str
    etag: str
    content: bytes  # empty if the server would not give it


def object_key(path: str) -> str:
    """An object's opaque name. A server may escape one path in several ways."""
    return opaque(unquote(path))[:12]


class Collection:
    """Reads a calendar. Its objects go by `object_key`."""

    def __init__(self, server: Server, url: str) -> None:
        self._server = server
        self._url = url

    def url_of(self, path: str) -> str:
        """The address of an object, on the calendar's own host whatever the path looks like."""
        return urlsplit(self._url)._replace(path=path).geturl()

    def new_path(self, name: str) -> str:
        return f"{urlsplit(self._url).path.rstrip('/')}/{name}.ics"

    def version(self) -> Version:
        members = self._server.properties(self._url, "<d:sync-token/><cs:getctag/>", depth=0)
        if not members:
            raise SourceProblem("caldav_answer")
        own = members[0]
        if own.status != HTTPStatus.OK:
            raise self._server.refusal(own.status)
        return Version(token=own.text("d:sync-token"), tag=own.text("cs:getctag"))

    def listing(self) -> dict[str, Listed]:
        """Every object."""
        members = self._server.properties(self._url, "<d:getetag/>", depth=1)
        if not members or _is_cut_short(members):
            raise SourceProblem("caldav_answer")
        return {key: self._listed(member) for key, member in self._objects(members).items()}

    def changes_since(self, token: str) -> dict[str, Listed | None] | None:
        """The objects that changed, with None for a deleted one. None if the server cannot say.

        No limit is asked for: some servers then skip the rest for good.
        """
        question = (
            f"<d:sync-token>{escape(token)}</d:sync-token>"
            "<d:sync-level>1</d:sync-level><d:prop><d:getetag/></d:prop>"
        )
        try:
            members = self._server.report(self._url, "d:sync-collection", question, depth=0)
        except SourceProblem as problem:
            if problem.code == "calendar_http" and not problem.retry_after:
                return None  # each server refuses an old token with a status of its own
            raise
        if _is_cut_short(members):
            return None

        changed: dict[str, Listed | None] = {}
        for key, member in self._objects(members).items():
            changed[key] = None
            if member.status != HTTPStatus.NOT_FOUND:
                changed[key] = self._listed(member)
        return changed

    def fetch(self, paths: Iterable[str]) -> dict[str, CalendarObject]:
        """Those of some objects that exist."""
        hrefs = "".join(f"<d:href>{escape(path)}</d:href>" for path in paths)
        question = f"<d:prop><d:getetag/><c:calendar-data/></d:prop>{hrefs}"
        members = self._server.report(self._url, "c:calendar-multiget", question, depth=1)
        found = {}
        for key, member in self._objects(members).items():
            if member.status != HTTPStatus.NOT_FOUND:
                content = member.text("c:calendar-data").encode()
                found[key] = CalendarObject(*self._listed(member), content)
        return found

    def _objects(self, members: Iterable[Member]) -> dict[str, Member]:
        """The members by key, without the calendar itself."""
        own_key = object_key(urlsplit(self._url).path.rstrip("/"))
        objects = {object_key(self._path(member).rstrip("/")): member for member in members}
        objects.pop(own_key, None)
        return objects

    def _listed(self, member: Member) -> Listed:
        return Listed(self._path(member), member.text("d:getetag"))

    def _path(self, member: Member) -> str:
        """Only the path counts: iCloud names one object under two hosts."""
        return urlsplit(urljoin(self._url, member.href)).path


def _is_cut_short(members: Iterable[Member]) -> bool:
    return any(member.status == HTTPStatus.INSUFFICIENT_STORAGE for member in members)
