"""How Hermes is set up, which only its own code can tell."""

from dataclasses import field

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.platforms import platform_named, split_channel
from hermes_proactive.model.values import frozen

ANYONE = "*"  # in a platform's list of allowed users


@frozen
class Survey:
    """What Hermes knows of one profile."""

    homes: dict[str, str | None]  # each enabled platform, and its home chat
    users: dict[str, list[str]]  # who may write to the agent on each platform
    connected: list[str]  # the platforms that the gateway is connected to
    gateway: int | None  # its process id, if it runs
    timezone: str
    language: str
    terminal: str  # the backend of the agent's terminal
    groups: dict[str, list[str]] = field(default_factory=dict)  # the chats known to be shared

    @property
    def platforms_with_home(self) -> list[str]:
        return [platform for platform in self.usable_platforms if self.homes[platform]]

    @property
    def usable_platforms(self) -> list[str]:
        return [name for name in self.homes if not platform_named(name).reaches_only_groups]

    def likely_platform(self) -> str | None:
        """The first with a private home channel, else with any, else the first of all."""
        with_home = self.platforms_with_home
        private = [name for name in with_home if not self.is_group(name, self.chat_of(name))]
        return next(iter([*private, *with_home, *self.usable_platforms]), None)

    def chat_of(self, channel: str) -> str:
        """The chat that `channel` names, or else its platform's home channel, if there is one."""
        platform, named_chat = split_channel(channel)
        return named_chat or self.homes.get(platform) or ""

    def is_group(self, platform: str, chat: str) -> bool:
        """Whether the chat's id, or what the gateway has seen of it, shows that it is shared."""
        return platform_named(platform).is_group(chat) or chat in self.groups.get(platform, ())

    def likely_owner(self, channel: str) -> str | None:
        """The only allowed user on that platform, or else the one whose private chat this is."""
        platform, _chat = split_channel(channel)
        users = [user for user in self.users.get(platform, ()) if user != ANYONE]
        if len(users) == 1:
            return users[0]
        chat = self.chat_of(channel)
        if chat in users:
            return chat
        return None

    def problem_with(self, destination: Destination) -> Problem | None:
        """Why nothing could be sent there today, in words that name no person."""
        platform = destination.platform
        if platform_named(platform).reaches_only_groups:
            return Problem("only_groups", platform=platform)
        if platform not in self.homes:
            others = ", ".join(self.homes) or "none"
            return Problem("not_configured", platform=platform, others=others)
        if not destination.chat:
            command = platform_named(platform).command
            return Problem("no_private_chat", platform=platform, command=command)
        if self.is_group(platform, destination.chat):
            return Problem("group_chat", platform=platform)
        if destination.must_be_home and self.homes[platform] != destination.chat:
            return Problem("home_moved", platform=platform)
        return None


def survey(hermes: Hermes | None) -> Survey | None:
    """Ask Hermes. None if there is no Hermes, or it gave no usable answer."""
    if hermes is None:
        return None
    try:
        return Survey(**hermes.run_task("survey"))
    except TypeError:
        return None
