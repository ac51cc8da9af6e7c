"""One pass. A ref is `PLACE.UID`, where the place is a folder under one UIDVALIDITY.

Mail is declared gone last, so that one that was moved or renumbered is never absent in between.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.imap.session import folders
from hermes_proactive.adapters.sources.limits import TEXT_BYTES
from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Mail
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.sources import Arrival, Batch, Cursor, Pull, Unreadable, opaque
from hermes_proactive.rules.reading.origin import by_headers

CHUNK = 50
RETRY = ".unread"  # the mail's own ref stays unknown, so it is tried again
_FIELDS = "BODY.PEEK[HEADER.FIELDS (FROM TO CC DATE SUBJECT AUTO-SUBMITTED)]"
Plan = list[str | bytes]  # sections to fetch, and the boundaries between them


def _place(client: IMAPClient, name: str) -> str:
    return opaque(name, str(client.select_folder(name, readonly=True).get(b"UIDVALIDITY")))[:12]


def _stamps(client: IMAPClient, names: Iterable[str], before: Cursor, days: str) -> dict[str, str]:
    """A stamp changes with its folder, and daily. It is empty where the server's counters prove nothing."""
    items = [
        "MESSAGES",
        "UIDNEXT",
        "UIDVALIDITY",
        *["HIGHESTMODSEQ"] * client.has_capability("CONDSTORE"),
    ]
    stamps = {}
    for name in names:
        try:
            status = client.folder_status(name, items)
            stamps[name] = opaque(str(status), days)[:8] if status.get(b"UIDNEXT") else ""
        except IMAPClient.Error:
            client.noop()
            if (
                name == "INBOX" or opaque(name) in before
            ):  # any other is listed but has never opened
                raise
    return stamps


def walk(client: IMAPClient, pull: Pull, days: int, owner: Owner) -> Iterator[Batch]:
    today, found, before = pull.now.date(), folders(client), pull.cursor.get("folders", {})
    since = min(
        date.fromordinal(pull.cursor.get("since", today.toordinal())), today - timedelta(days)
    )
    since = max(since, today - timedelta(max(days, 365)))
    cursor, stamps = (
        {"since": since.toordinal(), "folders": before},
        _stamps(client, found, before, f"{since}{today}"),
    )
    places = {
        name: old[0]
        for name in stamps
        if (old := before.get(opaque(name))) and old[1] == stamps[name] != ""
    }
    if len(places) == len(stamps) == len(before) and cursor == pull.cursor:
        return
    known, stay, chunks = pull.known(), set(places.values()), []
    for name in stamps.keys() - places.keys():
        place = places[name] = _place(client, name)
        uids = {f"{place}.{uid}": uid for uid in client.search(["UNDELETED", "SINCE", since])}
        stay.update(uids)
        new = sorted((uid for ref, uid in uids.items() if ref not in known), reverse=True)
        chunks += [(start, name, new[start : start + CHUNK]) for start in range(0, len(new), CHUNK)]
    for _, name, chunk in sorted(chunks):
        if _place(client, name) != places[name]:
            raise IMAPClient.Error("a folder was rebuilt meanwhile")
        batch = _read(client, places[name], chunk, cursor, since, owner)
        for ref in (fault.ref for fault in batch.unreadable if fault.ref.endswith(RETRY)):
            stay.add(ref)
            stamps[name] = ""
        yield batch
    for name in (name for name in stamps if found[name] and opaque(name) not in before):
        _place(client, name)
        yield from (
            Batch(cursor, correspondents=people) for people in _recipients(client, today, owner)
        )
    gone = tuple(ref for ref in known if ref not in stay and ref.partition(".")[0] not in stay)
    yield Batch(
        cursor | {"folders": {opaque(name): [places[name], stamps[name]] for name in stamps}},
        gone=gone,
    )


def _fetch(client: IMAPClient, uids: list[int], items: list[str]) -> dict[int, Any]:
    """A mail that the server refuses or garbles is left out."""
    try:
        return dict(client.fetch(uids, items))
    except IMAPClient.AbortError:
        raise
    except (IMAPClient.Error, ValueError, LookupError, RecursionError):
        client.noop()  # fails if it is the connection that is broken
    return {
        key: value
        for uid in uids
        if uids[1:]
        for key, value in _fetch(client, [uid], items).items()
    }


def _plan(part: Any, path: str = "") -> Iterator[str | bytes]:
    if part.is_multipart:
        if len(part[0]) == 1 and part[0][0][6:7] == (0,):
            raise ValueError  # the server's stand-in for a boundary that never comes
        names = [word.lower() for word in part[2][::2]]
        line = b"\r\n--" + part[2][2 * names.index(b"boundary") + 1]
        for number, child in enumerate(part[0], 1):
            inner = f"{path}.{number}".lstrip(".")
            yield from (line + b"\r\n", f"{inner}.MIME", *_plan(child, inner))
        yield line + b"--\r\n"
        return
    kind = (part[0] + b"/" + part[1]).lower()
    attached = any(
        isinstance(field, tuple) and str(field[0]).lower() == "b'attachment'" for field in part[7:]
    )
    if kind == b"message/rfc822":
        yield f"{path or 1}.HEADER"
    elif kind.endswith((b"-status", b"-headers", b"-notification")) or (
        kind in (b"text/plain", b"text/html") and not attached
    ):
        yield path or "1"


def _bodies(client: IMAPClient, heads: dict[int, Mail]) -> dict[int, bytes]:
    mixed = [
        uid
        for uid, mail in heads.items()
        if mail.content_types[0] not in ("text/plain", "text/html")
    ]
    plans: dict[int, Plan] = {}
    for uid, data in _fetch(client, mixed, ["BODYSTRUCTURE"]).items():
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            plans[uid] = list(_plan(data[b"BODYSTRUCTURE"]))
    bodies = _assemble(client, {uid: plan for uid, plan in plans.items() if len(plan) < 300})
    return bodies | _assemble(client, {uid: ["TEXT"] for uid in heads if uid not in bodies})


def _assemble(client: IMAPClient, plans: dict[int, Plan]) -> dict[int, bytes]:
    alike, bodies = defaultdict(list), {}
    for uid, plan in plans.items():
        alike[
            tuple(f"BODY.PEEK[{piece}]<0.{TEXT_BYTES}>" for piece in plan if isinstance(piece, str))
        ].append(uid)
    for items, uids in alike.items():
        for uid, data in _fetch(client, uids, [*items, "FLAGS"]).items():
            sections = {
                key.decode().removesuffix("<0>")[5:-1]: value or b"" for key, value in data.items()
            }
            with suppress(KeyError):
                bodies[uid] = b"".join(
                    sections[piece] if isinstance(piece, str) else piece for piece in plans[uid]
                )
    return bodies


def _read(
    client: IMAPClient, place: str, uids: list[int], cursor: Cursor, since: date, owner: Owner
) -> Batch:
    labels = ["X-GM-LABELS"] * client.has_capability("X-GM-EXT-1")
    heads = _fetch(client, uids, ["FLAGS", "INTERNALDATE", "BODY.PEEK[HEADER]", *labels])
    if len(uids) > 9 and not heads:
        raise IMAPClient.Error("it hands out no mail")
    skipped, faults = [], {}

    def parsed(bodies: dict[int, bytes]) -> Iterator[tuple[int, Mail]]:
        for uid, body in bodies.items():
            data = heads[uid]
            try:
                yield (
                    uid,
                    parse_mail(data[b"BODY[HEADER]"] + body, received=data.get(b"INTERNALDATE")),
                )
            except Problem as problem:
                faults[uid] = Unreadable(
                    f"{place}.{uid}", f"the mail of {data.get(b'INTERNALDATE')}", str(problem)
                )

    for uid, data in heads.items():
        old = (at := data.get(b"INTERNALDATE")) and at.date() < since  # some servers ignore SINCE
        if old or rb"\Draft" in (*data.get(b"FLAGS", ()), *data.get(b"X-GM-LABELS", ())):
            skipped.append(uid)
    mails = dict(
        parsed(
            {uid: b"" for uid in heads if uid not in skipped and heads[uid].get(b"BODY[HEADER]")}
        )
    )
    wanted = {uid: mails.pop(uid) for uid in list(mails) if by_headers(mails[uid], owner) != "bulk"}
    mails.update(parsed(_bodies(client, wanted)))
    for uid in set(uids).difference(mails, faults, skipped):
        faults[uid] = Unreadable(
            f"{place}.{uid}{RETRY}", f"mail no. {uid}", "The server did not hand it out."
        )
    arrivals = tuple(Arrival(f"{place}.{uid}", mails[uid]) for uid in uids if uid in mails)
    refs = tuple(f"{place}.{uid}" for uid in skipped)
    return Batch(cursor, arrivals, skipped=refs, unreadable=tuple(faults.values()))


def _recipients(client: IMAPClient, today: date, owner: Owner) -> Iterator[tuple[Address, ...]]:
    """Of the year's newest 5,000 sent mails."""
    sent = ["X-GM-RAW", "in:sent"] * client.has_capability("X-GM-EXT-1")
    uids = sorted(client.search(["SINCE", today - timedelta(365), *sent]))[-5000:]
    for start in range(0, len(uids), 500):
        found: set[Address] = set()
        for data in _fetch(client, uids[start : start + 500], [_FIELDS]).values():
            with suppress(Problem):
                mail = parse_mail(
                    b"".join(value for value in data.values() if isinstance(value, bytes))
                )
                found.update(() if by_headers(mail, owner) else mail.envelope.to + mail.envelope.cc)
        yield tuple(found)
