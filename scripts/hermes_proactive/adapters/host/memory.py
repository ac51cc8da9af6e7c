"""Our one entry in Hermes's memory. Only Hermes's own tool may write that file."""

import json

from hermes_proactive.adapters.host.hermes import find_hermes
from hermes_proactive.model.home import Home

MARK = "Kept in hermes-proactive: "  # how our entry begins
ENTRY_SEPARATOR = "\n§\n"

# Runs in Hermes's Python. It removes first: what was forgotten must go even if the new text is
# refused.
_REPLACE = """
import json, sys
from tools.memory_tool import load_on_disk_store

old_entries, text = json.load(sys.stdin)
store = load_on_disk_store()
removed = [store.remove("memory", entry)["success"] for entry in old_entries]
if all(removed) and text:
    store.add("memory", text)
"""


def our_entries(home: Home) -> list[str]:
    """The entries of Hermes's memory that we wrote."""
    path = home.root / "memories" / "MEMORY.md"
    if not path.exists():
        return []
    text = path.read_text(encoding="utf-8", errors="replace")
    entries = [entry.strip() for entry in text.split(ENTRY_SEPARATOR)]
    return [entry for entry in entries if entry.startswith(MARK)]


def write_entry(home: Home, text: str) -> None:
    """Replace our entry, or remove it if `text` is empty. The caller checks the effect."""
    hermes = find_hermes(home)
    if hermes:
        hermes.run_python(_REPLACE, json.dumps([our_entries(home), text]))
