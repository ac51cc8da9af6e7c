"""Every verb is complete: it has a rule, a handler, and a word in each language."""

import inspect
import re
import subprocess
import sys
from pkgutil import resolve_name

import pytest

from hermes_proactive.app.replies import dispatch
from hermes_proactive.app.replies.dispatch import HANDLERS
from hermes_proactive.chat.agent import AGENT_VERBS
from hermes_proactive.model.languages import language_codes, words
from hermes_proactive.model.verbs import VERBS, Verb
from hermes_proactive.rules.replies.grammar import parse


def test_each_verb_has_a_rule_and_a_handler():
    assert set(VERBS) == set(HANDLERS) == set(Verb)


@pytest.mark.parametrize("language", language_codes())
def test_each_verb_can_be_typed_in_each_language(language):
    synonyms = words(language, "replies")["verbs"]
    assert set(synonyms) == set(Verb)
    for verb, typed in synonyms.items():
        for word in typed:
            assert [command.verb for command in parse(f"/nudge {word}")] == [verb], word


def test_the_agent_cannot_approve_mute_review_or_change_the_mode():
    closed_to_agent = {"go", "mute", "keep", "edit", "on", "pause", "resume", "timezone"}
    assert closed_to_agent.isdisjoint(AGENT_VERBS)


def test_each_handler_that_is_named_exists():
    names = re.findall(r'"(\w+:\w+)"', inspect.getsource(dispatch))
    assert "items:done" in names
    for name in names:
        assert callable(resolve_name(f"{dispatch.__package__}.{name}"))


def test_the_chat_loads_no_handler_before_it_is_needed():
    code = "import sys, hermes_proactive.chat.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unneeded = (
        "app.replies.proposals",
        "app.actions.planning",
        "rules.loops",
        "adapters.providers",
    )
    assert {f"hermes_proactive.{name}" for name in unneeded}.isdisjoint(loaded)
