"""Every scenario in data/scenarios says what it must, and nothing that it must not."""

import json
import re
from pathlib import Path

import pytest

from tests.support.profile import run_cli

SCENARIOS = sorted((Path(__file__).parents[2] / "data" / "scenarios").glob("*.json"))
UNASKED = ("digest", "nudge", "urgent", "notice", "companion")


def meets(line, wanted, thread_of):
    if line["type"] not in wanted.get("type", UNASKED):
        return False
    if not wanted.get("from", "0") <= line["at"][:16] <= wanted.get("to", "9"):
        return False
    items = line["items"]
    if "kind" in wanted:
        items = [item for item in items if item["kind"] == wanted["kind"]]
    if "about" in wanted:
        items = [
            item for item in items if thread_of(wanted["about"]) in map(thread_of, item["about"])
        ]
    about_an_item = "kind" in wanted or "about" in wanted
    return bool(
        re.search(wanted.get("text", ""), line["text"], re.I | re.S)
        and (items or not about_an_item)
    )


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_holds(path):
    scenario = json.loads(path.read_bytes())
    parents = {
        step["mail"]["id"]: step["mail"].get("reply_to")
        for step in scenario["steps"]
        if "mail" in step
    }

    def thread_of(name):
        return thread_of(parents[name]) if parents.get(name) else name

    result = run_cli("replay", path, "--json")
    assert result.exit_code == 0, result.output
    lines = [json.loads(row) for row in result.stdout.splitlines()]
    for wanted in scenario["expect"]:
        count = sum(meets(line, wanted, thread_of) for line in lines)
        assert wanted.get("min", 0) <= count <= wanted.get("max", count), (wanted, lines)
