"""The way to this profile's engine, and what can be known without its key."""

import json
import re
import runpy
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from functools import cache
from os import environ, getpid
from pathlib import Path
from typing import Any

HOME = Path(__file__).absolute().parents[2].resolve()
STATE = HOME / "proactive"
FAILED = "That failed on my side, or I can't tell. To see why: hermes-proactive doctor"
_START = "import sys; sys.path.insert(0, sys.argv[1]); from hermes_proactive.chat.__main__ import main; main()"
_LAST = "SELECT max(at) FROM outbox UNION SELECT max(at) FROM records WHERE shelf = 'answer'"
_load = cache(runpy.run_path)


def facts() -> dict[str, str]:
    """Empty in a profile that is not set up, or is a clone."""
    with suppress(OSError, ValueError, KeyError):
        found = json.loads((STATE / "install.json").read_bytes())
        return found if Path(found["home"]) == HOME else {}
    return {}


def announce() -> None:
    with suppress(OSError):
        if facts():
            (STATE / "run" / "plugin").write_text(str(getpid()))


def may_be_ours(message: dict[str, Any]) -> bool:
    try:
        grammar = _load(f"{facts()['code']}/hermes_proactive/chat/grammar.py")
        if not (commands := grammar["parse"](message["text"])):
            return False
        with closing(
            sqlite3.connect(f"{STATE.as_uri()}/store.db?mode=ro", uri=True, timeout=0.05)
        ) as store:
            reserved = {
                number for (number,) in store.execute("SELECT number FROM items WHERE number > 0")
            }
            last = max(at or 0 for (at,) in store.execute(_LAST))
        follows = last >= max(time.time() - 1800, message["chatted_at"])
        return bool(
            grammar["may_be_ours"](commands, reserved, in_context=follows or message["quoted_id"])
        )
    except Exception:  # what looks like a reply still gets an answer
        return bool(re.match(r"(?i)/nudge|\w+ #?([a-z]{2})?\d+\W*$", message["text"]))


def call(request: dict[str, Any]) -> dict[str, Any]:
    try:
        done = subprocess.run(
            [facts()["python"], "-I", "-X", "utf8", "-c", _START, facts()["code"]],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=90,
            env={**environ, "HERMES_HOME": str(HOME)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return dict(json.loads(done.stdout.splitlines()[-1]))
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError):
        return {"parts": [FAILED]}
