"""What differs between Hermes's chat platforms. Standard library only: the plugin loads it too."""

import re
from typing import NamedTuple

CONSOLE = "console"  # the channel that prints, and needs no Hermes
SLASH_COMMAND = "/nudge"  # as the phrases spell it

_NEVER = r"(?!)"
_DIGITS = r"\d+"
_PHONE_NUMBER = r"\+?\d+"


class Platform(NamedTuple):
    """The facts about one platform. The defaults are the careful ones, for one that is not listed.

    The patterns for chats match a whole id.
    """

    # The chats that `hermes send --to PLATFORM:CHAT` really sends to. Hermes looks any other id up
    # as a name, and may then send to its home channel instead.
    addressable: str = _NEVER
    # The chats whose id shows that others read them, whatever Hermes calls them.
    group: str = _NEVER
    # `hermes send` posts to a group, whichever chat it is given.
    reaches_only_groups: bool = False
    # The service vouches for a sender's id, so a write may be approved here.
    proves_sender: bool = False
    # How to type our command. Some apps keep whatever begins with a slash to themselves.
    command: str = SLASH_COMMAND
    # Hermes adds a second rendering to the text, so the platform's own is read, in Slack's markup.
    doubles_text: bool = False
    # A message is a mail, with a subject above it and the quoted history below.
    is_mail: bool = False
    # Errors of `hermes send` which prove that nothing left, besides those that all platforms share.
    refusals: tuple[str, ...] = ()

    def can_address(self, chat: str) -> bool:
        return bool(re.fullmatch(self.addressable, chat))

    def is_group(self, chat: str) -> bool:
        is_channel_name = chat.startswith("#")
        return is_channel_name or bool(re.fullmatch(self.group, chat))


PLATFORMS = {
    "telegram": Platform(
        addressable=r"\d+(:\d+)?",  # 4242, or 4242:7 with a topic
        group=r"[-@].*",  # -1001234567890, @a_channel
        proves_sender=True,
    ),
    "discord": Platform(
        addressable=r"\d+(:\d+)?",
        proves_sender=True,
        refusals=("DISCORD_BOT_TOKEN is not set", r"Discord API error \(400\)"),
    ),
    "slack": Platform(
        addressable=r"D[A-Z0-9]{8,}(:[^\s:]+)?",  # D024BE91L, perhaps with a thread
        group=r"[CG].*",  # a channel or a group DM
        proves_sender=True,
        command="!nudge",
        doubles_text=True,
        refusals=(
            "Slack API error: (channel_not_found|not_in_channel|is_archived|restricted_action)",
            "Slack API error: (invalid_auth|not_authed|token_revoked|token_expired)",
            "Slack API error: (account_inactive|missing_scope|no_permission|rate_?limited)",
            "Could not open DM with Slack user",
            "Failed to open Slack DM",
        ),
    ),
    "whatsapp": Platform(
        addressable=rf"{_PHONE_NUMBER}|[\w-]+@(s\.whatsapp\.net|lid)",
        group=r".*@(g\.us|broadcast|newsletter)",
        proves_sender=True,
        refusals=(r"WhatsApp bridge error \((400|503)\)",),  # 503: the bridge is not connected
    ),
    "signal": Platform(
        addressable=_PHONE_NUMBER,  # but not the UUID of someone who hides their number
        group=r"group.*",  # group:AbCd
        proves_sender=True,
    ),
    "matrix": Platform(
        addressable=r"[!@].+",  # !room:example.org
        proves_sender=True,
        command="!nudge",
        refusals=("Matrix connect failed",),
    ),
    "mattermost": Platform(proves_sender=True, command="!nudge"),
    "feishu": Platform(
        addressable=r"(oc|ou|on|chat|open)_[-A-Za-z0-9]+(:[\w-]+)?",
        proves_sender=True,
    ),
    "dingtalk": Platform(reaches_only_groups=True, proves_sender=True),
    "wecom": Platform(
        addressable=_DIGITS,
        proves_sender=True,
        refusals=("WeCom: failed to connect", "WeCom requirements not met"),
    ),
    "weixin": Platform(
        addressable=r"(wxid|gh|v\d+|wm|wb)_[A-Za-z0-9_-]+|filehelper",
        group=r".*@chatroom",
        refusals=("Weixin send failed: .*rate limited", "Weixin (token|account ID) missing"),
    ),
    "qqbot": Platform(
        addressable=_DIGITS,
        refusals=(
            # Hermes tries the id as each of three kinds of chat.
            r"QQBot send failed: channel=4\d\d c2c=4\d\d group=4\d\d",
            "QQBot token request failed",
            "QQBot: no access_token",
        ),
    ),
    "yuanbao": Platform(addressable=r"direct:[^:]+", group=r"group:.*|\d+"),
    "email": Platform(
        addressable=r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}",
        is_mail=True,
        # The SMTP server's own no: "(535, b'Bad credentials')", "{'a@b.org': (550, b'Unknown')}".
        refusals=(r"Email send failed: (\{\S+ )?\([45]\d\d,",),
    ),
    "sms": Platform(addressable=_PHONE_NUMBER),
    "ntfy": Platform(addressable=r".+"),
}


def platform_named(name: str) -> Platform:
    return PLATFORMS.get(name, Platform())


def split_channel(channel: str) -> tuple[str, str]:
    """The platform's name and the chat in PLATFORM[:CHAT]. The chat is empty if none is named."""
    name, _, chat = channel.partition(":")
    return name.lower(), chat


def platform_of(channel: str) -> Platform:
    name, _chat = split_channel(channel)
    return platform_named(name)
