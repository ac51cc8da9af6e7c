"""Meeting times that a mail confirms, held against the calendar."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from hermes_proactive.model.events import Event
from hermes_proactive.model.learning import Claim, ClaimState, MeetingTime
from hermes_proactive.rules.learning.evidence import Evidence
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.learning.vocabulary import telling_words

# How far an event may lie from the mail's time, by what else the two have in common.
REACH_BY_PERSON = timedelta(hours=3)
REACH_BY_TOPIC = timedelta(hours=10)
REACH_BY_BOTH = timedelta(days=4)


def meetings_to_ask(
    mails: Sequence[tuple[MeetingTime, Evidence]], namesakes: Circles, events: Sequence[Event]
) -> Iterator[Claim]:
    """Each claim that means an event, with the calendar's time beside its own.

    The last mail on an event counts, and earlier ones are moot. So is one that agrees with the
    calendar, whatever is moved later.
    """
    spoken_for = []
    for claim, mail in reversed(mails):
        event = _event_meant(claim, mail, namesakes, events)
        if event is None:
            continue
        if event.start == claim.confirmed or event in spoken_for:
            yield replace(claim, state=ClaimState.MOOT)
        else:
            yield replace(claim, booked=event.start, uid=event.uid, title=event.title)
        spoken_for.append(event)


def _event_meant(
    claim: MeetingTime, mail: Evidence, namesakes: Circles, events: Sequence[Event]
) -> Event | None:
    """Of the events that fit, one at the mail's own time, or else the most alike."""
    best = None
    best_rank = (False, 0)
    for event in events:
        likeness = _likeness(claim, mail, event, namesakes)
        rank = (event.start == claim.confirmed, likeness)
        if likeness and rank > best_rank:
            best = event
            best_rank = rank
    return best


def _likeness(claim: MeetingTime, mail: Evidence, event: Event, namesakes: Circles) -> int:
    """How many of person and topic agree; 0 if that is too little for the gap in time."""
    title = telling_words(event.title)
    attendees = (*event.guests, event.organizer)
    guests = [namesakes.of(person) for person in attendees if person]

    is_guest = namesakes.of(claim.person) in guests
    is_in_title = not title.isdisjoint(telling_words(claim.person.name))
    same_person = is_guest or is_in_title

    shared_words = title & telling_words(f"{mail.subject} {mail.quote}")
    has_most_of_title = 2 * len(shared_words) > len(title)
    same_topic = has_most_of_title and (same_person or not guests)

    if same_person and same_topic and not event.occurrence:
        reach = REACH_BY_BOTH
    elif same_topic:
        reach = REACH_BY_TOPIC
    else:
        reach = REACH_BY_PERSON
    if abs(event.start - claim.confirmed) >= reach:
        return 0
    return [same_person, same_topic].count(True)
