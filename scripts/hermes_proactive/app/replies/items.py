"""The verbs that close, mute and snooze items."""

from dataclasses import replace
from datetime import UTC, date

from hermes_proactive.app.messages.explain import closing
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.items import Item, ItemState, Snooze
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.people import Person
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.turns import with_turn_ended


def done(turn: Turn, request: Request, item: Item) -> Answer:
    if not item.is_open:
        return already_closed(turn, item)
    if item.reminder and item.reminder.repeat:
        ended = turn.save(request, with_turn_ended(item, turn.schedule, turn.now))
        return tell(turn.runtime, "turn_done", ended, number=item.number)
    settled = item.closed(ItemState.SETTLED, request.actor, turn.now)
    return tell(turn.runtime, "done", turn.save(request, settled))


def drop(turn: Turn, request: Request, item: Item) -> Answer:
    if not item.is_open:
        return already_closed(turn, item)
    dropped = item.closed(ItemState.DROPPED, request.actor, turn.now)
    return tell(turn.runtime, "drop", turn.save(request, dropped))


def clear_backlog(turn: Turn, request: Request) -> Answer:
    """Drop what was already old at the first sync, unless the owner has snoozed it."""
    count = 0
    for item in turn.store.items.open():
        if item.backlog and not item.snooze:
            turn.save(request, item.closed(ItemState.DROPPED, request.actor, turn.now))
            count += 1
    return tell(turn.runtime, "clear", count=count)


def mute(turn: Turn, request: Request, item: Item) -> Answer:
    """Say nothing more from the item's sender, and drop the item if it is still open."""
    if item.person is None:
        return refuse(turn, request, item)
    email = item.person.email
    person = turn.store.people.get(email) or Person(item.person)
    turn.store.people.put(email, replace(person, muted=True))

    if item.is_open:
        item = item.closed(ItemState.DROPPED, request.actor, turn.now)
    if person.muted:  # an earlier mute is not this one's to undo
        saved = turn.save(request, item)
    else:
        saved = turn.save(request, item, muted_address=email)
    return tell(turn.runtime, "mute", saved, who=email)


def set_muted(turn: Turn, email: str, *, muted: bool) -> None:
    """Lift or restore the mute of somebody who is in the store."""
    person = turn.store.people.get(email)
    if person:
        turn.store.people.put(email, replace(person, muted=muted))


def snooze(turn: Turn, request: Request, item: Item) -> Answer:
    """Keep the item silent until a nudge at the time given, or until a later day's digest."""
    if not item.is_open:
        return already_closed(turn, item)
    wanted = _read_snooze(turn, request.text)
    if wanted is None:
        return tell(turn.runtime, "when", item)
    saved = turn.save(request, item.snoozed(wanted))

    comes_back_at = wanted.until
    if item.kind != Kind.REMINDER:  # only a reminder is said in quiet hours
        comes_back_at = turn.schedule.quiet_until(wanted.until) or wanted.until
    return tell(turn.runtime, "snooze", saved, until=comes_back_at)


def _read_snooze(turn: Turn, text: str) -> Snooze | None:
    """The snooze that a text asks for; None if it names neither a time nor a later day."""
    today = turn.schedule.day(turn.now)
    if not text:
        return _until_digest(turn, today + DAY)
    when = turn.find_when(text)
    if when is None:
        return None
    if when.due.at:
        return Snooze(until=when.due.at.astimezone(UTC), lane=Lane.NUDGE)
    if when.due.day > today:
        return _until_digest(turn, when.due.day)
    return None


def _until_digest(turn: Turn, day: date) -> Snooze:
    digest_at = turn.schedule.at(day, turn.runtime.settings.digest.at)
    return Snooze(until=digest_at, lane=Lane.DIGEST)


def refuse(turn: Turn, request: Request, item: Item) -> Answer:
    """Say that the verb does not apply to this item."""
    return tell(turn.runtime, "unfit", item)


def refuse_review(turn: Turn, request: Request, item: Item) -> Answer:
    """Answer `keep` or `edit` on anything but a `memory` item."""
    if not item.is_open:
        return already_closed(turn, item)
    return refuse(turn, request, item)


def already_closed(turn: Turn, item: Item) -> Answer:
    how = closing(voice_of(turn.runtime), item)
    return tell(turn.runtime, "closed", item, how=how)
