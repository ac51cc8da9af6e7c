"""The item for a meeting that somebody else has moved or cancelled."""

from datetime import datetime, timedelta

from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.steps import Step
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.events import is_anothers_absence, is_cancelled


@frozen
class EventChange:
    """One occurrence in one calendar, before and after a sync."""

    source: str
    before: Event
    after: Event | None  # None when it vanished

    @property
    def old_start(self) -> datetime | None:
        if is_cancelled(self.before):
            return None
        return self.before.start

    @property
    def new_start(self) -> datetime | None:
        if self.after is None or is_cancelled(self.after):
            return None
        return self.after.start

    @property
    def is_declined(self) -> bool:
        return self.after is not None and self.after.response == "declined"

    @property
    def step(self) -> Step:
        if self.after is None:
            return Step.REMOVED
        if is_cancelled(self.after):
            return Step.CANCELLED
        return Step.MOVED


def change_key(event: Event) -> str:
    return f"{Kind.MEETING_CHANGED}:{event.uid}\0{event.occurrence}"


def change_item(
    change: EventChange,
    untold: Item | None,
    schedule: Schedule,
    now: datetime,
) -> Item | None:
    """The item that tells of a change. None when the change is no news, or is not near.

    `untold` is an earlier change that the owner has not heard of. They still expect the time
    before that one.
    """
    if not _concerns_owner(change, untold):
        return None
    expected = change.before.start
    if untold and untold.event and untold.event.former_start:
        expected = untold.event.former_start
    if change.new_start == expected:
        return None

    horizon = now + timedelta(hours=schedule.settings.timing.near_hours)
    starts = (expected, change.new_start)
    near = [start for start in starts if start and now < start <= horizon]
    if not near:
        return None

    event = change.before
    if change.after and change.new_start:
        event = change.after
    details = EventDetails(
        title=event.title or change.before.title,
        occurrences=((event.uid, event.occurrence),),
        start=change.new_start,
        former_start=expected,
    )
    return Item(
        key=change_key(event),
        kind=Kind.MEETING_CHANGED,
        opened_at=now,
        about=(event.published_uid,),
        sources=(change.source,),
        link=event.link if change.new_start else "",
        person=change.before.organizer,
        step=change.step,
        raised_at=now,
        expires_at=max(near),
        event=details,
    )


def _concerns_owner(change: EventChange, untold: Item | None) -> bool:
    """Whether it is somebody else's meeting, at a set time, that the owner means to attend."""
    before = change.before
    if before.organizer is None or before.all_day or change.is_declined:
        return False
    if is_anothers_absence(before):
        return False
    if untold is not None:
        return True
    return before.response == "accepted" and not is_cancelled(before)
