"""Who the owner is in the chat."""

from hermes_proactive.model.values import frozen


@frozen
class Pin:
    """The one sender who is obeyed."""

    platform: str
    user_id: str
    chat_id: str = ""  # empty until they have written from a private chat
