"""The dotted keys of the settings, such as `quiet_hours.start`."""

import ast
import inspect
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import Any, get_args

from pydantic import BaseModel

NEAR_SPELLING = 0.7  # difflib's ratio


def sections_in(annotation: object) -> Iterator[type[BaseModel]]:
    """The groups of settings that a field's type mentions."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from sections_in(inner)


def all_keys(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    """The key of every setting and of every group."""
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        yield key
        for section in sections_in(field.annotation):
            yield from all_keys(section, f"{key}.")


def entries(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each setting's key, its value as JSON has it, and its meaning."""
    for name, value in section.model_dump(mode="json").items():
        inner = getattr(section, name)
        if isinstance(inner, BaseModel):
            yield from entries(inner, f"{prefix}{name}.")
        else:
            yield prefix + name, value, meanings(type(section))[name]


@cache
def meanings(section: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field. pydantic can read them too, but would at every start."""
    found = {}
    for parent in section.__bases__:
        if issubclass(parent, BaseModel) and parent is not BaseModel:
            found.update(meanings(parent))
    [definition] = ast.parse(inspect.getsource(section)).body
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def nearest_key(model: type[BaseModel], typed: str) -> str:
    """The key that was most likely meant."""
    keys = list(all_keys(model))
    typed_section, _, typed_name = typed.lower().rpartition(".")

    in_same_section = {}
    anywhere = {}
    for key in keys:
        section, _, name = key.rpartition(".")
        anywhere[name] = key
        if section == typed_section:
            in_same_section[name] = key
    for key in keys:
        anywhere[key] = key

    searches = (
        (in_same_section, NEAR_SPELLING),
        (anywhere, NEAR_SPELLING),
        (in_same_section or anywhere, 0),  # the closest there is
    )
    for candidates, cutoff in searches:
        close = get_close_matches(typed_name, candidates, n=1, cutoff=cutoff)
        if close:
            return candidates[close[0]]
    return keys[0]
