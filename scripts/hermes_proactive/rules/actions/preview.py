"""Show a write exactly as it is, in code fences that keep the chat from reading it as markup."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Address
from hermes_proactive.model.writes import MAIN_CALENDAR, Proposal, Refusal, Write, WriteVerb
from hermes_proactive.rules.actions.showable import fenced, is_showable, safe_address, safe_line
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.voice import Voice

EMPTY_FIELD = "–"


def preview(voice: Voice, item: Item, proposal: Proposal, platform: str) -> tuple[str, ...]:
    """The messages that show a proposal, but for its code. Raises `Refusal` if they cannot."""
    # Without the owner's overrides, so that none of them can leave a field out.
    voice = Voice(voice.schedule, voice.now)
    write = proposal.write
    fields = _fields(voice, write)
    if not (is_showable(fields, platform) and is_showable(write.body, platform)):
        raise Refusal("unshowable")
    heading = voice.say(
        "actions.heading",
        n=item.number,
        w=write,
        author=proposal.author,
        elsewhere=_goes_elsewhere(write, item),
    )
    return pieces([heading, *fenced(fields), *fenced(write.body)])


def _goes_elsewhere(write: Write, item: Item) -> bool:
    """Whether a reply is not to the item's person, as happens with a Reply-To header."""
    if write.event or item.person is None:
        return False
    return all(person.email != item.person.email for person in write.to)


def _fields(voice: Voice, write: Write) -> str:
    """The labelled fields. Their values go in after wording, which alters anything like markup."""
    phrase = "actions.mail"
    if write.event:
        phrase = "actions.event"
    return voice.say(phrase, w=write).format(
        me=_people([write.sender]),
        to=_people(write.to),
        cc=_people(write.cc),
        title=write.title,
        calendar=_calendar(write),
        conference=safe_line(write.handle.get("conference", "")) or EMPTY_FIELD,
        when=_when(voice, write),
    )


def _people(people: Sequence[Address]) -> str:
    return "; ".join(_person(person) for person in people) or EMPTY_FIELD


def _person(address: Address) -> str:
    name = safe_address(address).name
    if name:
        return f"{name} ({address.email})"
    return address.email


def _calendar(write: Write) -> str:
    calendar = write.handle.get("calendar", MAIN_CALENDAR)
    if calendar == write.account:
        return calendar
    return f"{calendar} ({write.account})"


def _when(voice: Voice, write: Write) -> str:
    """An event's time. A move shows the old one, and under it the new."""
    if not (write.event and write.start and write.end):
        return ""
    new = _span(voice, write.start, write.end, write.zone)
    if write.verb != WriteVerb.MOVE:
        return new
    old = _span(voice, write.event.start, write.event.end, write.zone)
    return f"{old}\n→ {new}"


def _span(voice: Voice, start: datetime, end: datetime, zone: str) -> str:
    start = start.astimezone(ZoneInfo(zone))
    end = end.astimezone(ZoneInfo(zone))
    weekday = voice.say("time.weekday", date=start)
    until = f"{end:%Y-%m-%d %H:%M}"
    if end.date() == start.date():
        until = f"{end:%H:%M}"
    return f"{weekday} {start:%Y-%m-%d %H:%M}–{until} ({zone})"
