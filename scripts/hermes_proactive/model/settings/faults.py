"""Turn pydantic's errors into problems that name the key and the likely fix."""

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hermes_proactive.model.errors import Joined, Problem
from hermes_proactive.model.settings.keys import all_keys, nearest_key

FAULTS_SHOWN = 3

# The problem for each of pydantic's usual error types. Any other is `bad_value`.
_PROBLEMS = {
    "int_type": "bad_value-number",
    "int_parsing": "bad_value-number",
    "int_from_float": "bad_value-number",
    "bool_type": "bad_value-switch",
    "bool_parsing": "bad_value-switch",
    "string_type": "bad_value-text",
    "tuple_type": "bad_value-list",
    "model_type": "bad_value-group",
    "too_short": "bad_value-empty",
    "string_too_short": "bad_value-empty",
}


def explain(model: type[BaseModel], error: ValidationError) -> Joined:
    """The first few faults, each as a problem."""
    return Joined(_describe(model, fault) for fault in first_faults(error))


def first_faults(error: ValidationError) -> list[ErrorDetails]:
    """The faults worth telling. Typos come first: they are also why another key is missing."""
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    # A list whose only entry is wrong is also reported as too short.
    real_faults = [fault for fault in faults if fault["type"] != "too_short"]
    return (real_faults or faults)[:FAULTS_SHOWN]


def _describe(model: type[BaseModel], fault: ErrorDetails) -> Problem:
    path = _typed_path(model, fault)
    key = _as_key(path)
    if fault["type"] == "extra_forbidden":
        names = [part for part in path if isinstance(part, str)]
        nearest = nearest_key(model, ".".join(names))
        return Problem("bad_settings-unknown_key", key=key, nearest=nearest)
    if fault["type"] == "missing":
        return Problem("bad_settings-missing_key", key=key)
    if not path:
        return _wrong_value(fault)
    return Problem("bad_settings-value", key=key, fault=_wrong_value(fault))


def _wrong_value(fault: ErrorDetails) -> Problem:
    context = fault.get("ctx", {})
    raised = context.get("error")
    if isinstance(raised, Problem):
        return raised
    if "ge" in context:
        return Problem("bad_value-too_small", least=context["ge"])
    if "le" in context:
        return Problem("bad_value-too_large", most=context["le"])
    name = _PROBLEMS.get(fault["type"], "bad_value")
    return Problem(name, detail=fault["msg"].removeprefix("Value error, "))


def _typed_path(model: type[BaseModel], fault: ErrorDetails) -> list[str | int]:
    """The keys and list positions that lead to a fault.

    pydantic puts a union's tag after the list position. Nobody typed that, so it is left out.
    """
    known = set(all_keys(model))
    last = len(fault["loc"]) - 1
    path: list[str | int] = []
    names: list[str] = []
    for index, part in enumerate(fault["loc"]):
        if isinstance(part, int):
            path.append(part)
        elif index == last or ".".join([*names, part]) in known:
            path.append(part)
            names.append(part)
    return path


def _as_key(path: list[str | int]) -> Joined:
    """The path as the owner reads it: "quiet_hours.start", "sources no. 1 path"."""
    words: list[str | Problem] = []
    for part in path:
        if isinstance(part, int):
            words.append(Problem("bad_settings-position", number=part + 1))
        elif words and isinstance(words[-1], str):
            words[-1] += f".{part}"
        else:
            words.append(part)
    return Joined(words)
