"""Most of our processes load some hundred modules, work for a moment and end."""

import atexit
import gc
from os import environ

OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's own 700 has it search the modules over and over


def prepare() -> None:
    """Spare this process work that it has no use for. Call it before the heavy imports."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # the system frees the memory, with no last search
    # Or pydantic reads the metadata of every installed package.
    environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
