"""The calendar's situations: clashes, invitations, occasions, changed meetings and what is open before one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.model.due import Due
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

CALENDAR_KINDS = ("conflict", "invite", "occasion", "meeting_prep")
_OCCASION = re.compile(
    r"\b(?:birthday|b-?day|anniversary|anniversaire|anniv)\b|생일|생신|기념일|생신날|生日|纪念日|紀念日|周年|🎂",
    re.IGNORECASE,
)
# A public holiday named after somebody's birthday, or an errand for one, is not an occasion.
_NO_OCCASION = re.compile(
    r"^(?:buy|get|order|book|plan|pick up|acheter|commander)\b|\b(?:present|gift|cadeau|holiday|observed)\b|선물|礼物"
    r"|\b(?:king|queen|emperor|washington|lincoln|buddha)['’]s (?:official )?birthday",
    re.IGNORECASE,
)
# The whole title must say it: "Tom out of office" and "Holiday planning" are not the owner's absence.
_OUT_OF_OFFICE = re.compile(
    r"\W*(?:(?:out of (?:the )?office|ooo)(?:\b.*)?"
    r"|(?:on |en )?(?:summer |winter |annual |sick |parental )?(?:vacation|holidays?|leave|pto|day off|congés?|vacances"
    r"|absente?|absence)(?:\W*|\s+(?:in|à|en|au)\s.*|\s*[-–:(].*)"
    r"|(?:여름 ?)?휴가|연차|부재중?|休假|年假|请假|不在办公室)",
    re.IGNORECASE,
)
_RESPONSES = (
    "declined",
    "accepted",
    "tentative",
    "needsAction",
)  # the first that any copy gives counts


@frozen
class Slot:
    event: Event
    sources: tuple[str, ...] = ()

    @property
    def name(self) -> tuple[str, str]:
        return self.event.uid, self.event.occurrence


def merge_copies(copies: Iterable[tuple[str, Event]]) -> list[Slot]:
    """The occurrences that still take place, by start, from pairs of source and event."""
    groups = defaultdict(list)
    for source, event in copies:
        groups[event.uid, event.occurrence].append((source, event))
    slots = []
    for group in groups.values():
        if not any(event.cancelled for _, event in group):
            event = min(
                (event for _, event in group), key=lambda event: _RESPONSES.index(event.response)
            )
            slots.append(Slot(event, tuple(sorted({source for source, _ in group}))))
    return sorted(slots, key=lambda slot: (slot.event.start, slot.name))


def is_out_of_office(event: Event) -> bool:
    named = (
        event.organizer is None
        and not event.guests
        and _OUT_OF_OFFICE.fullmatch(event.title[:200].strip())
    )
    return event.response != "declined" and (event.type == "outOfOffice" or bool(named))


def attends(event: Event) -> bool:
    timed = not event.all_day and event.end > event.start and event.type == "default"
    going = event.response in ("accepted", "tentative") and not event.cancelled
    return timed and going and not event.free and not is_out_of_office(event)


def is_meeting(event: Event) -> bool:
    return attends(event) and bool(event.guests or event.organizer)


def _item(kind: str, key: str, slots: Sequence[Slot], now: datetime) -> Item:
    event = slots[-1].event
    return Item(
        key=f"{kind}:{key}",
        kind=kind,
        opened_at=now,
        title=event.title,
        about=tuple(slot.event.uid for slot in slots),
        sources=tuple(sorted({source for slot in slots for source in slot.sources})),
        events=tuple(slot.name for slot in slots),
        start=event.start,
        end=event.start,
        link=event.link,
    )


def _same_meeting(one: Event, other: Event) -> bool:
    same_title = one.title.strip().casefold() == other.title.strip().casefold()
    return one.uid == other.uid or (same_title and (one.start, one.end) == (other.start, other.end))


def _conflicts(slots: Sequence[Slot], now: datetime) -> Iterator[Item]:
    running: list[Slot] = []
    for slot in (slot for slot in slots if attends(slot.event)):
        running = [earlier for earlier in running if earlier.event.end > slot.event.start]
        if any(_same_meeting(earlier.event, slot.event) for earlier in running):
            continue
        if slot.event.start > now:
            for earlier in running[-5:]:  # a pile of events makes a few clashes, not every pair
                key = "\0".join(sorted((earlier.event.uid, slot.event.uid)))
                yield replace(
                    _item("conflict", key, (earlier, slot), now),
                    facts={"other": earlier.event.title},
                )
        running.append(slot)


def _invites(slots: Sequence[Slot], now: datetime) -> Iterator[Item]:
    for slot in slots:
        event = slot.event
        if event.response == "needsAction" and event.organizer and event.start > now:
            facts = {"all_day": "yes"} if event.all_day else {}
            yield replace(
                _item("invite", event.uid, (slot,), now), person=event.organizer, facts=facts
            )


def _occasions(slots: Sequence[Slot], schedule: Schedule, now: datetime) -> Iterator[Item]:
    for slot in slots:
        event, day = slot.event, schedule.day(slot.event.start)
        named = _OCCASION.search(event.title) and not _NO_OCCASION.search(event.title)
        if event.all_day and event.response != "declined" and (named or event.type == "birthday"):
            # By title, so that the same birthday in two calendars is one.
            item = _item("occasion", f"{day}:{event.title.strip().casefold()}", (slot,), now)
            yield replace(item, due=Due(day), end=schedule.at(day + DAY))


def _preps(
    slots: Sequence[Slot], loops: Sequence[Item], schedule: Schedule, now: datetime
) -> Iterator[Item]:
    lead = minutes(schedule.settings.timing.prep_minutes)
    for slot in slots:
        event = slot.event
        # Found a little early, since the gate may sleep for a quarter of an hour.
        if lead and now < event.start <= now + lead + minutes(16) and is_meeting(event):
            people = {person.email for person in (*event.guests, event.organizer) if person}
            if shared := [loop for loop in loops if loop.person and loop.person.email in people]:
                item = _item("meeting_prep", event.uid, (slot,), now)
                sources = tuple(
                    sorted({*item.sources, *(source for loop in shared for source in loop.sources)})
                )
                yield replace(item, related=tuple(loop.id for loop in shared), sources=sources)


def calendar_items(
    slots: Sequence[Slot], loops: Sequence[Item], schedule: Schedule, now: datetime
) -> list[Item]:
    """Everything open in the calendar. A series is one item, which stands for its next occurrence."""
    found: dict[str, Item] = {}
    for item in (
        *_conflicts(slots, now),
        *_invites(slots, now),
        *_occasions(slots, schedule, now),
        *_preps(slots, loops, schedule, now),
    ):
        if item.end and item.end > now:
            found.setdefault(item.key, item)
    return list(found.values())


def change_key(event: Event) -> str:
    return f"meeting_changed:{event.uid}\0{event.occurrence}"


def meeting_change(
    before: Event,
    after: Event | None,
    source: str,
    untold: Item | None,
    schedule: Schedule,
    now: datetime,
) -> Item | None:
    """The item for a meeting that someone else moved or cancelled. `after` is None when it vanished.

    `untold` is an earlier change that the owner has not heard of: they still expect the time before that one.
    """
    was = untold.was if untold and untold.was else before.start
    accepted = untold is not None or (before.response == "accepted" and not before.cancelled)
    if (
        not accepted
        or before.organizer is None
        or before.all_day
        or (after and after.response == "declined")
    ):
        return None
    start = None if after is None or after.cancelled else after.start
    near = timedelta(hours=schedule.settings.timing.near_hours)
    ahead = [moment for moment in (was, start) if moment and now < moment <= now + near]
    if start == was or not ahead:
        return None
    item = _item("meeting_changed", "", (Slot(after or before, (source,)),), now)
    step = "moved" if start else "cancelled" if after else "removed"
    item = replace(
        item,
        key=change_key(after or before),
        title=item.title or before.title,
        person=before.organizer,
    )
    return replace(
        item,
        step=step,
        was=was,
        start=start,
        end=max(ahead),
        raised_at=now,
        link=item.link if start else "",
    )
