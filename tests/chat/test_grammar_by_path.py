"""The grammar as a running plugin loads it: by its path, inside Hermes's own Python."""

import json
import shutil
import subprocess
import sys

import pytest

from hermes_proactive.model.shipped import PACKAGE, TEMPLATES

# -I and -S leave only the standard library. Each release is loaded as the 0.1.0 plugin does it.
PLUGIN = """
import json, runpy, sys

path_before = list(sys.path)
text, *releases = sys.argv[1:]
grammars = [runpy.run_path(f"{code}/hermes_proactive/chat/grammar.py") for code in releases]
report = {"commands": [], "ours": []}
for grammar in grammars:
    commands = grammar["parse"](text)
    report["commands"].append(commands)
    report["ours"].append(grammar["may_be_ours"](commands, {7}, in_context=""))
report["path_is_unchanged"] = sys.path == path_before
report["cached"] = [name for name in sys.modules if "hermes_proactive" in name]
print(json.dumps(report))
"""


def load(text, *releases):
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", PLUGIN, text, *releases]
    return json.loads(subprocess.check_output(command))


@pytest.mark.parametrize(
    ("text", "is_ours"),
    [("done 7", True), ("7번 완료", True), ("/nudge", True), ("done 8", False), ("hello", False)],
)
def test_it_runs_on_the_standard_library_and_leaves_no_trace(text, is_ours):
    report = load(text, PACKAGE.parent)
    assert report["ours"] == [is_ours]
    assert report["path_is_unchanged"]
    assert report["cached"] == []


def test_the_next_release_brings_its_own_code_and_words(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "scripts" / "hermes_proactive")
    templates = shutil.copytree(TEMPLATES, tmp_path / "templates")
    verbs = package / "model" / "verbs.py"
    verbs.write_text(verbs.read_text().replace('DONE = "done"', 'DONE = "finish"'))
    for words in templates.glob("languages/*/words/replies.toml"):
        renamed = words.read_text("utf-8").replace("\ndone = [", '\nfinish = ["erledigt", ')
        words.write_text(renamed, "utf-8")

    report = load("erledigt 7", PACKAGE.parent, package.parent)

    assert report["commands"] == [[], [["finish", [7], "", False, False, False]]]
