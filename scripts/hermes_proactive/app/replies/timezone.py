"""`/nudge timezone`: the owner has travelled."""

from zoneinfo import available_timezones

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.cities import zone_of_city
from hermes_proactive.model.replies import Answer, Change, Request
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.zones import spoken_name, zone_at_offset
from hermes_proactive.rules.reading.zones import named_zone


def show_or_change(turn: Turn, request: Request) -> Answer:
    """Move to the zone that is named, if one is, and say what time it is there."""
    runtime = turn.runtime
    if request.bare_text:
        zone = _find_zone(request.bare_text)
        if zone is None:
            return tell(runtime, "no_zone")
        turn.history.record(Change(verb=Verb.TIMEZONE, value=runtime.settings.timezone))
        set_zone(turn, zone)
    return tell(runtime, "timezone", zone=spoken_name(runtime.settings.timezone), now=turn.now)


def set_zone(turn: Turn, zone: str) -> None:
    update_settings(turn.runtime.home.config, {"timezone": zone})
    turn.runtime.load_settings()


def _find_zone(text: str) -> str | None:
    """The zone with this offset ("GMT+2"), short name ("EST"), name ("asia/seoul") or city."""
    if any(map(str.isdigit, text)) and "/" not in text:
        return zone_at_offset(text)
    if text.isalpha():  # the database's own "EST" has no summer time
        abbreviated = named_zone(text.lower())
        if abbreviated:
            return abbreviated.key
    typed = text.replace(" ", "_").lower()
    for name in available_timezones():
        if name.lower() == typed:
            return name
    return zone_of_city(text)
