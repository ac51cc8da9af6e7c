"""Between JSON and `Settings`. Nothing here touches a file."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.faults import explain, first_faults
from hermes_proactive.model.settings.model import Settings


class BadSettings(Problem):
    """Settings that are not valid. `keys` are the top-level keys at fault."""

    def __init__(self, origin: str, error: ValidationError) -> None:
        super().__init__("bad_settings", origin=origin, faults=explain(Settings, error))
        self.keys = {fault["loc"][0] for fault in first_faults(error) if fault["loc"]}


def parse_json(content: bytes, file_name: str) -> dict[str, Any]:
    """The JSON object that a file holds. A key that is there twice is refused."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = {}
        for key, value in pairs:
            if key in found:
                raise Problem("bad_json-repeated_key", file=file_name, key=key)
            found[key] = value
        return found

    try:
        data = json.loads(content, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise Problem(
            "bad_json-syntax",
            file=file_name,
            line=error.lineno,
            column=error.colno,
            detail=error.msg,
        ) from error
    except UnicodeDecodeError as error:
        raise Problem("bad_json-encoding", file=file_name) from error
    except (ValueError, RecursionError) as error:
        raise Problem("bad_json-unusable", file=file_name, detail=str(error)) from error
    if not isinstance(data, dict):
        raise Problem("bad_json-not_an_object", file=file_name)
    return data


def parse_settings(data: Mapping[str, Any], origin: str = "config.json") -> Settings:
    """The settings that `data` gives. `origin` names it in a problem."""
    settings = dict(data)
    settings.pop("$schema", None)  # for editors
    try:
        return Settings.model_validate(settings)
    except ValidationError as error:
        raise BadSettings(origin, error) from error


def render_json(data: Mapping[str, Any]) -> str:
    """JSON as we write it for people to edit."""
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def render_settings(settings: Settings) -> str:
    """Every setting, as the text of a `config.json`."""
    return render_json(settings.model_dump(mode="json"))


def typed_value(text: str) -> Any:
    """A value from the command line: JSON where it is that, and otherwise plain text."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def with_changes(data: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Set each dotted key of `changes` in `data`, and return it."""
    for key, value in changes.items():
        *sections, name = key.split(".")
        group = data
        for section in sections:
            group = group.setdefault(section, {})
            if not isinstance(group, dict):
                raise Problem("bad_settings-not_a_group", key=section)
        group[name] = value
    return data
