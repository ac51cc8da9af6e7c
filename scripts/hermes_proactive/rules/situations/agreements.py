"""A time that the owner agreed to by mail, and the events that it clashes with."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Agreement, Arranging, Letter
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.reading.topics import topic_of, topic_of_subject
from hermes_proactive.rules.situations.clashes import is_blank, is_block
from hermes_proactive.rules.situations.events import MergedEvent, attends, involves_others

LENGTH = timedelta(minutes=30)  # a mail seldom says, and few meetings are shorter


def agreement_in(letters: Iterable[Letter], owner: Owner) -> Agreement | None:
    """The time that stands at the end of a thread, if the owner said yes to it or offered it."""
    agreement = None
    offering = None  # the last letter that offered times
    for letter in letters:
        if letter.origin != Origin.PERSON or letter.envelope.is_forged:
            continue
        if agreement and _undoes(letter, agreement):
            agreement = None
        agreement = _agreed(letter, offering, owner) or agreement
        if letter.arranging and not letter.arranging.assents:
            offering = letter
    return agreement


def _undoes(letter: Letter, agreement: Agreement) -> bool:
    if letter.meeting:
        return letter.meeting.at != agreement.at
    arranging = letter.arranging or Arranging()
    if arranging.offers:
        return agreement.at not in arranging.offers
    return arranging.calls_off


def _agreed(letter: Letter, offering: Letter | None, owner: Owner) -> Agreement | None:
    is_owners = _is_owners(letter, owner)
    offers: Sequence[datetime] = ()
    other = None
    if offering and offering.arranging and _is_owners(offering, owner) != is_owners:
        offers = offering.arranging.offers
        other = _other_party(offering, owner)
    if not is_owners or other is None:
        other = _other_party(letter, owner)

    at = _chosen(letter, offers)
    if at is None or other is None or not (is_owners or at in offers):
        return None
    return Agreement(at=at, person=other, message_id=letter.envelope.message_id)


def _chosen(letter: Letter, offers: Sequence[datetime]) -> datetime | None:
    """The time that a letter names in full, or the only one offered that fits its yes."""
    if letter.meeting:
        return letter.meeting.at
    yes = letter.arranging
    if yes is None or not yes.assents:
        return None
    fitting = [at for at in offers if yes.day in (None, at.date())]
    fitting = [at for at in fitting if yes.clock in (None, at.time())]
    if len(fitting) != 1:
        return None
    return fitting[0]


def _is_owners(letter: Letter, owner: Owner) -> bool:
    return letter.envelope.sender.email in owner.addresses


def _other_party(letter: Letter, owner: Owner) -> Address | None:
    for person in (letter.envelope.sender, *letter.envelope.to):
        if person.email not in owner.addresses:
            return person
    return None


def agreed_clashes(
    agreement: Agreement,
    letter: Letter,
    sources: Iterable[str],
    events: Sequence[MergedEvent],
    now: datetime,
) -> Iterator[Item]:
    """An item for the first event in the way. None once the calendar holds the meeting itself."""
    end = agreement.at + LENGTH
    during = [one for one in events if one.event.start < end and agreement.at < one.event.end]
    taken = [one for one in during if attends(one.event) and not is_block(one.event)]
    if not taken or any(_is_the_meeting(one.event, agreement, letter) for one in taken):
        return
    event = taken[0].event
    yield Item(
        key=f"{Kind.CONFLICT}:{event.uid}\0{agreement.person.email}\0{agreement.at.timestamp()}",
        kind=Kind.CONFLICT,
        opened_at=now,
        about=(event.published_uid, agreement.message_id),
        sources=tuple(sorted({*taken[0].sources, *sources})),
        link=event.link,
        person=agreement.person,
        expires_at=agreement.at,
        event=EventDetails(
            title=event.title,
            occurrences=(taken[0].identity,),
            start=agreement.at,
            organizer=event.organizer,
        ),
    )


def _is_the_meeting(event: Event, agreement: Agreement, letter: Letter) -> bool:
    """Whether the person is at an event or in its title, or the owner noted it by its subject."""
    attendees = {person.email for person in (*event.guests, event.organizer) if person}
    title_words = set(event.plain_title.replace(",", " ").replace("/", " ").split())
    name_words = agreement.person.name.casefold().replace(",", " ").split()
    if agreement.person.email in attendees or title_words.intersection(name_words):
        return True
    if involves_others(event) or event.start != agreement.at:
        return False
    has_its_subject = event.plain_title in letter.envelope.subject.casefold()
    return (
        is_blank(event)
        or has_its_subject
        or topic_of(event.title).overlaps(topic_of_subject(letter))
    )
