"""Which message of ours a reply refers to, and so which items it means without a number."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.replies import Answer, Incoming, Said
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.schedule import DAY, minutes

FOLLOWS_WITHIN = minutes(30)
QUOTABLE_FOR = 30 * DAY
_FINGERPRINTED_CHARACTERS = 200


def _fingerprint(text: str) -> str:
    """A hash of a text's first letters and digits, which survive any platform's formatting."""
    letters = "".join(filter(str.isalnum, text))
    beginning = letters[:_FINGERPRINTED_CHARACTERS]
    return hashlib.sha256(beginning.encode()).hexdigest()[:16]


def remember(
    store: Store,
    answer: Answer,
    now: datetime,
    *,
    asking: tuple[Verb, str] | None,
    after: Said | None,
) -> None:
    """Record an answer, so that the next reply may refer to it.

    One about part of the message `after` keeps that list in view: "done 4", then "snooze all".
    """
    marks: tuple[str, ...] = ()
    if not answer.code:  # even a hash of a preview would give its short code away
        marks = tuple(map(_fingerprint, answer.parts))
    item_ids = tuple(item.id for item in answer.items)
    listed = tuple(item.id for item in all_items_meant(store, after))
    said = Said(at=now, items=item_ids, marks=marks, asking=asking)
    if item_ids and set(item_ids).issubset(listed):
        said = replace(said, among=listed)

    with store.transaction():
        store.answers.put(now.isoformat(), said, now)


def said_since(store: Store, since: datetime) -> list[Said]:
    """Our messages and answers, the latest last."""
    found = store.answers.all(since)
    for posting in store.outbox.since(since, Outcome.CLAIMED, Outcome.SENT, Outcome.UNKNOWN):
        item_ids = tuple(entry.item for entry in posting.message.entries)
        marks = (posting.platform_id, _fingerprint(posting.text))
        found.append(Said(at=posting.at, items=item_ids, marks=marks))
    return sorted(found, key=lambda said: said.at)


def referred_to(store: Store, incoming: Incoming, now: datetime) -> Said | None:
    """The message of ours that `incoming` quotes, or follows with no other chat between."""
    if incoming.quoted_id:
        return _quoted(store, incoming, now)
    recent = said_since(store, now - FOLLOWS_WITHIN)
    if not recent:
        return None
    last = recent[-1]
    if last.at.timestamp() < incoming.chatted_at:
        return None
    return last


def _quoted(store: Store, incoming: Incoming, now: datetime) -> Said | None:
    marks = {incoming.quoted_id, _fingerprint(incoming.quoted_text)}
    for said in reversed(said_since(store, now - QUOTABLE_FOR)):
        if marks.intersection(said.marks):
            return said
    return None


def stored_items(store: Store, item_ids: Iterable[int]) -> list[Item]:
    """Those of the items that are still in the store."""
    items = map(store.items.get, item_ids)
    return [item for item in items if item]


def items_meant(store: Store, said: Said | None) -> list[Item]:
    """The items that a reply to `said` may mean. A meeting's preparation stands for its loops."""
    if said is None:
        return []
    item_ids: list[int] = []
    for item in stored_items(store, said.items):
        if item.kind == Kind.MEETING_PREP:
            item_ids.extend(item.open_loops)
        else:
            item_ids.append(item.id)
    items = stored_items(store, dict.fromkeys(item_ids))
    return [item for item in items if item.number and item.kind != Kind.WEEK]


def all_items_meant(store: Store, said: Said | None) -> list[Item]:
    """The items that `all` stands for in a reply to `said`."""
    if said and said.among:
        return stored_items(store, said.among)
    return items_meant(store, said)
