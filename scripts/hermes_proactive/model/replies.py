"""What a reply asks for, what it is answered with, and what is remembered of it."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.values import frozen
from hermes_proactive.model.verbs import Verb


@frozen
class Incoming:
    """A chat message as the plugin reports it. Anybody may have sent it."""

    text: str
    platform: str
    user_id: str
    chat_id: str
    private: bool = True
    home_chat: str = ""  # Hermes's home channel on this platform
    quoted_id: str = ""
    quoted_text: str = ""
    chatted_at: float = 0  # when the owner and the agent last talked
    aliases: Sequence[str] = ()  # what else an allow-list may call the sender


@frozen
class Sender:
    """The pinned owner in the pinned private chat; nobody else gets this far."""

    platform: str
    user_id: str
    chat_id: str
    proven: bool  # the platform vouches for `user_id`


@frozen
class Request:
    """One verb, on one item at most, from the owner or the agent."""

    verb: Verb
    item: Item | None = None
    text: str = ""  # what followed the number, as it was typed
    sender: Sender | None = None  # None when the agent asks

    @property
    def actor(self) -> Actor:
        if self.sender:
            return Actor.OWNER
        return Actor.AGENT

    @property
    def bare_text(self) -> str:
        """The text without the spaces and the full stop around it."""
        return self.text.strip(" .!。")


@frozen
class Answer:
    """What we say back. Each part is one message, sent once the one before was acknowledged."""

    parts: tuple[str, ...]
    items: tuple[Item, ...] = ()
    code: str = ""  # an approval code, which stands in the last part and nowhere else


@frozen
class Said:
    """A message or an answer of ours, which a later reply may refer to. It is stored."""

    at: datetime
    items: tuple[int, ...]
    marks: tuple[str, ...] = ()  # by which a quotation of it is recognised
    asking: tuple[Verb, str] | None = None  # the verb and text that wait for "Which one?"
    among: tuple[int, ...] = ()  # the items of the list that an answer's own were picked from


class Special(StrEnum):
    """A change that is recorded under another name than its verb's."""

    REVIEW = "review"  # the owner's answer to a `memory` item
    UNMUTE = "unmute"  # `priority` for a muted sender


@frozen
class Change:
    """What `undo` needs in order to take back one step. It is stored."""

    verb: Verb | Special  # `resume` is recorded as `pause`
    item: int = 0
    revision: int = 0  # the item's last before the change; 0 for a new item
    value: str = ""  # what the verb needs: the muted address, the earlier zone, and so on
    actor: Actor = Actor.OWNER
