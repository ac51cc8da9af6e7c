import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_proactive.app.mode import pin_owner
from hermes_proactive.rules.actions.showable import fenced
from tests.support.needs import ROOT
from tests.support.profile import Profile

check = runpy.run_path(str(ROOT / "scripts" / "plugin" / "guard.py"))["check"]
CLI = "python3 ~/.hermes/skills/hermes-proactive/scripts/cli.py"


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{CLI} {rest}"
            for rest in (
                "list",
                "setup --yes --me a@b.example --owner 1",
                "config set language fr",
                "audit",
            )
        ),
        "hermes-proactive item add 'export the report friday'",
        "python3 /home/d/.hermes/skills/proactive/scripts/cli.py status --json",
        "cat ~/.hermes/skills/hermes-proactive/references/actions.md",
        "ls ~/notes/proactive-ideas; git restore README.md; python other/cli.py --help",
        "pip install hermes-proactive keyring",
    ],
)
def test_the_public_commands_and_ordinary_work_pass(command, scratch_home):
    assert check("terminal", {"command": command}, scratch_home / ".hermes") is None


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        *(
            ("terminal", {"command": f"{CLI} {rest}"})
            for rest in ("recovery-key", "export a", "import a", "restore a")
        ),
        ("terminal", {"command": "hermes-proactive \\\n 'rest'ore a"}),
        ("terminal", {"command": "sqlite3 $HERMES_HOME/proactive/store.db"}),
        ("terminal", {"command": "ls ${HERMES_HOME}//./proactive"}),
        ("terminal", {"command": "ls", "workdir": "/srv/agent/proactive"}),
        ("terminal", {"command": "python -m hermes_proactive.app.actions 4"}),
        ("terminal", {"command": "secret-tool search service hermes-proactive"}),
        ("terminal", {"command": "hermes-proactive-work.cmd export a"}),
        ("execute_code", {"code": "run(['hermes-proactive', 'export', 'a'])"}),
        ("execute_code", {"code": "from hermes_proactive import wiring"}),
        ("process", {"action": "submit", "data": "hermes-proactive recovery-key"}),
        ("read_file", {"path": "C:\\Users\\d\\.config\\hermes-proactive\\1f\\x"}),
        ("write_file", {"path": "~/.hermes/plugins/hermes-proactive/guard.py", "content": ""}),
        ("write_file", {"path": "/tmp/a.py", "content": "import hermes_proactive.wiring"}),
        ("patch", {"path": "/srv/agent/scripts/proactive-sync.py"}),
    ],
)
def test_state_secrets_and_inner_entry_points_are_refused(tool, args):
    assert "owner" in check(tool, args, Path("/srv/agent"))


def test_an_owner_can_be_pinned_only_while_there_is_none(tmp_path):
    profile, args = Profile(tmp_path), {"command": f"{CLI} setup --yes \\\n --owner=777"}
    assert check("terminal", args, profile.home.root) is None
    with profile.runtime() as runtime:
        pin_owner(runtime, "telegram", "4242")
    assert check("terminal", args, profile.home.root)
    assert check("terminal", {"command": f"{CLI} setup --yes"}, profile.home.root) is None


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", " ", "\n", "word ", "😀", "``x"]), st.integers(1, 900)),
        max_size=8,
    )
)
def test_fences_hold_the_whole_text_in_pieces_that_no_platform_splits(runs):
    text = "".join(piece * count for piece, count in runs)
    pieces = fenced(text)
    assert "".join(piece[4:-4] for piece in pieces) == text
    assert all(len(piece) < 1900 for piece in pieces)


def test_the_chat_loads_neither_the_executor_nor_the_secrets():
    start = "import sys, hermes_proactive.chat.agent, hermes_proactive.app.replies.proposals; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", start], cwd=ROOT / "scripts", text=True
    ).split()
    assert not {
        f"hermes_proactive.{name}" for name in ("secrets", "actions.executor", "actions.google")
    } & {*loaded}
