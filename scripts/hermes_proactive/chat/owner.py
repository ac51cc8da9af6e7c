"""Who is obeyed: one sender, in one private chat."""

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.mode import pinned_owner
from hermes_proactive.model.pin import Pin
from hermes_proactive.model.replies import Incoming


def is_owner(store: Store, incoming: Incoming) -> bool:
    """Whether this is the pinned owner in their private chat, or in their first private one."""
    pin = pinned_owner(store)
    if pin is None or not _is_from(pin, incoming) or not incoming.private:
        return False
    return not pin.chat_id or pin.chat_id == incoming.chat_id


def may_be_owner(store: Store, channel: str, incoming: Incoming) -> bool:
    """Whether a sender who is not obeyed here should be told how to be.

    That is the owner in a group. While nobody is pinned, it is also whoever Hermes lets into a
    group or into the chat that `channel` names.
    """
    pin = pinned_owner(store)
    if pin:
        return _is_from(pin, incoming) and not incoming.private
    return not incoming.private or _is_in_channel(channel, incoming)


def _is_from(pin: Pin, incoming: Incoming) -> bool:
    return pin.platform == incoming.platform and pin.user_id == incoming.user_id


def _is_in_channel(channel: str, incoming: Incoming) -> bool:
    """`channel` is PLATFORM[:CHAT[:THREAD]]. With no chat it means Hermes's home channel."""
    platform, _, target = channel.partition(":")
    chat_id = target.partition(":")[0] or incoming.home_chat
    return platform == incoming.platform and chat_id == incoming.chat_id
