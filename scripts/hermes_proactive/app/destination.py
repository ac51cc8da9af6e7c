"""Which chat messages go to. It is chosen once, and then only the owner moves it.

They do so by changing the `channel` setting, or by saying `/nudge on` in another private chat.
"""

from collections.abc import Callable

from hermes_proactive.adapters.host.destination_file import read_destination, write_destination
from hermes_proactive.adapters.host.hermes import find_hermes
from hermes_proactive.adapters.host.survey import Survey, survey
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.pin import Destination, Pin
from hermes_proactive.model.platforms import CONSOLE, platform_of, split_channel


def recorded(runtime: Runtime) -> Destination | None:
    """The destination that was chosen under today's `channel` setting, if one was."""
    destination = read_destination(runtime.home)
    if destination and destination.channel == runtime.settings.channel:
        return destination
    return None


def current(runtime: Runtime) -> Destination:
    """The destination. A profile that is upgraded, or whose setting was edited, gets one now."""
    destination = recorded(runtime)
    if destination:
        return destination
    is_edited = read_destination(runtime.home) is not None
    return choose(runtime, lambda: survey(find_hermes(runtime.home)), is_moving=is_edited)


def choose(
    runtime: Runtime, ask_hermes: Callable[[], Survey | None], *, is_moving: bool
) -> Destination:
    """Record the owner's pinned chat, or else the named one, or else today's home channel.

    A chat that the owner has just named (`is_moving`) comes before the pinned one.
    """
    channel = runtime.settings.channel
    platform, named_chat = split_channel(channel)
    pinned_chat = _private_chat_of(runtime.store.pin.get(), channel)
    if pinned_chat and not (is_moving and named_chat):
        return _record_chat(runtime, pinned_chat)

    found = ask_hermes()
    if found is None and not named_chat:
        return Destination(channel)  # not recorded, so that Hermes is asked again
    chat = named_chat
    if found:
        chat = found.chat_of(channel)
    is_known_group = found is not None and found.is_group(platform, chat)
    if is_known_group or platform_of(channel).is_group(chat):
        return _record(runtime, Destination(channel))
    return _record(runtime, Destination(channel, chat))


def move_to(runtime: Runtime, platform: str, chat_id: str) -> None:
    """Send to this private chat from now on, if it is on the platform that the settings name."""
    named_platform, _chat = split_channel(runtime.settings.channel)
    if platform != named_platform:
        return
    _record_chat(runtime, chat_id)


def follow_owner(runtime: Runtime, platform: str, chat_id: str) -> None:
    """The chat that the owner first writes in replaces a home channel, but not one they named."""
    _platform, named_chat = split_channel(runtime.settings.channel)
    if not named_chat:
        move_to(runtime, platform, chat_id)


def withdraw(runtime: Runtime) -> None:
    """Send nothing until the owner has said `/nudge on`."""
    if runtime.settings.channel != CONSOLE:
        _record(runtime, Destination(runtime.settings.channel, is_withdrawn=True))


def _private_chat_of(pin: Pin | None, channel: str) -> str:
    platform, _chat = split_channel(channel)
    if pin is None or pin.platform != platform or platform_of(channel).is_group(pin.chat_id):
        return ""
    return pin.chat_id


def _record_chat(runtime: Runtime, chat_id: str) -> Destination:
    """Record a chat, with the thread that the setting names in it."""
    channel = runtime.settings.channel
    platform, named_chat = split_channel(channel)
    named = Destination(channel, named_chat)
    if named.is_in(platform, chat_id):
        return _record(runtime, named)
    return _record(runtime, Destination(channel, chat_id))


def _record(runtime: Runtime, destination: Destination) -> Destination:
    write_destination(runtime.home, destination)
    return destination
