"""Reading Hermes's gateway and its events, whose private parts differ from release to release."""

import sys
from typing import Any

from . import engine, inside

PROFILE = inside.profile_name(engine.HOME)
_PRIVATE_MEMBERS = 2

# Fields of a platform's own message which show that it was forwarded, edited or sent by a bot.
_SIGNS_OF_NOT_TYPED = ("forward_origin", "edit_date", "via_bot", "edited_at", "message_snapshots")


def is_for_this_profile(gateway: Any, source: Any) -> bool:
    """One gateway may serve several profiles. A message that names none is for its own."""
    if source.profile in (None, "", "default"):
        return not _is_guest_of(gateway)
    return bool(source.profile == PROFILE)


def _is_guest_of(gateway: Any) -> bool:
    """Whether the gateway is another profile's, and so are its `adapters` and its `config`."""
    return PROFILE != "default" and PROFILE in getattr(gateway, "_profile_adapters", ())


def adapter_for(gateway: Any, source: Any) -> Any:
    """The bot that the message came through. None if it is offline."""
    return _method(gateway, inside.FINDS_ADAPTER)(source)


def is_authorised(gateway: Any, source: Any) -> bool:
    return bool(_method(gateway, inside.CHECKS_SENDER)(source))


def _method(gateway: Any, names: tuple[str, ...]) -> Any:
    for name in names:
        if hasattr(gateway, name):
            return getattr(gateway, name)
    raise AttributeError(names[0])  # the message goes to the agent, and `doctor` says why


async def has_other_members(adapter: Any, chat: str) -> bool:
    """Whether a Matrix room holds more than the sender and the bot, or may do.

    Hermes calls a room private when it has not yet learnt who is in it, so the server is asked.
    """
    client = getattr(adapter, "_client", None)
    members_of = getattr(client, "get_joined_members", None)
    if members_of is None:
        return False
    try:
        return len(await members_of(chat)) > _PRIVATE_MEMBERS
    except Exception:  # the library's errors, which we cannot import
        return True


def describe(event: Any, gateway: Any) -> dict[str, Any]:
    """Hermes's event, as the engine takes it."""
    source = event.source
    return {
        "text": _typed_text(event),
        "platform": source.platform.value,
        "user_id": str(source.user_id),
        "aliases": _aliases(event, gateway),
        "chat_id": str(source.chat_id),
        "private": source.chat_type == "dm",
        "home_chat": _home_chat(gateway, source.platform),
        "quoted_id": str(event.reply_to_message_id or ""),
        "quoted_text": event.reply_to_text or "",
    }


def _field(raw_message: Any, name: str) -> Any:
    """A platform's own message is an object on some platforms, and a dict on others."""
    if isinstance(raw_message, dict):
        return raw_message.get(name)
    return getattr(raw_message, name, None)


def _typed_text(event: Any) -> str:
    """Only what the sender has just typed can be a command."""
    raw = event.raw_message
    if event.media_urls or any(_field(raw, sign) for sign in _SIGNS_OF_NOT_TYPED):
        return ""
    own_text = _field(raw, "text")
    is_argument = _field(raw, "command") is not None  # of a slash command such as /hermes
    if is_argument or not isinstance(own_text, str):
        own_text = None
    return engine.typed_text(event.source.platform.value, event.text or "", own_text)


def _aliases(event: Any, gateway: Any) -> list[str]:
    """What else Hermes's allow-list may call the sender. None can be taken by somebody else."""
    source = event.source
    user_id = str(source.user_id)
    aliases = [getattr(source, "user_id_alt", None)]

    whatsapp = sys.modules.get("gateway.whatsapp_identity")
    if whatsapp and source.platform.value == "whatsapp":
        aliases.extend(whatsapp.expand_whatsapp_aliases(user_id))  # the number behind a …@lid

    account = _field(event.raw_message, "author") or _field(event.raw_message, "user")
    names = [getattr(account, "name", None)]  # Discord's unique user name
    if not _is_guest_of(gateway) and inside.allowed_users(source.platform.value) == [user_id]:
        # Hermes has turned the name on its list into this id, so no one else can bear it for us.
        names.append(getattr(source, "user_name", None))
    aliases.extend(name for name in names if isinstance(name, str) and not name.isdigit())
    return [alias for alias in aliases if isinstance(alias, str)]


def _home_chat(gateway: Any, platform: Any) -> str:
    if _is_guest_of(gateway):
        return ""
    home = gateway.config.get_home_channel(platform)
    if not home:
        return ""
    return str(home.chat_id)
