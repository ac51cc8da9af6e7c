"""What holds for every claim: how it fades, when it is a fact, and the item that offers it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.details import Memory
from hermes_proactive.model.due import Due
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.learning import Birthday, Claim, ClaimState, MeetingTime, Mute
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.schedule import Schedule

FAINT = 0.4  # a claim that has faded below this is not offered
HALF_LIFE_DAYS = 60
BIRTHDAY_HALF_LIFE_DAYS = 730


def decay(since: datetime, now: datetime, half_life_days: int) -> float:
    """The share, from 1 down to 0, that is left of something this old."""
    days = max(0, (now - since).days)
    return float(0.5 ** (days / half_life_days))


def strength(claim: Claim, now: datetime) -> float:
    """A claim's confidence, faded by the age of its newest evidence."""
    half_life_days = HALF_LIFE_DAYS
    if isinstance(claim, Birthday):
        half_life_days = BIRTHDAY_HALF_LIFE_DAYS
    return claim.confidence * decay(claim.seen_at, now, half_life_days)


def facts(claims: Iterable[Claim], circles: Circles) -> list[Claim]:
    """The kept claims, newest first. Of two on one person and matter, the one kept last counts."""
    kept = [claim for claim in claims if claim.state == ClaimState.KEPT]
    kept.sort(key=lambda claim: claim.decided_at or claim.seen_at)
    latest = {}
    for claim in kept:
        meeting = None
        if isinstance(claim, MeetingTime):
            meeting = claim.confirmed
        latest[claim.matter, meeting, circles.of(claim.person)] = claim
    return list(reversed(latest.values()))


def as_item(claim: Claim, schedule: Schedule) -> Item:
    """The `memory` item that asks the owner about a claim."""
    item = Item(
        key=claim.key,
        kind=Kind.MEMORY,
        person=claim.person,
        opened_at=claim.seen_at,
        about=claim.about,
        sources=claim.sources,
        confidence=claim.confidence,
        memory=as_memory(claim),
    )
    if not isinstance(claim, MeetingTime):
        return item
    earlier_time = min(claim.confirmed, claim.booked or claim.confirmed)
    return replace(
        item,
        about=(*claim.about, claim.uid),
        due=Due(schedule.day(claim.confirmed), claim.confirmed),
        expires_at=earlier_time,
    )


def as_memory(claim: Claim) -> Memory:
    """What that item shows of the claim."""
    if isinstance(claim, Birthday):
        return Memory(matter=claim.matter, birthday=claim.day, rival_birthday=claim.rival)
    if isinstance(claim, Mute):
        return Memory(matter=claim.matter, addresses=claim.addresses)
    if isinstance(claim, MeetingTime):
        return Memory(matter=claim.matter, meeting_title=claim.title, booked=claim.booked)
    return Memory(matter=claim.matter, note=claim.note)
