"""What an item or an event is called. A stranger's words are never used for it."""

from collections.abc import Callable

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.languages import words_in_any_language
from hermes_proactive.model.people import Address
from hermes_proactive.rules.wording.voice import Voice

IsKnown = Callable[[Address], bool]


def title_of(voice: Voice, item: Item, is_known: IsKnown) -> str:
    """The item's title. Empty if it says nothing, or if the item's line names its stranger."""
    if item.event is None:
        return _telling(item)
    if item.kind not in (Kind.INVITE, Kind.MEETING_CHANGED):
        return event_title(voice, item.title, item.event.organizer, is_known)
    if item.person is None or is_known(item.person):
        return item.title
    if item.kind == Kind.INVITE:
        return ""
    return voice.say("items.unnamed-meeting")


def event_title(voice: Voice, title: str, organizer: Address | None, is_known: IsKnown) -> str:
    """An event's title or, if a stranger wrote that, whom it is with."""
    if organizer is None or is_known(organizer):
        return title
    return voice.say("items.unnamed-invitation", host=voice.names.of(organizer, full=True))


def _telling(item: Item) -> str:
    bare = item.subject.strip("()[]<>（）!., ").lower()
    if bare in words_in_any_language("wording", "empty_subjects"):
        return ""
    return item.title
