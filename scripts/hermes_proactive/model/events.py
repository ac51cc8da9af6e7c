"""An event as a calendar source hands it over."""

from collections.abc import Mapping
from dataclasses import field
from datetime import datetime
from typing import Literal

from hermes_proactive.model.people import Address
from hermes_proactive.model.values import frozen

Response = Literal["accepted", "tentative", "declined", "needsAction"]
EventType = Literal["default", "birthday", "focusTime", "outOfOffice", "workingLocation"]

# An event's handle has this entry where its provider tells no guest of a change.
NOTIFIES = "notifies"
NOBODY = "nobody"

_UID_MARK = "\x1f"  # no calendar may have this character in a UID


def distinct_uid(uid: str, digest: str) -> str:
    """A UID for one of several different events to which their calendar gives the same one."""
    return f"{uid}{_UID_MARK}{digest}"


@frozen
class Event:
    """A single event, or one occurrence of a series, in one calendar."""

    uid: str  # shared by copies in other calendars and by every occurrence of a series
    title: str
    start: datetime  # an all-day event starts at midnight in the owner's zone
    end: datetime  # exclusive
    all_day: bool = False
    occurrence: str = ""  # for a series, the original start: an ISO date, or an ISO time in UTC
    organizer: Address | None = None  # None when it is the owner's own event
    guests: tuple[Address, ...] = ()  # everyone but the owner and rooms
    response: Response = "accepted"  # the owner's
    free: bool = False
    cancelled: bool = False
    type: EventType = "default"
    link: str = ""  # built by our own code, never taken from the event
    # What the provider needs in order to write to it.
    handle: Mapping[str, str] = field(default_factory=dict)

    @property
    def published_uid(self) -> str:
        """The UID as the calendar has it, without what `distinct_uid` adds."""
        return self.uid.partition(_UID_MARK)[0]

    @property
    def plain_title(self) -> str:
        """The title, for comparing it with another."""
        return self.title.strip().casefold()
