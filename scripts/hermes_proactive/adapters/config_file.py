"""Read and write `config.json`, and say in plain words what is wrong with one."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.model import Settings

MAX_BYTES = 1_000_000


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'"{key}" is there twice')
        found[key] = value
    return found


def read_json(path: Path, max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    try:
        if path.stat().st_size > max_bytes:
            raise ValueError(f"it is over {max_bytes // 1_000_000} MB")
        data = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except OSError as error:
        raise Problem(
            "file_unreadable", f"{path.name} cannot be opened: {error.strerror}."
        ) from error
    except json.JSONDecodeError as error:
        raise Problem(
            "bad_json",
            f"{path.name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.",
            "Look there for a missing or extra comma, a comment, a curly quote or a single backslash.",
        ) from error
    except UnicodeDecodeError as error:
        raise Problem(
            "bad_json", f"{path.name} is not UTF-8 text.", "Save it again as UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise Problem("bad_json", f"{path.name} cannot be used: {error}.") from error
    if not isinstance(data, dict):
        raise Problem("bad_json", f"{path.name} must hold one JSON object, in curly brackets.")
    return data


def sections_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from sections_in(inner)


def _keys(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield prefix + (field.alias or name)
        for section in sections_in(field.annotation):
            yield from _keys(section, f"{prefix}{field.alias or name}.")


def entries(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, FieldInfo]]:
    """Each setting's dotted key, its value as JSON has it, and its field."""
    for name, value in section.model_dump(mode="json").items():
        if isinstance(inner := getattr(section, name), BaseModel):
            yield from entries(inner, f"{prefix}{name}.")
        else:
            yield prefix + name, value, type(section).model_fields[name]


def nearest_key(model: type[BaseModel], typed: str) -> str:
    """The likeliest key: a near spelling in the same section, else anywhere, else the closest there is."""
    keys = list(_keys(model))
    section, _, name = typed.lower().rpartition(".")
    beside = {key.rpartition(".")[2]: key for key in keys if key.rpartition(".")[0] == section}
    anywhere = {key.rpartition(".")[2]: key for key in keys} | {key: key for key in keys}
    for names, cutoff in ((beside, 0.7), (anywhere, 0.7), (beside or anywhere, 0)):
        if near := get_close_matches(name, names, 1, cutoff):
            return names[near[0]]
    return keys[0]


def _describe(model: type[BaseModel], error: ErrorDetails) -> str:
    # pydantic puts a union's tag after the list index; nobody typed that.
    place, known = error["loc"], set(_keys(model))
    shown, names = "", list[str]()
    for index, part in enumerate(place):
        if isinstance(part, int):
            shown += f" no. {part + 1}"
        elif index == len(place) - 1 or ".".join([*names, part]) in known:
            shown += f".{part}" if shown and not shown[-1].isdigit() else f" {part}"
            names.append(part)
    shown = shown.strip()
    if error["type"] == "extra_forbidden":
        return (
            f'"{shown}" is not a known key; did you mean "{nearest_key(model, ".".join(names))}"?'
        )
    if error["type"] == "missing":
        return f'"{shown}" is missing.'
    reason = error["msg"].removeprefix("Value error, ")
    return (f'"{shown}": ' if shown else "") + reason + ("" if reason.endswith("?") else ".")


def explain(model: type[BaseModel], error: ValidationError) -> str:
    """The first few faults, typos first: a misspelt key is also why another one is missing."""
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    # A list whose only entry is wrong is also reported as too short.
    faults = [fault for fault in faults if fault["type"] != "too_short"] or faults
    return " ".join(_describe(model, fault) for fault in faults[:3])


def parse_settings(data: Mapping[str, Any], origin: str = "config.json") -> Settings:
    try:
        return Settings.model_validate(
            {key: value for key, value in data.items() if key != "$schema"}
        )
    except ValidationError as error:
        raise Problem("bad_settings", f"{origin}: {explain(Settings, error)}") from error


def read_settings(path: Path) -> Settings:
    return parse_settings(read_json(path))


def render_settings(settings: Settings) -> str:
    return json.dumps(settings.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n"


def save_settings(path: Path, settings: Settings) -> None:
    write_private(path, render_settings(settings).encode())


def typed_value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def with_changes(data: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in changes.items():
        *sections, name = key.split(".")
        place = data
        for section in sections:
            place = place.setdefault(section, {})
            if not isinstance(place, dict):
                raise Problem("bad_settings", f'"{section}" is not a group of settings.')
        place[name] = value
    return data


def update_settings(path: Path, changes: Mapping[str, Any]) -> Settings:
    """Keeps the rest as the owner wrote it. Nothing is saved unless the result is valid."""
    data = with_changes(read_json(path), changes)
    settings = parse_settings(data)
    write_private(path, (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode())
    return settings
