import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from hermes_proactive.app.mode import pin_owner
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
        ("terminal", {"command": "python -m hermes_proactive.executor 4"}),
        ("terminal", {"command": "secret-tool search service hermes-proactive"}),
        *(
            ("terminal", {"command": f"cat {name}"})
            for name in ("imap-0123456789abcdef", "outlook-write-*", "caldav-0123456789abcdef")
        ),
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
        pin_owner(runtime, "telegram", "4242", "4242")
    assert check("terminal", args, profile.home.root)
    assert check("terminal", {"command": f"{CLI} setup --yes"}, profile.home.root) is None


def test_the_chat_loads_neither_the_executor_nor_the_secrets():
    chat = "hermes_proactive.chat.agent, hermes_proactive.app.replies.proposals"
    command = [sys.executable, "-c", f"import sys, {chat}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT / "scripts", text=True).split()
    for name in ("adapters.secrets", "app.actions.executor", "adapters.writers"):
        module = f"hermes_proactive.{name}"
        assert find_spec(module) and module not in loaded
