"""Word an answer."""

from collections.abc import Iterable

from ..items import Item
from ..runtime import Runtime
from ..wording.compose import ONE_PIECE, voice_of
from ..wording.lines import line, show_stored
from ..wording.neutral import Worded
from .exchange import Answer


def lines_of(runtime: Runtime, items: Iterable[Item]) -> list[Worded]:
    voice = voice_of(runtime)
    return [line(voice, show_stored(voice, runtime.store, item)) for item in items]


def pieces(lines: Iterable[str]) -> tuple[str, ...]:
    parts: list[str] = []
    for text in lines:
        if parts and len(parts[-1]) + len(text) < ONE_PIECE:
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return tuple(parts)


def tell(runtime: Runtime, block: str, /, *items: Item, **values: object) -> Answer:
    """The phrase `chat.BLOCK`, and under it the items that it is about."""
    head = voice_of(runtime).say(f"chat.{block}", **values)
    return Answer(pieces([head, *lines_of(runtime, items)]), items)
