"""Two profiles' plugins in a stand-in for newer Hermes's gateway, which serves every profile."""

import asyncio
import shutil
import sys
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace
from uuid import uuid4

import pytest

from hermes_proactive.adapters.host.plugin import SOURCE


class Bot:
    def __init__(self):
        self.sent = []
        self._busy_session_handler = self.queue_for_the_agent

    async def queue_for_the_agent(self, event, session):
        self.sent.append("queued")

    def set_busy_session_handler(self, handler):
        self._busy_session_handler = handler

    async def send(self, chat, text, metadata):
        self.sent.append(text)
        return SimpleNamespace(success=True)


class Gateway:
    """`adapters` and `config` are the default profile's, and the older method names are gone."""

    def __init__(self, bots):
        self.bots = bots
        self.adapters = {"telegram": bots["default"]}
        self._profile_adapters = {"work": {"telegram": bots["work"]}}
        self.config = SimpleNamespace(get_home_channel=lambda _: SimpleNamespace(chat_id="1"))

    def _delivery_adapter_for(self, source):
        return self.bots[source.profile or "default"]

    def _is_user_authorized_for_source(self, source):
        return True


def event_for(profile):
    source = SimpleNamespace(
        platform=SimpleNamespace(value="telegram"),
        profile=profile,
        user_id="1",
        chat_id="1",
        chat_type="dm",
        thread_id=None,
    )
    empty = dict.fromkeys(("raw_message", "media_urls", "reply_to_message_id", "reply_to_text"))
    return SimpleNamespace(text="done 4", source=source, internal=False, **empty)


def load(name, home, monkeypatch):
    """The profile's copy of the plugin, with an engine that answers with the profile's name."""
    folder = shutil.copytree(SOURCE, home / "plugins" / "hermes-proactive")
    spec = spec_from_file_location(f"plugin_{uuid4().hex}", folder / "__init__.py")
    plugin = module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, plugin)
    spec.loader.exec_module(plugin)
    plugin.engine.facts = lambda: {"home": str(home)}
    plugin.engine.call = lambda request: {"parts": [f"{name} {request['reply']['home_chat']}"]}
    return plugin


@pytest.mark.parametrize("share_a_bot", [False, True])
def test_each_profile_answers_its_own_messages_through_its_own_bot(
    tmp_path, monkeypatch, share_a_bot
):
    root = tmp_path
    work = load("work", root / "profiles" / "work", monkeypatch)
    default = load("default", root, monkeypatch)
    bots = {"default": Bot(), "work": Bot()}
    if share_a_bot:
        bots["work"] = bots["default"]
    gateway = Gateway(bots)

    async def answers(profile, *, mid_turn):
        event, bot = event_for(profile), bots[profile or "default"]
        if mid_turn:
            await bot._busy_session_handler(event, "session")
        else:
            for plugin in (work, default):
                plugin._on_message(event, gateway)
        await asyncio.gather(*work._running_answers, *default._running_answers)
        said, bot.sent = bot.sent, []
        return said

    async def talk():
        for mid_turn in (False, True, False, True):
            assert await answers("work", mid_turn=mid_turn) == ["work "]
            assert await answers(None, mid_turn=mid_turn) == ["default 1"]
        assert await answers("default", mid_turn=True) == ["default 1"]

    asyncio.run(talk())
