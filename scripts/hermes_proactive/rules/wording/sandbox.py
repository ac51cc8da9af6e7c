"""Fill a template's gaps in Jinja's sandbox, so that no value can act as markup or a command."""

from collections.abc import Mapping
from functools import cache

from jinja2 import StrictUndefined, Undefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from hermes_proactive.rules.wording.neutral import (
    Worded,
    disarm,
    neutral,
    one_line,
    shorten,
    visible,
)

SHORT = 60  # characters of a title in a line


def short(text: object, length: int = SHORT) -> str:
    """The `short` filter: one line of at most `length` characters."""
    if isinstance(text, Worded):
        return Worded(shorten(one_line(text), length))
    return shorten(visible(str(text)), length)


def capitalize(text: object) -> str:
    """Jinja's own filter would make "1 march" of "1 March"."""
    words = str(text)
    capitalized = words[:1].upper() + words[1:]
    if isinstance(text, Worded):
        return Worded(capitalized)
    return capitalized


def _printed(value: object) -> object:
    """What a gap prints. Every value is foreign text unless our own wording made it."""
    if isinstance(value, Worded | int | Undefined):
        return value
    if value is None:
        return ""
    text = str(value)
    harmless = neutral(text)
    # A literal such as {{ "on " if ... }} comes through here too, and needs its space.
    if text.startswith(" "):
        harmless = " " + harmless
    if text.endswith(" "):
        harmless += " "
    return harmless


_ENVIRONMENT = ImmutableSandboxedEnvironment(
    finalize=_printed,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["short"] = short
_ENVIRONMENT.filters["capitalize"] = capitalize

_compile = cache(_ENVIRONMENT.from_string)


def render(template: str, values: Mapping[str, object]) -> Worded:
    """The template with its gaps filled. Raises if it is broken, unsafe or lacks a value."""
    text = _compile(template).render(values)
    return Worded(disarm(text.strip()))
