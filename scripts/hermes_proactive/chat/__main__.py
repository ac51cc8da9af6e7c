"""The process that the plugin starts: one JSON request in, one JSON line out.

A request's first key says what it is, and holds the fields of an `Incoming`:

    reply   a message that may be meant for us; the result has `parts` if it was
    heard   a message that went to the agent; the result has a `briefing` for it
    tool    a call of the agent's tool, with `args`; the result has a `result` or an `error`
"""

import json
import sys
from typing import Any

from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.chat import agent
from hermes_proactive.chat.owner import is_owner
from hermes_proactive.chat.replies import respond
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.model.replies import Incoming
from hermes_proactive.wiring import open_runtime


def serve(runtime: Runtime, request: dict[str, Any]) -> dict[str, object]:
    """The result of one request from the plugin."""
    purpose = next(iter(request))
    incoming = Incoming(**request[purpose])
    if purpose == "tool":
        return _serve_tool(runtime, incoming, request["args"])

    answer = respond(runtime, incoming, listen_only=purpose == "heard")
    if answer:
        return {"parts": answer.parts}
    if is_owner(runtime.store, incoming):
        return {"briefing": agent.briefing(runtime)}
    return {}


def _serve_tool(runtime: Runtime, caller: Incoming, arguments: dict[str, Any]) -> dict[str, object]:
    """A call with no chat comes from Hermes's own terminal, and so from the owner."""
    try:
        if caller.chat_id and not is_owner(runtime.store, caller):
            raise Problem("not_owner")
        verb = str(arguments.get("verb"))
        text = str(arguments.get("text") or "")
        return {"result": agent.act(runtime, verb, arguments.get("number"), text)}
    except Problem as problem:
        return {"error": str(problem)}


def main() -> None:
    """Serve the request on standard input. If no line comes, the plugin says that it failed."""
    try:
        home = Home.current()
        start_log(home)
        with open_runtime(home) as runtime:
            result = serve(runtime, json.load(sys.stdin))
            print(json.dumps(result))
    except Problem as problem:
        log.error("chat: %s", problem.code)
    except Exception as error:
        log.error("chat: %s", whereabouts(error))
