"""Keep the agent's tools off our state, secrets and inner entry points.

It matches text, so it is a hurdle and not a sandbox.
"""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

REFUSAL = (
    "That is for the owner to do in their own terminal. "
    "Use the nudges tool or the other public commands."
)
TRUSTED_TOOLS = ("nudges", "skill_view")

# What follows a profile's folder, or its `plugins`, in a path to one of our own folders.
_OUR_FOLDER = r"/(?:hermes-)?proactive(?![\w-])"
# The command line under any of its names: hermes-proactive-work.cmd, cli.py.
_PROGRAM = r"(?:hermes.proactive[\w.-]*|cli\.py)"
# The commands that show a key, move the data or replace it.
_OWNERS_COMMANDS = r"(?:recovery.key|recover|rotate.key|export|import|restore|adopt)\b"

_FORBIDDEN = (
    # Our folder, however the profile is spelled: $HERMES_HOME/proactive, profiles/work/proactive.
    r"(?:\.hermes|hermes_home\W?|profiles/[\w-]+|plugins)" + _OUR_FOLDER,
    # What is in that folder, from anywhere: proactive/store.db.
    r"proactive/(?:store|config|destination|install|backups|templates|run)",
    # The folder of secrets, and the secrets by name.
    r"\.config/hermes-proactive",
    r"store-key",
    r"google-write-",
    r"(?:imap|outlook|caldav)-(?:write-|[0-9a-f]{16})",
    r"caldav-(?:write-)?[0-9a-f]{16}",
    # Our entries in a keyring: secret-tool search service hermes-proactive.
    r"(?:keyring|secret-tool|security)\b.*hermes-proactive",
    # A launcher: scripts/proactive-sync.py.
    r"scripts/proactive-",
    # A module of the package: python -m hermes_proactive.executor.
    r"hermes_proactive[./]\w",
    r"(?:import|from) hermes_proactive",
    # A command that is the owner's alone: hermes-proactive export FILE.
    _PROGRAM + r"[\s,]+" + _OWNERS_COMMANDS,
)
# Naming who the owner is, or where their messages go: cli.py setup --yes --owner 7.
_NAMES_AN_OWNER = re.compile(r"(?:hermes.proactive|cli\.py).*--(?:owner|channel)", re.DOTALL)
# Quotes and continued lines, which a shell drops: 'rest'ore.
_DROPPED_BY_A_SHELL = re.compile(r"['\"]|\\\n")
# Any spelling of one path separator: a backslash, two slashes, or /./ in the middle.
_SEPARATOR = re.compile(r"[\\/]+(?:\.?[\\/])*")


def check(tool_name: str, args: object, home: Path) -> str | None:
    """Why the agent's call is refused, or None if it may go ahead."""
    if tool_name in TRUSTED_TOOLS or not isinstance(args, dict):
        return None
    text = " ".join(str(value) for value in args.values())
    text = _DROPPED_BY_A_SHELL.sub("", text)
    text = _SEPARATOR.sub("/", text)

    in_this_profile = re.escape(home.as_posix()) + _OUR_FOLDER
    for pattern in (in_this_profile, *_FORBIDDEN):
        if re.search(pattern, text, re.IGNORECASE):
            return REFUSAL
    if _NAMES_AN_OWNER.search(text) and _has_owner(home):
        return REFUSAL
    return None


def _has_owner(home: Path) -> bool:
    """Whether an owner is pinned. A store that cannot be read is taken to have one."""
    store = home / "proactive" / "store.db"
    try:
        with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True, timeout=1)) as database:
            pin = database.execute("SELECT 1 FROM records WHERE shelf = 'pin'").fetchone()
    except sqlite3.Error:
        return store.exists()
    return pin is not None
