"""How Hermes is set up, which only its own Python can tell."""

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.values import frozen

ANYONE = "*"  # in a platform's list of allowed users

# Runs in Hermes's Python, and prints the fields of a `Survey`.
_SURVEY = """
import json, os
from hermes_cli.send_cmd import _load_hermes_env
_load_hermes_env()
from gateway.config import load_gateway_config
from gateway.status import get_running_pid, read_runtime_status
from hermes_cli.config import load_config

gateway = load_gateway_config()
config = load_config()
links = (read_runtime_status() or {}).get("platforms", {})
homes = {}
users = {}
for platform, settings in gateway.platforms.items():
    if settings.enabled:
        home = gateway.get_home_channel(platform)
        homes[platform.value] = home and str(home.chat_id)
        allowed = os.getenv(platform.value.upper() + "_ALLOWED_USERS", "")
        users[platform.value] = allowed.replace(",", " ").split()

print(json.dumps({
    "homes": homes,
    "users": users,
    "connected": [name for name in links if links[name].get("state") == "connected"],
    "gateway": get_running_pid(cleanup_stale=False),
    "timezone": os.getenv("HERMES_TIMEZONE") or config.get("timezone") or "",
    "language": os.getenv("HERMES_LANGUAGE") or config.get("display", {}).get("language") or "",
    "terminal": config.get("terminal", {}).get("backend") or "local",
}))
"""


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

    @property
    def platforms_with_home(self) -> list[str]:
        return [platform for platform, chat in self.homes.items() if chat]

    def likely_owner(self, channel: str) -> str | None:
        """The only allowed user on that platform, or else the one whose private chat this is."""
        platform, _, named_chat = channel.partition(":")
        users = [user for user in self.users.get(platform, ()) if user != ANYONE]
        if len(users) == 1:
            return users[0]
        chat = named_chat or self.homes.get(platform)
        if chat in users:
            return chat
        return None

    def channel_problem(self, channel: str) -> Problem | None:
        """Why nothing could be sent there today, in words that name no person."""
        platform, _, named_chat = channel.partition(":")
        if platform not in self.homes:
            others = ", ".join(self.homes) or "none"
            return Problem("no_platform", platform=platform, others=others)
        if not (named_chat or self.homes[platform]):
            return Problem("no_home_channel", platform=platform)
        return None


def survey(hermes: Hermes | None) -> Survey | None:
    """Ask Hermes. None if there is no Hermes, or it gave no usable answer."""
    if hermes is None:
        return None
    try:
        return Survey(**hermes.run_python(_SURVEY))
    except TypeError:
        return None
