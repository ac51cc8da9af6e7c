"""Most of our processes load some hundred modules, work for a moment and end."""

import atexit
import gc
from os import environ

# More than all the modules make. Python's own 700 has it search them over and over.
OBJECTS_BETWEEN_COLLECTIONS = 200_000

# Unless this is set, pydantic reads the metadata of every installed package.
_NO_PLUGINS = "PYDANTIC_DISABLE_PLUGINS"
_OWNER_HAS_SET_IT = _NO_PLUGINS in environ


def prepare() -> None:
    """Spare this process work that it has no use for. Call it before the heavy imports."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # the system frees the memory, with no last search
    environ.setdefault(_NO_PLUGINS, "__all__")


def variables_for_child() -> dict[str, str]:
    """The environment without what `prepare` added, which would turn off Hermes's plugins too."""
    variables = dict(environ)
    if not _OWNER_HAS_SET_IT:
        variables.pop(_NO_PLUGINS, None)
    return variables
