"""Who the owner is in the chat, and where their messages go."""

from hermes_proactive.model.platforms import platform_of, split_channel
from hermes_proactive.model.values import frozen


@frozen
class Pin:
    """The one sender who is obeyed.

    Until they write, `user_id` is only what set-up was told, which may be a name or a phone number.
    Their first private message replaces it with the id that the platform uses.
    """

    platform: str
    user_id: str
    chat_id: str = ""  # empty until they have written from a private chat
    named_as: str = ""  # what set-up was told, if that was not their id


@frozen
class Destination:
    """The one chat that messages go to, whatever becomes of Hermes's home channel."""

    channel: str  # the setting that it was chosen under
    chat: str = ""  # empty while no private chat is known; it may end in :THREAD
    is_withdrawn: bool = False  # the owner changed, so the home channel may be the former one's

    @property
    def platform(self) -> str:
        name, _chat = split_channel(self.channel)
        return name

    @property
    def target(self) -> str:
        """What to give `hermes send --to`. Empty if nothing may be sent."""
        if not self.chat or platform_of(self.channel).reaches_only_groups:
            return ""
        if self.must_be_home:
            return self.platform
        return f"{self.platform}:{self.chat}"

    @property
    def must_be_home(self) -> bool:
        """Whether Hermes can reach the chat only while it is the home channel."""
        return not platform_of(self.channel).can_address(self.chat)

    def is_in(self, platform: str, chat_id: str) -> bool:
        """Whether it is this chat, or a thread of it."""
        return platform == self.platform and f"{self.chat}:".startswith(f"{chat_id}:")
