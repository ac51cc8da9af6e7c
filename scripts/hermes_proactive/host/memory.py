"""Our one entry in Hermes's memory, which only Hermes's own code writes."""

import json

from ..home import Home
from .hermes import find_hermes

MARK = "Kept in hermes-proactive: "
# Removed first: what was forgotten must go even if the new text is refused.
_WRITE = """
import json, sys
from tools.memory_tool import load_on_disk_store
old, text = json.load(sys.stdin)
store = load_on_disk_store()
if all([store.remove("memory", entry)["success"] for entry in old]) and text:
    store.add("memory", text)
"""


def our_entries(home: Home) -> list[str]:
    path = home.root / "memories" / "MEMORY.md"
    entries = path.read_text("utf-8", "replace").split("\n§\n") if path.exists() else []
    return [entry for entry in map(str.strip, entries) if entry.startswith(MARK)]


def write_entry(home: Home, text: str) -> None:
    """Empty text removes it. Check the effect."""
    if hermes := find_hermes(home):
        hermes.ask(_WRITE, json.dumps([our_entries(home), text]))
