"""Find out whose a new login is, and which calendars that account has."""

from collections.abc import Set
from http import HTTPStatus

from hermes_proactive.adapters.sources.google.client import Client, Json, entries, fetch, pages
from hermes_proactive.adapters.sources.google.events import BIRTHDAYS
from hermes_proactive.adapters.sources.google.login import MANAGE_CALENDARS, READ_CALENDARS, Login
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.sources import GoogleCalendar
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.wording.neutral import visible


@frozen
class Account:
    """A Google account as a login shows it."""

    address: str
    calendar_list: list[Json]

    def calendars(self, owner_addresses: Set[str]) -> list[GoogleCalendar]:
        """Its calendars, in Google's order."""
        own = {self.address, *owner_addresses}
        return [self._calendar(item, own) for item in self.calendar_list]

    def _calendar(self, item: Json, own: Set[str]) -> GoogleCalendar:
        if item.get("primary"):
            return GoogleCalendar(id=item["id"])
        name = item.get("summaryOverride") or item.get("summary", "")
        is_shared = self._whose(item) not in own
        return GoogleCalendar(id=item["id"], name=visible(name), shared=is_shared)

    def _whose(self, item: Json) -> str:
        """The address of a calendar's owner, as far as Google tells."""
        if "dataOwner" in item:
            return str(item["dataOwner"])
        is_secondary = item["id"].endswith("@group.calendar.google.com")
        if is_secondary and item["accessRole"] == "owner":
            return self.address
        return str(item["id"])  # somebody's main calendar is named after them


def is_read_by_default(calendar: GoogleCalendar) -> bool:
    """The owner's own calendars are, and so is that of their contacts' birthdays."""
    return not calendar.shared or calendar.id.endswith(BIRTHDAYS)


def identify(login: Login) -> Account:
    """Ask Google whose a login is. Raises `Problem` if it was meant for another account."""
    client = Client(login)
    with client.reading():
        calendar_list = _calendar_list(client)
        address = _address(client, calendar_list)
    if login.account and login.account != address.lower():
        raise Problem("google_connect-other_account", found=address, wanted=login.account)
    return Account(address.lower(), calendar_list)


def _calendar_list(client: Client) -> list[Json]:
    if {READ_CALENDARS, MANAGE_CALENDARS}.isdisjoint(client.login.scopes):
        return []
    found = pages(client.calendar.calendarList().list, showHidden=True, minAccessRole="reader")
    return list(entries(found, "items"))


def _address(client: Client, calendar_list: list[Json]) -> str:
    if client.login.covers_mail:
        profile = fetch(client.gmail.users().getProfile(userId="me"))
        return str(profile["emailAddress"])
    if calendar_list:
        return next(str(item["id"]) for item in calendar_list if item.get("primary"))

    # `calendar.events` alone cannot name its account. But a main calendar has two ids, "primary"
    # and its account's address, so see whether both lead to the same one.
    expected = client.login.account
    own = _first_page(client, "primary")
    named = _first_page(client, expected)
    if own["summary"] != named.get("summary"):
        raise Problem("google_connect-unnamed_account", wanted=expected)
    return expected


def _first_page(client: Client, calendar_id: str) -> Json:
    request = client.calendar.events().list(calendarId=calendar_id, singleEvents=True)
    return fetch(request, HTTPStatus.NOT_FOUND)
