"""What only Hermes's own Python can do: tell how it is set up, write our one memory entry, and ask the model."""

import json
from contextlib import suppress

from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.model.home import Home
from hermes_proactive.model.values import frozen

_SURVEY = """
import json, os
from hermes_cli.send_cmd import _load_hermes_env
_load_hermes_env()
from gateway.config import load_gateway_config
from gateway.status import get_running_pid, read_runtime_status
from hermes_cli.config import load_config
gateway, config, links = load_gateway_config(), load_config(), (read_runtime_status() or {}).get("platforms", {})
homes = {p.value: gateway.get_home_channel(p) for p, settings in gateway.platforms.items() if settings.enabled}
print(json.dumps({
    "homes": {name: home and str(home.chat_id) for name, home in homes.items()},
    "users": {name: os.getenv(name.upper() + "_ALLOWED_USERS", "").replace(",", " ").split() for name in homes},
    "connected": [name for name in links if links[name].get("state") == "connected"],
    "gateway": get_running_pid(cleanup_stale=False),
    "timezone": os.getenv("HERMES_TIMEZONE") or config.get("timezone") or "",
    "language": os.getenv("HERMES_LANGUAGE") or config.get("display", {}).get("language") or "",
    "terminal": config.get("terminal", {}).get("backend") or "local",
}))
"""


@frozen
class Survey:
    homes: dict[str, str | None]  # each enabled platform, and its home chat
    users: dict[str, list[str]]  # who may write to the agent there
    connected: list[str]
    gateway: int | None  # its process id
    timezone: str
    language: str
    terminal: str

    @property
    def ready(self) -> list[str]:
        return [platform for platform, chat in self.homes.items() if chat]

    def owner(self, channel: str) -> str | None:
        """The only allowed user, or the one whose private chat this is."""
        platform, _, chat = channel.partition(":")
        users = [user for user in self.users.get(platform, ()) if user != "*"]
        likely = (
            users
            if len(users) == 1
            else [user for user in users if user == (chat or self.homes.get(platform))]
        )
        return likely[0] if likely else None

    def fault(self, channel: str) -> str | None:
        """Why nothing could be sent there today. Impersonal."""
        platform, _, chat = channel.partition(":")
        if platform not in self.homes:
            others = ", ".join(self.homes) or "none"
            return f"Hermes has no platform {platform} (it has: {others}). Use one, or run `hermes gateway setup`."
        if not (chat or self.homes[platform]):
            return f"Hermes has no home channel on {platform}. Send /sethome to it in your private chat."
        return None


def survey(hermes: Hermes | None) -> Survey | None:
    with suppress(TypeError):
        return Survey(**hermes.ask(_SURVEY)) if hermes else None
    return None


MARK = "Kept in hermes-proactive: "
# Removed first: what was forgotten must go even if the new text is refused.
_REMEMBER = """
import json, sys
from tools.memory_tool import load_on_disk_store
old, text = json.load(sys.stdin)
store = load_on_disk_store()
if all([store.remove("memory", entry)["success"] for entry in old]) and text:
    store.add("memory", text)
"""


def our_entries(home: Home) -> list[str]:
    path = home.root / "memories" / "MEMORY.md"
    entries = path.read_text("utf-8", "replace").split("\n§\n") if path.exists() else []
    return [entry for entry in map(str.strip, entries) if entry.startswith(MARK)]


def write_entry(home: Home, text: str) -> None:
    """Empty text removes it. Check the effect."""
    if hermes := find_hermes(home):
        hermes.ask(_REMEMBER, json.dumps([our_entries(home), text]))


_COMPLETE = """
import json, sys
from hermes_cli.env_loader import load_hermes_dotenv
load_hermes_dotenv()
from agent.auxiliary_client import call_llm
answer = call_llm(messages=[{"role": "user", "content": sys.stdin.read()}], max_tokens=1000, timeout=25)
print(json.dumps(answer.choices[0].message.content or ""))
"""


@frozen
class HermesModel:
    hermes: Hermes

    def complete(self, prompt: str) -> str | None:
        return str(self.hermes.ask(_COMPLETE, prompt, 30) or "") or None
