"""What holds for every claim: how it fades, which ones are facts, and the item that offers it. Pure."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.details import Memory
from hermes_proactive.model.due import Due
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Birthday, Claim, MeetingTime, Mute
from hermes_proactive.rules.learning.people import Circles
from hermes_proactive.rules.schedule import Schedule

FAINT = 0.4  # a claim that has decayed below this is not offered


def decay(since: datetime, now: datetime, half_life_days: int) -> float:
    return float(0.5 ** (max(0, (now - since).days) / half_life_days))


def strength(claim: Claim, now: datetime) -> float:
    return claim.confidence * decay(claim.seen_at, now, 730 if isinstance(claim, Birthday) else 60)


def facts(claims: Iterable[Claim], circles: Circles) -> list[Claim]:
    """The kept claims, newest first. Of two on one person and matter, the one kept last counts."""
    latest = {}
    for claim in sorted(claims, key=lambda claim: claim.decided_at or claim.seen_at):
        if claim.state == "kept":
            meeting = claim.confirmed if isinstance(claim, MeetingTime) else None
            latest[claim.matter, meeting, circles.of(claim.person)] = claim
    return list(reversed(latest.values()))


def as_item(claim: Claim, schedule: Schedule) -> Item:
    item = Item(
        key=claim.key,
        kind="memory",
        person=claim.person,
        opened_at=claim.seen_at,
        about=claim.about,
        sources=claim.sources,
        confidence=claim.confidence,
    )
    if isinstance(claim, Birthday):
        return replace(
            item, memory=Memory(matter=claim.matter, birthday=claim.day, rival_birthday=claim.rival)
        )
    if isinstance(claim, Mute):
        return replace(item, memory=Memory(matter=claim.matter, addresses=claim.addresses))
    if isinstance(claim, MeetingTime):
        due = Due(schedule.day(claim.confirmed), claim.confirmed)
        end = min(claim.confirmed, claim.booked or claim.confirmed)
        return replace(
            item,
            about=(*claim.about, claim.uid),
            due=due,
            memory=Memory(matter=claim.matter, meeting_title=claim.title, booked=claim.booked),
            expires_at=end,
        )
    return replace(item, memory=Memory(matter=claim.matter, note=claim.note))
