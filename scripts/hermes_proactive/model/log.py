"""The log. It takes codes, counts and opaque keys.

It never takes an exception's text, which may quote a mail.
"""

import logging
import traceback
from pathlib import Path

FRAMES_SHOWN = 4

log = logging.getLogger("hermes_proactive")
log.addHandler(logging.NullHandler())
log.propagate = False


def whereabouts(error: BaseException) -> str:
    """An error's type and where it was raised, such as `KeyError at sync.py:40 > mail.py:12`."""
    frames = traceback.extract_tb(error.__traceback__)[-FRAMES_SHOWN:]
    places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
    return f"{type(error).__name__} at {' > '.join(places)}"
