"""Keep the agent's tools off our state, secrets and inner entry points. It matches text: a hurdle, not a sandbox."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

_PLACES = (
    r"(?:\.hermes|hermes_home\W?|profiles/[\w-]+|plugins|{home})/(?:hermes-)?proactive(?![\w-])|\.config/hermes-proactive"
    r"|proactive/(?:store|config|install|backups|templates|run)|store-key|google-write-|scripts/proactive-"
    r"|hermes_proactive[./]\w|(?:import|from) hermes_proactive|(?:keyring|secret-tool|security)\b.*hermes-proactive"
)
_COMMAND = r"(?:hermes.proactive[\w.-]*|cli\.py)[\s,]+(?:recovery.key|recover|rotate.key|export|import|restore|adopt)\b"


def _has_owner(home: Path) -> bool:
    store = home / "proactive" / "store.db"
    try:
        with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True, timeout=1)) as database:
            return bool(database.execute("SELECT 1 FROM records WHERE shelf = 'pin'").fetchone())
    except sqlite3.Error:
        return store.exists()


def check(tool_name: str, args: object, home: Path) -> str | None:
    """Why the call is refused, if it is."""
    if tool_name in ("nudges", "skill_view") or not isinstance(args, dict):
        return None
    text = " ".join(map(str, args.values()))
    text = re.sub(r"[\\/]+(?:\.?[\\/])*", "/", re.sub(r"['\"]|\\\n", "", text))
    places = _PLACES.format(home=re.escape(home.as_posix()))
    repins = re.search(r"(?s)(?:hermes.proactive|cli\.py).*--owner", text) and _has_owner(home)
    if repins or re.search(f"{places}|{_COMMAND}", text, re.IGNORECASE):
        return "That is for the owner to do in their own terminal. Use the nudges tool or the other public commands."
    return None
