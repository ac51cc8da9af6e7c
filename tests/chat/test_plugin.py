"""The plugin's own sending, with a stand-in for Hermes's adapter."""

import asyncio
import sys
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace

import pytest

from hermes_proactive.adapters.host.plugin import SOURCE

PARTS = ["fields", "body", "go KX4821"]


@pytest.mark.parametrize("acknowledged", [0, 1, 3])
def test_nothing_follows_a_part_that_was_not_acknowledged(monkeypatch, acknowledged):
    spec = spec_from_file_location("proactive_plugin", SOURCE / "__init__.py")
    plugin, sent = module_from_spec(spec), []
    monkeypatch.setitem(sys.modules, spec.name, plugin)
    monkeypatch.setitem(
        sys.modules, f"{spec.name}.engine", SimpleNamespace(call=lambda _: {"parts": PARTS})
    )
    spec.loader.exec_module(plugin)

    async def send(chat, text, metadata):
        sent.append(text)
        return SimpleNamespace(success=len(sent) <= acknowledged)

    event = SimpleNamespace(source=SimpleNamespace(thread_id=None))
    asyncio.run(plugin._answer(event, SimpleNamespace(send=send), {"chat_id": "1"}))
    assert sent == PARTS[: acknowledged + 1]
