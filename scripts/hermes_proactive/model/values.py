"""The decorator for the model's plain values.

Most values are stored as JSON, so a new field needs a default. Every datetime is aware.
"""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """Make a class an immutable record."""
    return dataclass(frozen=True, slots=True)(cls)
