"""What Gmail's labels, headers and history say about a mail before it is downloaded.

A `head` is a message in Gmail's `metadata` format.
"""

from collections.abc import Iterator
from datetime import UTC, datetime

from hermes_proactive.adapters.sources.google.client import Json, entries
from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Filed, Mail
from hermes_proactive.model.people import Address
from hermes_proactive.rules.identity.relays import ALIAS_RELAY_HEADERS

HIDDEN_LABELS = frozenset({"SPAM", "TRASH", "DRAFT", "CHAT"})
BULK_LABELS = frozenset({"CATEGORY_PROMOTIONS", "CATEGORY_SOCIAL"})

_CHANGE_TYPES = ("messagesAdded", "messagesDeleted", "labelsAdded", "labelsRemoved")


def received_at(head: Json) -> datetime:
    """When Gmail got the mail, which is more reliable than its Date header."""
    milliseconds = max(int(head["internalDate"]), 0)
    return datetime.fromtimestamp(milliseconds // 1000, UTC)


def is_hidden(head: Json) -> bool:
    """Whether the mail is spam, trash, a draft or a chat."""
    return not HIDDEN_LABELS.isdisjoint(head.get("labelIds", ()))


def filed(head: Json, account: str) -> Filed:
    """Gmail also labels as sent what arrives with the owner's address in From, forged or not."""
    has_arrived = "authentication-results" in _headers(head)
    if "SENT" in head.get("labelIds", ()) and not has_arrived:
        return Filed.SENT
    if is_bulk(head, account):
        return Filed.BULK
    return Filed.ELSEWHERE


def is_bulk(head: Json, account: str) -> bool:
    """Whether the mail is worth downloading only for a deadline that it may hold.

    Replies, bounces, and lists that people write to, are left to the reader.
    """
    labels = head.get("labelIds", ())
    headers = _headers(head)
    is_reply = "in-reply-to" in headers or "references" in headers
    is_bounce = headers.get("return-path") == "<>"
    if "SENT" in labels or is_reply or is_bounce:
        return False
    if BULK_LABELS.intersection(labels):
        return True

    if not headers.keys().isdisjoint(ALIAS_RELAY_HEADERS):
        return False  # a relay offers to unsubscribe from a person's mail too

    is_addressed_to_owner = account in headers.get("to", "").lower()
    is_group = "list-post" in headers or ("list-id" in headers and not is_addressed_to_owner)
    is_marked = "list-unsubscribe" in headers or headers.get("precedence") == "bulk"
    return is_marked and not is_group


def recipients(head: Json) -> tuple[Address, ...]:
    """Everyone in To and Cc. Nobody if the headers cannot be read."""
    mail = without_text(head)
    if mail is None:
        return ()
    return mail.envelope.to + mail.envelope.cc


def without_text(head: Json) -> Mail | None:
    """The mail as far as its headers show it. None if they cannot be read."""
    lines = []
    for header in head["payload"].get("headers", ()):
        value = " ".join(header.get("value", "").split())
        lines.append(f"{header['name']}: {value}\n")
    try:
        return parse_mail("".join(lines).encode(errors="replace"), received=received_at(head))
    except Problem:
        return None


def sort_history(history: list[Json]) -> tuple[list[str], set[str]]:
    """The ids of the mails that came into view, newest first, and of those that left it."""
    came = []
    left = set()
    for change_type, change in _changes(history):
        message = change["message"]
        labels = change.get("labelIds") or message.get("labelIds", ())
        hides = not HIDDEN_LABELS.isdisjoint(labels)
        if change_type == "messagesDeleted":
            left.add(message["id"])
        elif change_type == "labelsRemoved":
            if hides:
                came.append(message["id"])
        elif hides:
            left.add(message["id"])
        elif change_type == "messagesAdded":
            came.append(message["id"])
    return list(dict.fromkeys(reversed(came))), left


def _changes(history: list[Json]) -> Iterator[tuple[str, Json]]:
    for record in entries(history, "history"):
        for change_type in _CHANGE_TYPES:
            for change in record.get(change_type, ()):
                yield change_type, change


def _headers(head: Json) -> dict[str, str]:
    headers = head["payload"].get("headers", ())
    return {header["name"].lower(): header.get("value", "") for header in headers}
