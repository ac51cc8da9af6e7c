"""The verbs that leave shadow, pause and resume."""

import re
from datetime import UTC, datetime

from hermes_proactive.app import destination, mode
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.platforms import platform_named
from hermes_proactive.model.replies import Answer, Change, Request
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.replies.vocabulary import any_of
from hermes_proactive.rules.schedule import DAY

LONGEST_PAUSE = 364 * DAY

# A length in whole days at the end of a text: "3d", "2 weeks", "a day".
_WHOLE_DAYS = (
    rf"(?i)(?:\d|{any_of('words_for_one')}) ?{any_of('day_units')}{any_of('length_endings')}?$"
)


def turn_on(turn: Turn, request: Request) -> Answer:
    """Leave shadow, end any pause, and send to the chat that this was said in."""
    sender = request.sender
    if sender:
        if platform_named(sender.platform).reaches_only_groups:
            raise Problem("only_groups", platform=sender.platform)
        destination.move_to(turn.runtime, sender.platform, sender.chat_id)
    mode.pause(turn.runtime, None)
    mode.activate(turn.runtime)
    return tell(turn.runtime, "on")


def pause(turn: Turn, request: Request) -> Answer:
    """Hold messages for the time given. With none it lasts until `resume`, or for a year."""
    text = request.bare_text
    if not text:
        _set_pause(turn, (turn.now + LONGEST_PAUSE).astimezone(UTC))
        return tell(turn.runtime, "pause", until=None)
    until = _end_of_pause(turn, text)
    if until is None:
        return tell(turn.runtime, "when")
    _set_pause(turn, until.astimezone(UTC))
    return tell(turn.runtime, "pause", until=until)


def resume(turn: Turn, request: Request) -> Answer:
    _set_pause(turn, None)
    return tell(turn.runtime, "resume")


def _end_of_pause(turn: Turn, text: str) -> datetime | None:
    """When the pause ends: "3 days" at this time of day, "until friday" as that day begins."""
    when = turn.find_when(text)
    if when is None:
        return None
    if when.due.at:
        return when.due.at
    tomorrow = turn.schedule.day(turn.now) + DAY
    day = max(when.due.day, tomorrow)
    if re.search(_WHOLE_DAYS, text):
        local_now = turn.now.astimezone(turn.schedule.zone)
        return turn.schedule.at(day, local_now.time())
    return turn.schedule.at(day)


def _set_pause(turn: Turn, until: datetime | None) -> None:
    earlier_end = turn.store.mode.paused_until
    if earlier_end:
        turn.history.record(Change(verb=Verb.PAUSE, value=earlier_end.isoformat()))
    else:
        turn.history.record(Change(verb=Verb.PAUSE))
    mode.pause(turn.runtime, until)


def restore_pause(turn: Turn, change: Change) -> None:
    """Take back a `pause` or a `resume`."""
    if change.value:
        mode.pause(turn.runtime, datetime.fromisoformat(change.value))
    else:
        mode.pause(turn.runtime, None)
