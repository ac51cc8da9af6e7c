"""The process that the plugin starts: one JSON request in, one JSON line out."""

import json
import sys
from typing import Any

from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.app.replies.exchange import Incoming
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.chat import agent, replies
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log, whereabouts
from hermes_proactive.wiring import open_runtime


def serve(runtime: Runtime, request: dict[str, Any]) -> dict[str, object]:
    kind, message = next(iter(request.items()))
    incoming = Incoming(**message)
    if kind == "tool":
        if incoming.chat_id and not replies.is_owner(runtime, incoming):
            return {"error": "Only for the owner, in their private chat."}
        args = request["args"]
        try:
            return {
                "result": agent.act(
                    runtime, args.get("verb"), args.get("number"), args.get("text") or ""
                )
            }
        except Problem as problem:
            return {"error": str(problem)}
    if answer := replies.respond(runtime, incoming, listen_only=kind == "heard"):
        return {"parts": answer.parts}
    return {"briefing": agent.briefing(runtime)} if replies.is_owner(runtime, incoming) else {}


def main() -> None:
    try:
        start_log(Home.current())
        with open_runtime(Home.current()) as runtime:
            print(json.dumps(serve(runtime, json.load(sys.stdin))))
    except Exception as error:  # with no line, the plugin answers that it failed
        log.error("chat: %s", getattr(error, "code", None) or whereabouts(error))
