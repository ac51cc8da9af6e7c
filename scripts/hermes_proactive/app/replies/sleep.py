"""`sleep on`, `sleep off` and `sleep status`."""

from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.presence.attention import asleep_until
from hermes_proactive.app.presence.sleep import mark
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.replies import Answer, Request


def switch(turn: Turn, request: Request) -> Answer:
    text = set_mark(turn.runtime, request.bare_text.lower())
    return Answer(parts=(text,))


def set_mark(runtime: Runtime, word: str) -> str:
    """Set or lift the sleep mark if the word asks for that, and say how it stands."""
    if word == "on":
        mark(runtime, asleep=True)
    elif word == "off":
        mark(runtime, asleep=False)
    until = asleep_until(runtime.store, runtime.settings, runtime.clock())
    return voice_of(runtime).say("companion.sleep", until=until)
