"""Who is obeyed: one sender, in one private chat."""

import re

from hermes_proactive.adapters.store import Store
from hermes_proactive.app import destination
from hermes_proactive.app.mode import pin_owner, pinned_owner
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.pin import Destination, Pin
from hermes_proactive.model.platforms import CONSOLE, platform_named, split_channel
from hermes_proactive.model.replies import Incoming

# What stands around the same account's name: "+" and "@" before it, and WhatsApp's device and
# server after a number, as in 4915112345678:7@s.whatsapp.net.
_DECORATION = re.compile(r"^[+@]|(:\d+)?@s\.whatsapp\.net$")


def is_private(incoming: Incoming) -> bool:
    """Hermes takes some shared chats for private ones, such as a group DM on Slack."""
    return incoming.private and not platform_named(incoming.platform).is_group(incoming.chat_id)


def is_owner(store: Store, incoming: Incoming) -> bool:
    """Whether this is the pinned owner in their private chat, or in their first private one."""
    pin = pinned_owner(store)
    if pin is None or not _is_from(pin, incoming) or not is_private(incoming):
        return False
    return not pin.chat_id or pin.chat_id == incoming.chat_id


def may_become_owner(runtime: Runtime, incoming: Incoming) -> bool:
    """Whether `/nudge on` from this sender, in private, makes theirs the chat that is obeyed.

    It does for the owner in any chat. While the platform has no owner, it does in the chat that
    messages go to.
    """
    pin = pinned_owner(runtime.store)
    if pin and pin.platform == incoming.platform:
        return _is_from(pin, incoming)
    return _is_in_destination(runtime, incoming)


def awaits_owner(runtime: Runtime, incoming: Incoming) -> bool:
    """Whether messages are meant for this platform, and its owner has yet to write."""
    platform, _chat = split_channel(runtime.settings.channel)
    pin = pinned_owner(runtime.store)
    if pin and pin.chat_id and platform in (pin.platform, CONSOLE):
        return False
    return platform in (incoming.platform, CONSOLE)


def pin_sender(runtime: Runtime, incoming: Incoming) -> None:
    """Obey this sender in this chat from now on, under the id that the platform gives them."""
    pin_owner(runtime, incoming.platform, incoming.user_id, incoming.chat_id)


def _is_from(pin: Pin, incoming: Incoming) -> bool:
    if pin.platform != incoming.platform:
        return False
    if pin.chat_id:
        return pin.user_id == incoming.user_id
    names = map(_plain, (incoming.user_id, *incoming.aliases))
    return _plain(pin.user_id) in names


def _plain(name: str) -> str:
    return _DECORATION.sub("", name).lower()


def _is_in_destination(runtime: Runtime, incoming: Incoming) -> bool:
    """Until a chat is recorded, the one that the setting names counts, or else the home channel."""
    chosen = destination.recorded(runtime)
    if chosen is None or not chosen.chat:
        channel = runtime.settings.channel
        _platform, named_chat = split_channel(channel)
        chosen = Destination(channel, named_chat or incoming.home_chat)
    if chosen.is_in(incoming.platform, incoming.chat_id):
        return True
    # WhatsApp's home channel may be the number behind the chat's id.
    names = map(_plain, (incoming.user_id, *incoming.aliases))
    is_senders_own_chat = incoming.chat_id == incoming.user_id
    return (
        chosen.platform == incoming.platform
        and is_senders_own_chat
        and _plain(chosen.chat) in names
    )
