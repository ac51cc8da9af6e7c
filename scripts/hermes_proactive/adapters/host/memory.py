"""Our one entry in Hermes's memory. Only Hermes's own tool may write that file."""

import json

from hermes_proactive.adapters.host.hermes import find_hermes
from hermes_proactive.model.home import Home

MARK = "Kept in hermes-proactive: "  # how our entry begins
ENTRY_SEPARATOR = "\n§\n"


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
        hermes.run_task("remember", json.dumps([our_entries(home), text]))
