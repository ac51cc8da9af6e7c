"""The way to this profile's engine, and what can be known without the store's key.

The engine is `hermes_proactive.chat`, started as a process of its own for each request.
"""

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

# This file is PROFILE/plugins/hermes-proactive/engine.py.
HOME = Path(__file__).absolute().parents[2].resolve()
STATE = HOME / "proactive"

# Said only when even set-up's record of the translations cannot be read.
FAILED = "That failed on my side, or I can't tell. To see why: hermes-proactive doctor"

ENGINE_TIMEOUT_SECONDS = 90
STORE_TIMEOUT_SECONDS = 0.05  # the gateway's event loop waits for this
REPLY_WINDOW_SECONDS = 30 * 60  # for how long a reply may leave out the item's number

# Starts the engine. Its argument is the folder that holds the package.
_START = """
import sys
sys.path.insert(0, sys.argv[1])
from hermes_proactive.adapters import short_process
short_process.prepare()
from hermes_proactive.chat.__main__ import main
main()
"""
_NUMBERS_IN_USE = "SELECT number FROM items WHERE number > 0"
_TIMES_WE_LAST_SPOKE = """
SELECT max(at) FROM outbox
UNION SELECT max(at) FROM records WHERE shelf = 'answer'
"""
# "/nudge ...", or a word and a number or a code: "done 4", "go KX4821".
_LOOKS_LIKE_A_REPLY = re.compile(r"[/!]nudge|\w+ #?([a-z]{2})?\d+\W*$", re.IGNORECASE)

_load_file = cache(runpy.run_path)


def facts() -> dict[str, Any]:
    """The content of `install.json`. Empty in a profile that is not set up, or is a clone."""
    with suppress(OSError, ValueError, KeyError):
        found: dict[str, Any] = json.loads((STATE / "install.json").read_bytes())
        if Path(found["home"]) == HOME:
            return found
    return {}


def announce() -> None:
    """Leave our process id where set-up and `doctor` look to see that the plugin is loaded."""
    if facts():
        with suppress(OSError):
            (STATE / "run" / "plugin").write_text(str(getpid()))


def typed_text(platform: str, text: str, own_text: str | None) -> str:
    """What the sender typed, out of Hermes's `text` and the platform's `own_text`."""
    try:
        return str(_grammar()["typed_text"](platform, text, own_text))
    except Exception:  # whatever is broken, the message is still sorted
        return text


def _grammar() -> dict[str, Any]:
    return _load_file(f"{facts()['code']}/hermes_proactive/chat/grammar.py")


def may_be_ours(message: dict[str, Any]) -> bool:
    """Whether the engine should see this message before the agent does. Starts no process."""
    try:
        return _may_be_ours_by_grammar(message)
    except Exception:  # whatever is broken, what looks like a reply still gets an answer
        return bool(_LOOKS_LIKE_A_REPLY.match(message["text"]))


def _may_be_ours_by_grammar(message: dict[str, Any]) -> bool:
    grammar = _grammar()
    commands = grammar["parse"](grammar["surely_typed"](message["platform"], message["text"]))
    if not commands:
        return False

    address = f"{STATE.as_uri()}/store.db?mode=ro"
    with closing(sqlite3.connect(address, uri=True, timeout=STORE_TIMEOUT_SECONDS)) as store:
        numbers = {number for (number,) in store.execute(_NUMBERS_IN_USE)}
        we_spoke_at = max(at or 0 for (at,) in store.execute(_TIMES_WE_LAST_SPOKE))

    we_spoke_lately = we_spoke_at >= time.time() - REPLY_WINDOW_SECONDS
    we_spoke_last = we_spoke_at >= message["chatted_at"]
    in_context = (we_spoke_lately and we_spoke_last) or bool(message["quoted_id"])
    return bool(grammar["may_be_ours"](commands, numbers, in_context=in_context))


def call(request: dict[str, Any]) -> dict[str, Any]:
    """The engine's answer to one request. If it gives none, ours says that it failed."""
    installed = facts()
    try:
        done = subprocess.run(
            [installed["python"], "-I", "-X", "utf8", "-c", _START, installed["code"]],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=ENGINE_TIMEOUT_SECONDS,
            env={**environ, "HERMES_HOME": str(HOME)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        last_line = done.stdout.splitlines()[-1]
        return dict(json.loads(last_line))
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError):
        return {"parts": [_failure_text(installed.get("notice", {}))]}


def _failure_text(notice: dict[str, str]) -> str:
    """In the language that the settings name today, or else in the one that they had at set-up."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        config = json.loads((STATE / "config.json").read_bytes())
        language = str(config["language"]).strip().lower()
        return notice[f"failed:{language}"]
    return notice.get("failed", FAILED)
