"""One day of the calendar, a line for each event."""

from datetime import date

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.gather import event_title
from hermes_proactive.app.world.calendar import events_after
from hermes_proactive.model.events import Event
from hermes_proactive.rules.schedule import DAY, Period
from hermes_proactive.rules.situations.clashes import clashes
from hermes_proactive.rules.situations.events import MergedEvent
from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.sandbox import short
from hermes_proactive.rules.wording.voice import Voice


def event_lines(voice: Voice, store: Store, day: date, *, limit: int) -> list[Worded]:
    """The day's events in order, with their clashes marked. Those past `limit` are counted."""
    period = Period(voice.schedule.at(day), voice.schedule.at(day + DAY))
    events = _events_in(store, period)
    clashing = {merged.identity for pair in clashes(events) for merged in pair}

    lines = []
    for merged in events[:limit]:
        line = _line(voice, store, merged.event, period)
        if merged.identity in clashing:
            line = voice.say("agenda.clash", line=line)
        lines.append(line)
    if len(events) > limit:
        lines.append(voice.say("agenda.more", count=len(events) - limit))
    return lines


def _events_in(store: Store, period: Period) -> list[MergedEvent]:
    events = []
    for merged in events_after(store, period.start):
        event = merged.event
        is_left_out = event.response == "declined" or event.type == "workingLocation"
        if event.start < period.end and not is_left_out:
            events.append(merged)
    return events


def _line(voice: Voice, store: Store, event: Event, day: Period) -> Worded:
    title = short(event_title(voice, store, event)) or voice.say("items.untitled")
    phrase = "agenda.event"
    if event.all_day or (event.start <= day.start and event.end >= day.end):
        phrase = "agenda.all_day"
    elif event.start < day.start:
        phrase = "agenda.until"
    line = voice.say(phrase, title=title, start=event.start, end=event.end)
    if event.response == "needsAction" and event.organizer:
        return voice.say("agenda.unanswered", line=line)
    return line
