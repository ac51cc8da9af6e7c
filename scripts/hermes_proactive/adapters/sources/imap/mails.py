"""Read mails from the selected folder: headers first, then the text of those that need it."""

from collections.abc import Iterator
from datetime import date, timedelta

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.imap.fetching import Fetched, fetch, fetch_texts
from hermes_proactive.adapters.sources.imap.folders import is_gmail
from hermes_proactive.adapters.sources.mail.mime import as_filed, parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Filed, Mail
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.sources import Arrival, Batch, Cursor, Unreadable
from hermes_proactive.rules.errands.finding import needs_text
from hermes_proactive.rules.identity.settle import identified
from hermes_proactive.rules.reading.origin import by_headers

# Ends the ref under which a withheld mail is reported. Its own ref stays unknown, so it is asked
# for again.
RETRY = ".unread"
WITHHELD_FOR_FAILURE = 10  # with this many mails asked for and none given, the server is at fault

SENT_DAYS = 365
SENT_MAILS = 5000
SENT_CHUNK = 500
_SENT_FIELDS = "BODY.PEEK[HEADER.FIELDS (FROM TO CC DATE SUBJECT AUTO-SUBMITTED)]"


def read_mails(
    client: IMAPClient,
    place: str,
    uids: list[int],
    cursor: Cursor,
    since: date,
    owner: Owner,
    *,
    in_sent_folder: bool,
) -> Batch:
    """One batch, in which each of `uids` is read, skipped or unreadable."""
    heads = _fetch_heads(client, uids)
    skipped = [uid for uid, head in heads.items() if _is_old(head, since) or _is_draft(head)]
    parser = _Parser(place, heads, in_sent_folder=in_sent_folder)
    for uid, head in heads.items():
        if uid not in skipped and head.get(b"BODY[HEADER]"):
            parser.parse(uid, b"")

    needing_text = {}
    for uid, mail in list(parser.mails.items()):
        if needs_text(identified(mail, owner), owner):
            needing_text[uid] = parser.mails.pop(uid)
    for uid, text in fetch_texts(client, needing_text).items():
        parser.parse(uid, text)

    unreadable = list(parser.faults.values())
    for uid in set(uids).difference(parser.mails, parser.faults, skipped):
        reason = Problem("imap_withheld").cause
        unreadable.append(Unreadable(f"{place}.{uid}{RETRY}", f"mail no. {uid}", reason))
    arrivals = [Arrival(f"{place}.{uid}", parser.mails[uid]) for uid in uids if uid in parser.mails]
    return Batch(
        cursor=cursor,
        mails=tuple(arrivals),
        skipped=tuple(f"{place}.{uid}" for uid in skipped),
        unreadable=tuple(unreadable),
    )


class _Parser:
    """Parses the mails of one batch, and keeps what came of each."""

    def __init__(self, place: str, heads: dict[int, Fetched], *, in_sent_folder: bool) -> None:
        self._in_sent_folder = in_sent_folder
        self._place = place
        self._heads = heads
        self.mails: dict[int, Mail] = {}
        self.faults: dict[int, Unreadable] = {}

    def parse(self, uid: int, text: bytes) -> None:
        head = self._heads[uid]
        received = head.get(b"INTERNALDATE")
        try:
            mail = parse_mail(head[b"BODY[HEADER]"] + text, received=received)
        except Problem as problem:
            ref = f"{self._place}.{uid}"
            self.faults[uid] = Unreadable(ref, f"the mail of {received}", str(problem))
        else:
            self.mails[uid] = as_filed(mail, self._filed(head), thread=_thread(head))

    def _filed(self, head: Fetched) -> Filed:
        """Gmail keeps all mail in one folder, and labels as sent what only claims to be."""
        is_sent = self._in_sent_folder
        if b"X-GM-LABELS" in head:
            has_arrived = b"\nauthentication-results:" in head[b"BODY[HEADER]"].lower()
            is_sent = rb"\Sent" in head[b"X-GM-LABELS"] and not has_arrived
        if is_sent:
            return Filed.SENT
        return Filed.ELSEWHERE


def _thread(head: Fetched) -> str:
    """Gmail's number for the mail's thread, in the form that its exports give too."""
    if b"X-GM-THRID" not in head:
        return ""
    return f"gmail:{head[b'X-GM-THRID']}"


def _fetch_heads(client: IMAPClient, uids: list[int]) -> dict[int, Fetched]:
    items = ["FLAGS", "INTERNALDATE", "BODY.PEEK[HEADER]"]
    if is_gmail(client):
        items += ["X-GM-LABELS", "X-GM-THRID"]
    heads = fetch(client, uids, items)
    if len(uids) >= WITHHELD_FOR_FAILURE and not heads:
        raise IMAPClient.Error("it hands out no mail")
    return heads


def _is_old(head: Fetched, since: date) -> bool:
    """Whether the search should have left the mail out. Some servers ignore SINCE."""
    received = head.get(b"INTERNALDATE")
    return received is not None and received.date() < since


def _is_draft(head: Fetched) -> bool:
    marks = (*head.get(b"FLAGS", ()), *head.get(b"X-GM-LABELS", ()))
    return rb"\Draft" in marks


def sent_recipients(client: IMAPClient, today: date, owner: Owner) -> Iterator[tuple[Address, ...]]:
    """The recipients of the newest mails that the owner sent in the last year, in groups."""
    criteria = ["SINCE", today - timedelta(SENT_DAYS)]
    if is_gmail(client):
        criteria += ["X-GM-RAW", "in:sent"]
    uids = sorted(client.search(criteria))[-SENT_MAILS:]
    for start in range(0, len(uids), SENT_CHUNK):
        people: set[Address] = set()
        for answer in fetch(client, uids[start : start + SENT_CHUNK], [_SENT_FIELDS]).values():
            people.update(_recipients(answer, owner))
        yield tuple(people)


def _recipients(answer: Fetched, owner: Owner) -> tuple[Address, ...]:
    """Everyone in To and Cc. Nobody for an automatic reply, which shows no acquaintance."""
    # Servers spell the section's name in their own ways, but it is the only value in bytes.
    headers = b"".join(value for value in answer.values() if isinstance(value, bytes))
    try:
        mail = parse_mail(headers)
    except Problem:
        return ()
    if by_headers(mail, owner):
        return ()
    return mail.envelope.to + mail.envelope.cc
