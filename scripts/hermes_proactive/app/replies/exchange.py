"""What a reply asks for, and what it is answered with."""

from collections.abc import Iterable

from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.replies import Answer, Incoming, Request, Sender  # noqa: F401
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.lines import line
from hermes_proactive.rules.wording.neutral import Worded


def lines_of(runtime: Runtime, items: Iterable[Item]) -> list[Worded]:
    voice = voice_of(runtime)
    return [line(voice, show_stored(voice, runtime.store, item)) for item in items]


def tell(runtime: Runtime, block: str, /, *items: Item, **values: object) -> Answer:
    """The phrase `chat.BLOCK`, and under it the items that it is about."""
    head = voice_of(runtime).say(f"chat.{block}", **values)
    return Answer(pieces([head, *lines_of(runtime, items)]), items)
