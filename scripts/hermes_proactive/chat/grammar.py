"""The plugin's way to the grammar: it runs this file by its path and calls the functions
at its end. The engine imports `rules.replies.grammar` itself.

This happens inside Hermes, whose process outlives our updates, so an ordinary import would do harm
twice. Our `scripts` folder on `sys.path` would hide Hermes's own `cli` module, and `sys.modules`
would serve this release's modules to the next. The few modules that the grammar needs are loaded
privately instead, and neither is touched.
"""

import builtins
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_SCRIPTS = Path(__file__).resolve().parents[2]
_loaded: dict[str, ModuleType] = {}


def _load(name: str) -> ModuleType:
    """Run one module of this release, once, without registering it."""
    if name not in _loaded:
        path = _SCRIPTS.joinpath(*name.split(".")).with_suffix(".py")
        module = ModuleType(name)
        module.__file__ = str(path)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import}
        SourceFileLoader(name, str(path)).exec_module(module)
        _loaded[name] = module
    return _loaded[name]


def _import(name: str, *arguments: Any) -> ModuleType:
    """Serve the import statements of those modules. Ours must read `from MODULE import NAME`."""
    if name.startswith("hermes_proactive."):
        return _load(name)
    return builtins.__import__(name, *arguments)


_grammar = _load("hermes_proactive.rules.replies.grammar")
parse = _grammar.parse
may_be_ours = _grammar.may_be_ours

_typed = _load("hermes_proactive.rules.replies.typed")
typed_text = _typed.typed_text
surely_typed = _typed.surely_typed
