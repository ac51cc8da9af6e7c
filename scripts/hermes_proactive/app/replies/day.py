"""`/nudge today` and `/nudge tomorrow`: the day's events, and what is due."""

from dataclasses import replace
from datetime import date, datetime

from hermes_proactive.app.messages.agenda import event_lines
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.replies.answers import lines_of
from hermes_proactive.app.replies.inbox import is_listed
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.app.world.view import update_items
from hermes_proactive.model.items import Item
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.turns import is_open_on
from hermes_proactive.rules.wording.compose import pieces

MOST_EVENTS = 50


def today(turn: Turn, request: Request) -> Answer:
    return _show_day(turn, turn.schedule.day(turn.now))


def tomorrow(turn: Turn, request: Request) -> Answer:
    return _show_day(turn, turn.schedule.day(turn.now) + DAY)


def _show_day(turn: Turn, day: date) -> Answer:
    """While a source is stale it says so, and does not call the day empty."""
    runtime = turn.runtime
    voice = voice_of(runtime)
    items = _due_on(turn, day)
    events = event_lines(voice, turn.store, day, limit=MOST_EVENTS)
    due = lines_of(runtime, items)

    if stale_sources(turn.store, runtime.sources, runtime.settings, turn.now):
        due.append(voice.say("chat.stale"))
    else:
        events = events or [voice.say("agenda.no_events")]
        due = due or [voice.say("agenda.nothing_due")]
    heading = voice.say("time.heading", date=day)
    return Answer(parts=pieces([heading, *events, "", *due]), items=tuple(items))


def _due_on(turn: Turn, day: date) -> list[Item]:
    """The day's deadlines, occasions and reminders, in the order of their times."""
    schedule = turn.schedule
    timed = []
    for stored in update_items(turn.store, schedule, turn.now).items:
        item = _at_its_turn_on(stored, day, schedule)
        moment = _moment(item, schedule)
        if moment and schedule.day(moment) == day and is_listed(turn.store, item):
            timed.append((moment, item))
    return [item for _, item in sorted(timed, key=lambda pair: pair[0])]


def _at_its_turn_on(item: Item, day: date, schedule: Schedule) -> Item:
    """A repeating reminder as it will stand on a day on which it has a turn."""
    reminder = item.reminder
    if reminder and reminder.repeat and is_open_on(reminder.repeat, day):
        at = schedule.at(day, reminder.repeat.clock)
        return replace(item, reminder=replace(reminder, at=at))
    return item


def _moment(item: Item, schedule: Schedule) -> datetime | None:
    if item.due:
        return schedule.deadline(item.due)
    if item.reminder:
        return item.reminder.at
    return None
