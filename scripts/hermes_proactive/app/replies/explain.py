"""`why` and `/nudge help`."""

from hermes_proactive.app.messages.explain import explain_item, explain_silence
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.replies import Answer, Request


def why(turn: Turn, request: Request) -> Answer:
    """Explain an item or, without one, the silence. The agent is not shown a mail's sentence."""
    if request.item is None:
        return Answer(parts=(explain_silence(turn.runtime),))
    is_owner = request.sender is not None
    text = explain_item(turn.runtime, request.item, quote=is_owner)
    return Answer(parts=(text,), items=(request.item,))


def show_help(turn: Turn, request: Request) -> Answer:
    return tell(turn.runtime, "help")
