"""One mailbox. A listing, compared with what is known, is the backfill, the daily reconciliation and the resync.

So the cursor holds no queue: only `history`, and the times of the last whole listing (`listed`), of the oldest mail
wanted (`since`) and of the oldest sent mail whose recipients were noted (`sent`).
"""

import time
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from googleapiclient.errors import HttpError

from hermes_proactive.adapters.sources.google.client import Client, Json, fetch, link_to, pages
from hermes_proactive.adapters.sources.mail.mime import check_size, parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Arrival, Batch, Cursor, Pull, Unreadable, opaque

DAY, CHUNK = 86_400, 10
BURST, RATE = 2000, 63  # in Gmail's units. A burst and 60 seconds stay under its 6,000
HIDDEN = {"SPAM", "TRASH", "DRAFT", "CHAT"}
BULK = {"CATEGORY_PROMOTIONS", "CATEGORY_SOCIAL"}


def _headers(head: Json) -> dict[str, str]:
    return {one["name"].lower(): one.get("value", "") for one in head["payload"].get("headers", ())}


def _received(head: Json) -> datetime:
    return datetime.fromtimestamp(max(int(head["internalDate"]), 0) // 1000, UTC)


def _is_bulk(head: Json, account: str) -> bool:
    """Replies, bounces, and lists that people write to, are left to the reader."""
    labels, headers = set(head.get("labelIds", ())), _headers(head)
    if (
        "SENT" in labels
        or headers.keys() & {"in-reply-to", "references"}
        or headers.get("return-path") == "<>"
    ):
        return False
    marked = "list-unsubscribe" in headers or headers.get("precedence") == "bulk"
    group = "list-post" in headers or (
        "list-id" in headers and account not in headers.get("to", "").lower()
    )
    return bool(labels & BULK) or (marked and not group)


def _sorted(history: list[Json]) -> tuple[list[str], set[str]]:
    """What came into view, newest first, and what left it."""
    came, left = [], set()
    for record in (record for page in history for record in page.get("history", ())):
        for kind in ("messagesAdded", "messagesDeleted", "labelsAdded", "labelsRemoved"):
            for change in record.get(kind, ()):
                hidden = HIDDEN.intersection(
                    change.get("labelIds") or change["message"].get("labelIds", ())
                )
                if kind == "messagesDeleted" or (hidden and kind != "labelsRemoved"):
                    left.add(change["message"]["id"])
                elif kind == "messagesAdded" or hidden:
                    came.append(change["message"]["id"])
    return list(dict.fromkeys(reversed(came))), left


class Mailbox:
    def __init__(self, client: Client, pull: Pull) -> None:
        self.client, self.known, self.cursor, self.now = (
            client,
            pull.known,
            pull.cursor,
            int(pull.now.timestamp()),
        )
        self.account, self.users = client.login.account, client.gmail.users()
        self.messages, self.paid_until = self.users.messages(), float("-inf")

    def pull(self, settings: Settings) -> Iterator[Batch]:
        history = self._history() if abs(self.now - self.cursor.get("listed", 0)) < DAY else None
        if not history:
            yield from self._reconcile(settings)
            history = self._history()  # an answer may have come meanwhile
        if history and any(page.get("history") for page in history):
            came, left = _sorted(history)
            known = self.known() if came or left else set()
            gone = tuple(known.intersection(map(opaque, left.difference(came))))
            wanted = [key for key in came if key in left or opaque(key) not in known]
            yield from self._read(
                wanted, known, Batch(self.cursor, gone=gone), {"history": history[-1]["historyId"]}
            )
        if self.cursor["sent"] > self.now - 365 * DAY:
            with suppress(HttpError):  # the mail is up to date, and this can wait
                yield self._correspondents()

    def _spend(self, units: int) -> None:
        now = time.monotonic()
        self.paid_until = max(self.paid_until, now - BURST / RATE) + units / RATE
        time.sleep(max(self.paid_until - now, 0))

    def _history(self) -> list[Json] | None:
        found = pages(
            self.users.history().list, 404, userId="me", startHistoryId=self.cursor["history"]
        )
        return found if found[0] else None

    def _list(self, query: str, label: str | None = None) -> dict[str, str]:
        """Ids to threads, newest first."""
        found = pages(self.messages.list, userId="me", q=query, labelIds=label, maxResults=500)
        self._spend(5 * len(found))
        return {one["id"]: one["threadId"] for page in found for one in page.get("messages", ())}

    def _reconcile(self, settings: Settings) -> Iterator[Batch]:
        start, days = (
            fetch(self.users.getProfile(userId="me"))["historyId"],
            settings.reading.backfill_days,
        )
        since = min(self.cursor.get("since", self.now), self.now - days * DAY)
        since = max(since, self.now - max(days, settings.retention.mail_days, 180) * DAY)
        query, known = f"after:{since}", self.known()
        listed, drafts = self._list(query), self._list(query, "DRAFT")
        refs = {key: opaque(key) for key in listed if key not in drafts}
        wanted, bulk = [key for key in refs if refs[key] not in known], set()
        if len(wanted) > CHUNK:
            joined = set(self._list(query, "SENT").values())
            bulk = {
                key
                for label in BULK
                for key, thread in self._list(query, label).items()
                if thread not in joined
            }
        senders = fetch(self.users.settings().sendAs().list(userId="me")).get("sendAs", ())
        first = Batch(
            {"since": since, "sent": self.cursor.get("sent", since)},
            gone=tuple(known.difference(refs.values())),
            skipped=tuple(refs[key] for key in wanted if key in bulk),
            aliases=tuple(
                one["sendAsEmail"] for one in senders if one.get("verificationStatus") != "pending"
            ),
        )
        wanted = [key for key in wanted if key not in bulk]
        yield from self._read(wanted, known, first, {"history": start, "listed": self.now})

    def _heads(self, keys: list[str], errors: list[HttpError]) -> dict[str, Json]:
        """Labels and headers; empty for a message that is gone."""
        self._spend(20 * len(keys))
        found: dict[str, Json] = {}

        def note(key: str, answer: Json | None, error: Any) -> None:
            if error and error.status_code != 404:
                errors.append(error)
            else:
                found[key] = answer or {}

        requests = {key: self.messages.get(userId="me", id=key, format="metadata") for key in keys}
        batch = self.client.gmail.new_batch_http_request(note)
        for key, request in requests.items():
            batch.add(request, request_id=key)
        try:
            batch.execute()
        except HttpError:  # a batch is a saving, and no condition
            return {key: fetch(request, 404) for key, request in requests.items()}
        return found

    def _download(self, head: Json) -> Arrival | Unreadable | None:
        key, thread = head["id"], head["threadId"]
        link = link_to("mail.google.com/mail/?{}#all/", self.account, thread)
        try:
            check_size(head.get("sizeEstimate", 0))
            self._spend(60)
            if not (message := fetch(self.messages.get(userId="me", id=key, format="raw"), 404)):
                return None
            mail = parse_mail(
                urlsafe_b64decode(message.get("raw", "") + "=="), received=_received(head)
            )
        except Problem as problem:
            return Unreadable(opaque(key), link, problem.cause)
        return Arrival(opaque(key), mail, link, {"provider": "google", "id": key, "thread": thread})

    def _read(
        self, keys: list[str], known: set[str], first: Batch, done: Cursor
    ) -> Iterator[Batch]:
        """`first` goes with the first batch, and `done` into the cursor of the last."""
        for at in range(0, len(keys) or 1, CHUNK):
            errors: list[HttpError] = []
            found: dict[str, object] = {}
            for key, head in self._heads(keys[at : at + CHUNK], errors).items():
                if not head or HIDDEN.intersection(head.get("labelIds", ())):
                    found[opaque(key)] = None
                elif opaque(key) not in known:
                    skip = (
                        _is_bulk(head, self.account)
                        or _received(head).timestamp() < first.cursor["since"]
                    )
                    try:
                        found[opaque(key)] = skip or self._download(head)
                    except HttpError as error:
                        errors.append(error)
                        break
            self.cursor = first.cursor if errors or keys[at + CHUNK :] else {**first.cursor, **done}
            yield replace(
                first,
                cursor=self.cursor,
                mails=tuple(one for one in found.values() if isinstance(one, Arrival)),
                unreadable=tuple(one for one in found.values() if isinstance(one, Unreadable)),
                skipped=(*first.skipped, *(ref for ref in found if found[ref] is True)),
                gone=(*first.gone, *(ref for ref in found if found[ref] is None and ref in known)),
            )
            if errors:
                raise errors[0]
            first = Batch(first.cursor)

    def _correspondents(self) -> Batch:
        """Each pull goes further back, through the headers of one sent mail in each of 50 threads."""
        reached, people = self.cursor["sent"], set[Any]()
        listed = self._list(f"after:{self.now - 365 * DAY} before:{reached}", "SENT")
        newest, errors = (
            {thread: key for key, thread in reversed(listed.items())},
            list[HttpError](),
        )
        keys = [key for key, thread in listed.items() if newest[thread] == key]
        for head in filter(
            None, (self._heads(keys[:25], errors) | self._heads(keys[25:50], errors)).values()
        ):
            reached = min(reached, int(_received(head).timestamp()))
            lines = "".join(
                f"{name}: {_headers(head).get(name, '')}\n" for name in ("from", "to", "cc")
            )
            with suppress(Problem):
                envelope = parse_mail(lines.encode(), received=_received(head)).envelope
                people.update(envelope.to, envelope.cc)
        if errors:
            raise errors[0]
        return Batch(
            {**self.cursor, "sent": reached if keys[50:] else 0}, correspondents=tuple(people)
        )
