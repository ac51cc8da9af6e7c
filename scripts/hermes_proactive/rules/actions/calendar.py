"""Plan a change to a calendar: which event, to when, and what it would run into."""

from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.model.events import NOBODY, NOTIFIES, Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.values import frozen
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.writes import MAIN_CALENDAR, Grants, Refusal, Write, WriteVerb
from hermes_proactive.rules.actions.free_time import free_times, overlapping
from hermes_proactive.rules.actions.showable import safe_line
from hermes_proactive.rules.actions.typed import is_in_title, naming_words, typed_time
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.events import attends, is_out_of_office
from hermes_proactive.rules.wording.neutral import disarm

RESPONSES = {WriteVerb.ACCEPT: "accepted", WriteVerb.DECLINE: "declined"}
_VERBS_THAT_TAKE_TIME = (WriteVerb.BOOK, WriteVerb.MOVE, WriteVerb.ACCEPT)


@frozen
class Agenda:
    """The owner's time, as a plan sees it."""

    events: Sequence[Event]  # those that have not ended, each once
    schedule: Schedule
    owner: Owner
    now: datetime

    def busy(self, but: Event | None) -> list[Event]:
        """The events that take the owner's time, without the one that is being changed."""
        found = []
        for event in self.events:
            if but and event.uid == but.uid and event.occurrence == but.occurrence:
                continue
            if attends(event) or is_out_of_office(event):
                found.append(event)
        return found


@frozen
class NewEvent:
    """Where a booking would go, and what it would be called."""

    source: str
    account: str
    id: str  # our own, which makes a repeat impossible and the event easy to find
    uid: str
    usual_title: str  # unless the owner types one
    calendar: str = MAIN_CALENDAR


@frozen
class _Placement:
    start: datetime
    end: datetime
    other_words: str = ""


def plan_booking(text: str, new: NewEvent, agenda: Agenda) -> Write:
    """Book time for the owner alone. The words beside the time are its title."""
    placement = _place(WriteVerb.BOOK, text, None, agenda)
    event = Event(
        uid=new.uid,
        title=placement.other_words or new.usual_title,
        start=placement.start,
        end=placement.end,
        handle={"calendar": new.calendar, "id": new.id},
    )
    booking = Booking(source=new.source, ref="", account=new.account, event=event)
    return _write(WriteVerb.BOOK, booking, placement, agenda, series=False)


def event_to_change(
    verb: WriteVerb, text: str, item: Item, candidates: Sequence[Booking], grants: Grants
) -> Booking:
    """Which of an item's events is meant. Raises `Refusal` if it has none."""
    if not candidates:
        if item.thread and verb in RESPONSES:
            raise Refusal("unfit", verb=Verb.DRAFT)
        raise Refusal("unfit", verb=Verb.BOOK)
    return _choose(candidates, verb, text, grants)


def plan_change(verb: WriteVerb, text: str, item: Item, booking: Booking, agenda: Agenda) -> Write:
    """Move, remove or answer an item's event. Raises `Refusal` if the verb does not suit it."""
    event = booking.event
    verb = _verb_for(event, verb)
    placement = _Placement(event.start, event.end)
    if verb == WriteVerb.MOVE:
        placement = _place(verb, text, event, agenda)
    is_series_invitation = item.kind == Kind.INVITE and bool(event.occurrence)
    return _write(verb, booking, placement, agenda, series=is_series_invitation)


def writable_copy(copies: Sequence[Booking], grants: Grants) -> Booking:
    """Of an event's copies, the one to change: in the owner's own calendar, and with a grant."""

    def fitness(copy: Booking) -> tuple[bool, bool]:
        return copy.event.handle.get("access") == "owner", copy.source in grants

    return max(copies, key=fitness)


def _choose(candidates: Sequence[Booking], verb: WriteVerb, text: str, grants: Grants) -> Booking:
    """The event that is named, else that the verb suits, is writable, smaller, or later."""
    words = naming_words(text)

    def fitness(booking: Booking) -> tuple[int, bool, bool, int, datetime]:
        event = booking.event
        named_words = [word for word in words if is_in_title(word, event)]
        verb_suits = bool(event.organizer) == (verb in RESPONSES)
        is_writable = booking.source in grants
        return len(named_words), verb_suits, is_writable, -len(event.guests), event.start

    return max(candidates, key=fitness)


def _verb_for(event: Event, verb: WriteVerb) -> WriteVerb:
    """The verb as it applies to an event: the owner's own is changed, and another's is answered."""
    if event.organizer is None:
        if verb in RESPONSES:
            raise Refusal("unfit", verb=Verb.MOVE)
        return verb

    if verb == WriteVerb.REMOVE:
        verb = WriteVerb.DECLINE  # the only way out of someone else's meeting
    if verb not in RESPONSES:
        raise Refusal("unfit", verb=Verb.DECLINE)
    if event.response == RESPONSES[verb]:
        raise Refusal("unfit", verb=Verb.DONE)
    return verb


def _place(verb: WriteVerb, text: str, moved: Event | None, agenda: Agenda) -> _Placement:
    """The time that the text names. Without an exact one ahead, a `Refusal` offers free times."""
    typed = typed_time(text, moved, agenda.schedule, agenda.owner, agenda.now)
    other_words = typed.other_words.strip(" ,:-")
    if typed.is_exact and typed.start > agenda.now:
        return _Placement(typed.start, typed.start + typed.length, other_words)

    offers = free_times(typed.start, typed.length, agenda.busy(moved), agenda.schedule, agenda.now)
    title = ""
    if moved:
        title = moved.title
    raise Refusal("when", verb=verb, slots=offers, rest=other_words, title=title)


def _write(
    verb: WriteVerb, booking: Booking, placement: _Placement, agenda: Agenda, *, series: bool
) -> Write:
    event = booking.event
    clashes: tuple[Event, ...] = ()
    if verb in _VERBS_THAT_TAKE_TIME and not (event.all_day or event.free):
        clashes = overlapping(agenda.busy(event), placement.start, placement.end)
    return Write(
        verb=verb,
        account=booking.account,
        source=booking.source,
        handle=event.handle,
        title=disarm(safe_line(event.title)),
        sender=Address(booking.account),
        to=_notified(event),
        event=event,
        start=placement.start,
        end=placement.end,
        zone=agenda.owner.timezone,
        response=RESPONSES.get(verb, ""),
        series=series,
        clashes=clashes,
    )


def _notified(event: Event) -> tuple[Address, ...]:
    """Everyone who hears of a change, the organizer first."""
    if event.handle.get(NOTIFIES) == NOBODY:
        return ()
    if event.organizer is None:
        return event.guests
    others = [guest for guest in event.guests if guest != event.organizer]
    return (event.organizer, *others)
