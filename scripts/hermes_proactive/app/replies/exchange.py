"""What a reply asks for, and what it is answered with."""

from collections.abc import Iterable
from typing import Literal

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.wording.compose import pieces, voice_of
from hermes_proactive.rules.wording.lines import line, show_stored
from hermes_proactive.rules.wording.neutral import Worded


@frozen
class Incoming:
    text: str
    platform: str
    user_id: str
    chat_id: str
    private: bool = True
    home_chat: str = ""
    quoted_id: str = ""
    quoted_text: str = ""
    chatted_at: float = 0  # when the owner and the agent last talked


@frozen
class Sender:
    """The pinned owner in the pinned private chat; nobody else gets this far."""

    platform: str
    user_id: str
    chat_id: str
    proven: bool  # the platform vouches for `user_id`


@frozen
class Request:
    verb: str  # in English, whatever was typed
    item: Item | None = None
    text: str = ""  # what followed the number, as it was typed
    sender: Sender | None = None  # None when the agent asks

    @property
    def actor(self) -> Literal["owner", "agent"]:
        return "owner" if self.sender else "agent"


@frozen
class Answer:
    """Each part is one message, sent only once the part before it was acknowledged."""

    parts: tuple[str, ...]
    items: tuple[Item, ...] = ()
    code: str = ""  # an approval code, which stands in the last part and nowhere else


def lines_of(runtime: Runtime, items: Iterable[Item]) -> list[Worded]:
    voice = voice_of(runtime)
    return [line(voice, show_stored(voice, runtime.store, item)) for item in items]


def tell(runtime: Runtime, block: str, /, *items: Item, **values: object) -> Answer:
    """The phrase `chat.BLOCK`, and under it the items that it is about."""
    head = voice_of(runtime).say(f"chat.{block}", **values)
    return Answer(pieces([head, *lines_of(runtime, items)]), items)
