"""The plugin's own sending, with a stand-in for Hermes's adapter."""

import asyncio
import json
import runpy
import sys
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace

import pytest

from hermes_proactive.adapters.host.facts import read_facts, write_facts
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.plugin import SOURCE, folder
from hermes_proactive.install.switch import switch_to_this_code
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings import Settings

PARTS = ["fields", "body", "go KX4821"]


@pytest.mark.parametrize("acknowledged", [0, 1, 3])
def test_nothing_follows_a_part_that_was_not_acknowledged(monkeypatch, acknowledged):
    spec = spec_from_file_location("proactive_plugin", SOURCE / "__init__.py")
    plugin, sent = module_from_spec(spec), []
    monkeypatch.setitem(sys.modules, spec.name, plugin)
    monkeypatch.setitem(
        sys.modules,
        f"{spec.name}.engine",
        SimpleNamespace(HOME=SOURCE, call=lambda _: {"parts": PARTS}),
    )
    spec.loader.exec_module(plugin)

    async def send(chat, text, metadata):
        sent.append(text)
        return SimpleNamespace(success=len(sent) <= acknowledged)

    event = SimpleNamespace(source=SimpleNamespace(thread_id=None))
    asyncio.run(plugin._answer(event, SimpleNamespace(send=send), {"chat_id": "1"}))
    assert sent == PARTS[: acknowledged + 1]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (json.dumps({"language": "fr"}), "Cela a échoué"),
        (json.dumps({"language": "EN"}), "That failed on my side"),
        ("{ broken", "처리하지 못했거나"),
    ],
)
def test_an_engine_that_cannot_start_is_reported_in_the_owners_language(config, words):
    home = Home.current()
    home.create()
    settings = Settings(me="dana@example.com", timezone="UTC", channel="ntfy", language="ko")
    switch_to_this_code(home, settings, Hermes("hermes", home))
    write_facts(home, replace(read_facts(home), python=str(home.root / "gone")))
    home.config.write_text(config)

    engine = runpy.run_path(str(folder(home) / "engine.py"))
    (answer,) = engine["call"]({"reply": {"text": "done 4"}})["parts"]
    assert words in answer
    assert answer.endswith("hermes-proactive doctor")
