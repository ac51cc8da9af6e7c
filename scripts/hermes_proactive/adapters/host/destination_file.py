"""`destination.json`: the chat that messages go to.

It is outside the store because a launcher must find the chat when the store cannot be opened.
"""

import json
from pathlib import Path

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import Home
from hermes_proactive.model.pin import Destination


def _path(home: Home) -> Path:
    return home.state / "destination.json"


def read_destination(home: Home) -> Destination | None:
    """None when none was recorded, or the file is damaged."""
    try:
        stored = json.loads(_path(home).read_bytes())
        return Destination(
            channel=str(stored["channel"]),
            chat=str(stored["chat"]),
            is_withdrawn=bool(stored["is_withdrawn"]),
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def write_destination(home: Home, destination: Destination) -> None:
    fields = {
        "channel": destination.channel,
        "chat": destination.chat,
        "is_withdrawn": destination.is_withdrawn,
        # For the launchers, which know nothing of platforms.
        "target": destination.target,
        "must_be_home": destination.must_be_home,
    }
    write_private(_path(home), (json.dumps(fields, indent=2) + "\n").encode())
