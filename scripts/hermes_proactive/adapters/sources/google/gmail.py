"""Read one Gmail mailbox.

Usually the history tells what changed. Otherwise the mailbox is listed and compared with what is
known, which serves as the first read, the daily check and the resync alike. So the cursor needs no
queue. It holds:

    history   Gmail's id of the last change that was read
    listed    when the mailbox was last listed whole
    since     the time of the oldest mail that is wanted
    sent      the time of the oldest sent mail whose recipients were noted
    paced     set while a long read is unfinished
"""

from __future__ import annotations

import time
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from http import HTTPStatus
from typing import TYPE_CHECKING

from googleapiclient.errors import HttpError

from hermes_proactive.adapters.sources.google.client import (
    Client,
    Json,
    entries,
    escape_for_link,
    fetch,
    pages,
    seconds_asked_for,
)
from hermes_proactive.adapters.sources.google.gmail_labels import (
    filed,
    is_bulk,
    is_hidden,
    received_at,
    recipients,
    sort_history,
    without_text,
)
from hermes_proactive.adapters.sources.mail.mime import as_filed, check_size, parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.mail import Filed
from hermes_proactive.model.people import Address
from hermes_proactive.model.sources import SEND_AS, Arrival, Batch, Cursor, Pull, Unreadable, opaque

if TYPE_CHECKING:
    from hermes_proactive.model.settings import Settings

DAY = 86_400
YEAR = 365 * DAY
LEAST_DAYS_KEPT = 180  # mail that was once read stays in the listing at least this long
CHUNK = 10  # mails in one of our batches
BATCH_LIMIT = 25  # requests in one of Google's
SENT_THREADS_PER_PULL = 2 * BATCH_LIMIT

# In Gmail's quota units, of which it allows 6,000 a minute. A short read is one burst. A long one
# keeps to the rate, however many pulls it takes, and leaves room for a write.
RATE = 90  # a second
BURST = 2000
PACED_BURST = 150
LIST_COST = 5
HEAD_COST = 20
BODY_COST = 60
SHORT_READ = BURST // (HEAD_COST + BODY_COST)  # mails


class _Quota:
    """Keeps requests under Gmail's limit, by sleeping."""

    def __init__(self) -> None:
        self.burst = BURST
        self._paid_until = float("-inf")

    def spend(self, units: int) -> None:
        now = time.monotonic()
        full_since = now - self.burst / RATE
        self._paid_until = max(self._paid_until, full_since) + units / RATE
        time.sleep(max(self._paid_until - now, 0))


@dataclass
class _Chunk:
    """What became of the mails of one batch."""

    mails: list[Arrival] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    errors: list[HttpError] = field(default_factory=list)
    oldest: datetime | None = None  # when the last of them was received

    def pass_over(self, bulk: Json) -> None:
        """Its headers still show that this sender has written before."""
        ref = opaque(bulk["id"])
        mail = without_text(bulk)
        if mail is None:
            self.skipped.append(ref)
        else:
            self.mails.append(Arrival(ref, as_filed(mail, Filed.BULK)))

    def added_to(self, batch: Batch) -> Batch:
        return replace(
            batch,
            mails=tuple(self.mails),
            unreadable=tuple(self.unreadable),
            skipped=tuple(self.skipped),
            gone=(*batch.gone, *self.gone),
        )


class Mailbox:
    """One pull of a mailbox. An `id` is Gmail's for a message, and its `ref` is ours."""

    def __init__(self, client: Client, pull: Pull) -> None:
        self._client = client
        self._account = client.login.account
        self._users = client.gmail.users()
        self._messages = self._users.messages()
        self._quota = _Quota()
        self._known = pull.known
        self._cursor = pull.cursor
        self._now = int(pull.now.timestamp())
        self._is_paced = pull.cursor.get("paced", False)

    def pull(self, settings: Settings) -> Iterator[Batch]:
        """Everything that changed since the cursor."""
        history = None
        if abs(self._now - self._cursor.get("listed", 0)) < DAY:
            history = self._history()
        if history is None:
            yield from self._reconcile(settings)
            history = self._history()  # an answer may have come meanwhile
        if history and any(page.get("history") for page in history):
            yield from self._follow(history)
        if self._cursor["sent"] > self._now - YEAR:
            try:
                yield self._correspondents()
            except HttpError as error:  # the mail is up to date, and this can wait
                if seconds_asked_for(error):
                    raise

    def _history(self) -> list[Json] | None:
        """The pages of changes since the cursor. None if Gmail no longer has them."""
        found = pages(
            self._users.history().list,
            HTTPStatus.NOT_FOUND,
            userId="me",
            startHistoryId=self._cursor["history"],
        )
        if not found[0]:
            return None
        return found

    def _follow(self, history: list[Json]) -> Iterator[Batch]:
        """Read what the history names."""
        came, left = sort_history(history)
        known: set[str] = set()
        if came or left:
            known = self._known()
        gone = known.intersection(opaque(mail_id) for mail_id in left.difference(came))
        # Only its labels tell where a mail that both came and left is now.
        wanted = [mail_id for mail_id in came if mail_id in left or opaque(mail_id) not in known]
        first = Batch(self._cursor, gone=tuple(gone))
        yield from self._read(wanted, known, first, done={"history": history[-1]["historyId"]})

    def _reconcile(self, settings: Settings) -> Iterator[Batch]:
        """List the mailbox, and read what is not known."""
        # Taken before the listing, so that no change can fall between the two.
        history_id = fetch(self._users.getProfile(userId="me"))["historyId"]
        since = self._oldest_wanted(settings)
        query = f"after:{since}"
        known = self._known()
        listed = self._list(query)
        drafts = self._list(query, "DRAFT")

        refs = {mail_id: opaque(mail_id) for mail_id in listed if mail_id not in drafts}
        new = [mail_id for mail_id, ref in refs.items() if ref not in known]
        gone = known.difference(refs.values())
        kept_since = self._oldest_kept(settings)
        if gone and kept_since < since:  # a cursor that was reset does not reach all that was read
            older = self._list(f"after:{kept_since} before:{since + 1}")
            gone.difference_update(map(opaque, older))

        aliases = self._aliases()
        send_as = [alias.lower() for alias in aliases]
        first = Batch(
            cursor={"since": since, "sent": self._cursor.get("sent", since), SEND_AS: send_as},
            gone=tuple(gone),
            aliases=aliases,
        )
        done = {"history": history_id, "listed": self._now}
        yield from self._read(new, known, first, done, is_by_date=True)

    def _oldest_wanted(self, settings: Settings) -> int:
        backfill_from = self._now - settings.reading.backfill_days * DAY
        since: int = min(self._cursor.get("since", self._now), backfill_from)
        # Two days a listing at most, so that a clock a year ahead does not declare all mail gone.
        return max(since, min(self._oldest_kept(settings), since + 2 * DAY))

    def _oldest_kept(self, settings: Settings) -> int:
        days = max(settings.reading.backfill_days, settings.retention.mail_days, LEAST_DAYS_KEPT)
        return self._now - days * DAY

    def _aliases(self) -> tuple[str, ...]:
        answer = fetch(self._users.settings().sendAs().list(userId="me"))
        return tuple(
            sender["sendAsEmail"]
            for sender in answer.get("sendAs", ())
            if sender.get("verificationStatus") != "pending"
        )

    def _list(self, query: str, label: str | None = None) -> dict[str, str]:
        """The thread of each matching mail, by the mail's id, newest first."""
        found = pages(self._messages.list, userId="me", q=query, labelIds=label, maxResults=500)
        self._quota.spend(LIST_COST * len(found))
        return {message["id"]: message["threadId"] for message in entries(found, "messages")}

    def _read(
        self, ids: list[str], known: set[str], first: Batch, done: Cursor, is_by_date: bool = False
    ) -> Iterator[Batch]:
        """Read mails in batches, of which there is at least one.

        The changes in `first` go with the first batch, and `done` into the cursor of the last.
        `is_by_date` says that `ids` are all the unread mail, newest first.
        """
        last_cursor = {**first.cursor, **done}
        last_cursor.pop("paced", None)
        cursor = first.cursor
        if self._is_paced or len(ids) > SHORT_READ:
            self._quota.burst = PACED_BURST
            cursor = {**cursor, "paced": True}
        batch = first
        for start in range(0, max(len(ids), 1), CHUNK):
            chunk = self._read_chunk(ids[start : start + CHUNK], known, cursor["since"])
            is_last = start + CHUNK >= len(ids)
            if is_last and not chunk.errors:
                cursor = last_cursor
            if is_by_date and not chunk.errors:
                batch = replace(batch, whole_since=chunk.oldest)
            self._cursor = cursor
            yield replace(chunk.added_to(batch), cursor=cursor)
            if chunk.errors:
                raise max(chunk.errors, key=seconds_asked_for)
            batch = Batch(cursor)

    def _read_chunk(self, ids: list[str], known: set[str], since: int) -> _Chunk:
        """Look at the mails' headers, and download those that are new and worth reading."""
        chunk = _Chunk()
        for mail_id, head in self._heads(ids, chunk.errors).items():
            ref = opaque(mail_id)
            if head:
                chunk.oldest = received_at(head)
            if not head or is_hidden(head):
                if ref in known:
                    chunk.gone.append(ref)
            elif ref in known:
                continue
            elif received_at(head).timestamp() < since:
                chunk.skipped.append(ref)
            elif is_bulk(head, self._account) and not _may_hold_errand(head):
                chunk.pass_over(head)
            else:
                try:
                    self._download(head, chunk)
                except HttpError as error:
                    chunk.errors.append(error)
                    break
        return chunk

    def _heads(self, ids: list[str], errors: list[HttpError]) -> dict[str, Json]:
        """Each mail's labels and headers, empty for one that is gone. Failures go to `errors`."""
        self._quota.spend(HEAD_COST * len(ids))
        heads: dict[str, Json] = {}

        def note_answer(mail_id: str, answer: Json | None, error: HttpError | None) -> None:
            if error and error.status_code != HTTPStatus.NOT_FOUND:
                errors.append(error)
            else:
                heads[mail_id] = answer or {}

        requests = {}
        batch = self._client.gmail.new_batch_http_request(note_answer)
        for mail_id in ids:
            requests[mail_id] = self._messages.get(userId="me", id=mail_id, format="metadata")
            batch.add(requests[mail_id], request_id=mail_id)
        try:
            batch.execute()
        except HttpError as error:  # a batch only saves time, so ask one by one
            if seconds_asked_for(error):
                raise
            return {mail_id: fetch(requests[mail_id], HTTPStatus.NOT_FOUND) for mail_id in ids}
        if any(map(seconds_asked_for, errors)):
            raise max(errors, key=seconds_asked_for)
        return heads

    def _download(self, head: Json, chunk: _Chunk) -> None:
        """Add a new mail to `chunk`, unless it was deleted a moment ago."""
        mail_id = head["id"]
        link = self._link(head["threadId"])
        try:
            check_size(head.get("sizeEstimate", 0))
            self._quota.spend(BODY_COST)
            request = self._messages.get(userId="me", id=mail_id, format="raw")
            message = fetch(request, HTTPStatus.NOT_FOUND)
            if not message:
                return
            raw = urlsafe_b64decode(message.get("raw", "") + "==")  # it comes without padding
            mail = parse_mail(raw, received=received_at(head))
        except Problem as problem:
            chunk.unreadable.append(Unreadable(opaque(mail_id), link, problem.cause))
            return
        mail = as_filed(
            mail, filed(head, self._account), thread=opaque(self._account, head["threadId"])
        )
        handle = {"provider": "google", "id": mail_id, "thread": head["threadId"]}
        chunk.mails.append(Arrival(opaque(mail_id), mail, link, handle))

    def _link(self, thread: str) -> str:
        account = escape_for_link(self._account)
        return f"https://mail.google.com/mail/?authuser={account}#all/{escape_for_link(thread)}"

    def _correspondents(self) -> Batch:
        """Whom the owner wrote to before the oldest mail that is read.

        Each pull goes further back, through the headers of the newest sent mail of some threads.
        """
        reached = self._cursor["sent"]
        sent = self._list(f"after:{self._now - YEAR} before:{reached}", "SENT")
        newest_of_thread: dict[str, str] = {}
        for mail_id, thread in sent.items():
            newest_of_thread.setdefault(thread, mail_id)
        ids = list(newest_of_thread.values())

        errors: list[HttpError] = []
        heads = self._heads(ids[:BATCH_LIMIT], errors)
        heads |= self._heads(ids[BATCH_LIMIT:SENT_THREADS_PER_PULL], errors)
        if errors:
            raise errors[0]

        people: set[Address] = set()
        for head in heads.values():
            if head:
                reached = min(reached, int(received_at(head).timestamp()))
                people.update(recipients(head))
        if len(ids) <= SENT_THREADS_PER_PULL:
            reached = 0  # the year is done
        return Batch({**self._cursor, "sent": reached}, correspondents=tuple(people))


def _may_hold_errand(head: Json) -> bool:
    # Imported here, since it loads the reader, and most pulls find nothing.
    from hermes_proactive.rules.errands.finding import may_hold_errand

    mail = without_text(head)
    return mail is not None and may_hold_errand(mail)
