"""Fetch the readable parts of mails, and leave their attachments on the server.

A mail's BODYSTRUCTURE gives a plan: the sections to fetch, and the boundaries to put between them.
Joined, they make a body in which every attachment has its headers but no content.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.limits import TEXT_BYTES
from hermes_proactive.model.mail import Mail

Fetched = dict[bytes, Any]  # what the server gave for one mail, by item
Plan = list[str | bytes]  # a str names a section, and bytes stand as they are

WHOLE_BODY: Plan = ["TEXT"]
PLAN_LIMIT = 300  # a mail with this many pieces is fetched whole

_TEXT_TYPES = ("text/plain", "text/html")
_REPORT_ENDINGS = (b"-status", b"-headers", b"-notification")  # message/delivery-status

# Positions in the BODYSTRUCTURE of a single part.
_TYPE = 0
_SUBTYPE = 1
_SIZE = 6
_EXTENSIONS = 7


def fetch(client: IMAPClient, uids: list[int], items: list[str]) -> dict[int, Fetched]:
    """Fetch items of several mails. A mail that the server refuses or garbles is left out."""
    try:
        return dict(client.fetch(uids, items))
    except IMAPClient.AbortError:
        raise
    except (IMAPClient.Error, ValueError, LookupError, RecursionError):
        client.noop()  # fails if it is the connection that is broken

    answers: dict[int, Fetched] = {}
    if len(uids) > 1:
        for uid in uids:
            answers.update(fetch(client, [uid], items))
    return answers


def fetch_texts(client: IMAPClient, heads: dict[int, Mail]) -> dict[int, bytes]:
    """The bodies of mails whose headers are known. One that cannot be had in parts comes whole."""
    mixed = [uid for uid, mail in heads.items() if mail.content_types[0] not in _TEXT_TYPES]
    plans = {}
    for uid, answer in fetch(client, mixed, ["BODYSTRUCTURE"]).items():
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # a garbled structure
            plan = list(_plan(answer[b"BODYSTRUCTURE"], path=""))
            if len(plan) < PLAN_LIMIT:
                plans[uid] = plan

    bodies = _follow_plans(client, plans)
    remaining = {uid: WHOLE_BODY for uid in heads if uid not in bodies}
    return bodies | _follow_plans(client, remaining)


def _plan(part: Any, path: str) -> Iterator[str | bytes]:
    """The plan for one part, whose section is `path`. That is empty for the whole mail."""
    if part.is_multipart:
        yield from _plan_multipart(part, path)
        return

    section = path or "1"
    content_type = (part[_TYPE] + b"/" + part[_SUBTYPE]).lower()
    is_text = content_type in (b"text/plain", b"text/html") and not _is_attached(part)
    if content_type == b"message/rfc822":
        yield f"{section}.HEADER"
    elif is_text or content_type.endswith(_REPORT_ENDINGS):
        yield section


def _plan_multipart(part: Any, path: str) -> Iterator[str | bytes]:
    children, _subtype, parameters, *_ = part
    if len(children) == 1 and _is_empty(children[0]):
        raise ValueError("the server's stand-in for a boundary that never comes")

    names = [name.lower() for name in parameters[::2]]
    values = parameters[1::2]
    boundary = b"\r\n--" + values[names.index(b"boundary")]
    for number, child in enumerate(children, 1):
        section = f"{path}.{number}".lstrip(".")
        yield boundary + b"\r\n"
        yield f"{section}.MIME"
        yield from _plan(child, section)
    yield boundary + b"--\r\n"


def _is_empty(part: Any) -> bool:
    return len(part) > _SIZE and part[_SIZE] == 0


def _is_attached(part: Any) -> bool:
    """Whether a part's disposition, wherever the server puts it, is `attachment`."""
    for field in part[_EXTENSIONS:]:
        if isinstance(field, tuple) and str(field[0]).lower() == str(b"attachment"):
            return True
    return False


def _follow_plans(client: IMAPClient, plans: dict[int, Plan]) -> dict[int, bytes]:
    """Put the bodies together. Mails that need the same sections share a request."""
    uids_by_sections = defaultdict(list)
    for uid, plan in plans.items():
        sections = tuple(piece for piece in plan if isinstance(piece, str))
        uids_by_sections[sections].append(uid)

    bodies = {}
    for sections, uids in uids_by_sections.items():
        items = [f"BODY.PEEK[{section}]<0.{TEXT_BYTES}>" for section in sections]
        for uid, answer in fetch(client, uids, [*items, "FLAGS"]).items():  # never an empty list
            with suppress(KeyError):  # a section is missing
                bodies[uid] = _join(plans[uid], answer)
    return bodies


def _join(plan: Plan, answer: Fetched) -> bytes:
    contents = {item.removesuffix(b"<0>"): content for item, content in answer.items()}
    pieces = []
    for piece in plan:
        if isinstance(piece, str):
            pieces.append(contents[f"BODY[{piece}]".encode()] or b"")
        else:
            pieces.append(piece)
    return b"".join(pieces)
