"""`/nudge timezone`: the owner has travelled."""

from zoneinfo import available_timezones

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.replies import Answer, Change, Request
from hermes_proactive.model.verbs import Verb


def show_or_change(turn: Turn, request: Request) -> Answer:
    """Move to the zone that is named, if one is, and say what time it is there."""
    runtime = turn.runtime
    if request.bare_text:
        zone = _find_zone(request.bare_text)
        if zone is None:
            return tell(runtime, "no_zone")
        turn.history.record(Change(verb=Verb.TIMEZONE, value=runtime.settings.timezone))
        set_zone(turn, zone)
    return tell(runtime, "timezone", zone=runtime.settings.timezone, now=turn.now)


def set_zone(turn: Turn, zone: str) -> None:
    update_settings(turn.runtime.home.config, {"timezone": zone})
    turn.runtime.load_settings()


def _find_zone(text: str) -> str | None:
    """The zone with this name ("asia/seoul"), or else the first with this city ("new york")."""
    typed = text.replace(" ", "_").lower()
    names = sorted(available_timezones())
    for name in names:
        if name.lower() == typed:
            return name
    for name in names:
        if name.lower().endswith(f"/{typed}"):
            return name
    return None
