"""The log. It takes codes, counts and opaque keys, and never an exception's text, which may quote a mail."""

import logging
import traceback
from pathlib import Path

log = logging.getLogger("hermes_proactive")
log.addHandler(logging.NullHandler())
log.propagate = False


def whereabouts(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    return f"{type(error).__name__} at " + " > ".join(
        f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames
    )
