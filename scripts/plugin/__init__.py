"""The plugin that runs inside Hermes, on the standard library.

It only sorts messages into ours and the agent's. The engine, a process of its own, decides.
"""

import asyncio
import json
import re
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from . import engine, guard, host, inside

TOOL = {
    "name": "nudges",
    "description": (
        "The owner's open items and reminders (hermes-proactive). "
        "draft, book, move, accept, decline and remove only prepare what the owner must approve."
    ),
    "parameters": {
        "type": "object",
        "properties": {
            "verb": {
                "type": "string",
                "description": (
                    "list, today, tomorrow, why, done, drop, snooze, due (set a deadline), "
                    "priority (its sender should not wait), add, undo (your own change), "
                    "or one of those"
                ),
            },
            "number": {"type": "integer"},
            "text": {
                "type": "string",
                "description": (
                    "A time (friday 14:00; for due also none), a draft, or a reminder with "
                    "its time or rule (daily at 8, every friday 16:00)"
                ),
            },
        },
        "required": ["verb"],
    },
}
NOT_THE_OWNER = "Only my owner can type that, in our private chat."
BRIEFING_WAIT_SECONDS = 5

# The command line of the gateway itself ("hermes gateway run"), and not of "hermes gateway status".
_RUNS_THE_GATEWAY = re.compile(r" gateway( run| -|$)")

_worker = ThreadPoolExecutor(1)  # one thread keeps the messages in order
_running_answers: set[asyncio.Task[None]] = set()  # asyncio keeps no task alive by itself
_briefings: dict[str, Future[dict[str, Any]]] = {}  # for the agent's next turn, by chat
_chatted_at: dict[str, float] = {}  # when each chat last had talk that was not ours


def register(ctx: Any) -> None:
    """Hermes calls this when it loads the plugin."""
    ctx.register_hook("pre_gateway_dispatch", _on_message)
    ctx.register_hook("pre_llm_call", _before_model)
    ctx.register_hook("post_llm_call", _after_model)
    ctx.register_hook("pre_tool_call", _before_tool)
    ctx.register_tool("nudges", "proactive", TOOL, _run_tool, check_fn=_is_set_up)
    # The owner's /nudge is answered before commands are. This handler is told of no sender.
    ctx.register_command("nudge", lambda _: NOT_THE_OWNER, "What is open", args_hint="[reply]")
    ctx.register_cli_command(
        "proactive", "Used by hermes-proactive", inside.add_arguments, inside.run
    )
    if _RUNS_THE_GATEWAY.search(" ".join(sys.argv)):
        engine.announce()


def _is_set_up() -> bool:
    return bool(engine.facts())


# Messages from the chat


def _on_message(event: Any, gateway: Any, **_: Any) -> dict[str, str] | None:
    if not host.is_for_this_profile(gateway, event.source):
        return None
    _listen_while_busy(gateway, host.adapter_for(gateway, event.source))
    if _take(event, gateway):
        return {"action": "skip", "reason": "hermes-proactive"}
    return None


def _listen_while_busy(gateway: Any, adapter: Any) -> None:
    """While the agent is mid-turn, messages skip our hook. So wrap the handler that gets them.

    Profiles that share a bot each wrap it once.
    """
    handler: Any = getattr(adapter, "_busy_session_handler", None)
    listening = getattr(handler, "proactive_profiles", ())
    if handler is None or host.PROFILE in listening:
        return

    async def while_busy(event: Any, session: str) -> Any:
        if host.is_for_this_profile(gateway, event.source) and _take(event, gateway):
            return True
        return await handler(event, session)

    vars(while_busy)["proactive_profiles"] = (*listening, host.PROFILE)
    adapter.set_busy_session_handler(while_busy)
    engine.announce()


def _take(event: Any, gateway: Any) -> bool:
    """Start to answer a message that may be ours, and say whether the agent must not get it.

    This runs on the gateway's event loop, so it returns at once.
    """
    was_seen = getattr(event, "proactive_seen", False)
    if event.internal or was_seen or not _is_set_up():
        return False
    event.proactive_seen = True

    adapter = host.adapter_for(gateway, event.source)
    if adapter is None or not host.is_authorised(gateway, event.source):
        return False

    message = host.describe(event, gateway)
    chat = message["chat_id"]
    message["chatted_at"] = _chatted_at.get(chat, 0)
    if engine.may_be_ours(message):
        task = asyncio.create_task(_answer(event, adapter, message))
        _running_answers.add(task)
        task.add_done_callback(_running_answers.discard)
        return True

    _chatted_at[chat] = time.time()
    if message["private"]:
        _briefings[chat] = _start_engine("heard", adapter, message)
    return False


def _start_engine(purpose: str, adapter: Any, message: dict[str, Any]) -> Future[dict[str, Any]]:
    """Give a message to the engine, once it is known whether its chat is really private."""

    async def call() -> dict[str, Any]:
        if await host.has_other_members(adapter, message["chat_id"]):
            message["private"] = False
        return await asyncio.wrap_future(_worker.submit(engine.call, {purpose: message}))

    return asyncio.run_coroutine_threadsafe(call(), asyncio.get_running_loop())


async def _answer(event: Any, adapter: Any, message: dict[str, Any]) -> None:
    """Send the engine's answer, or give the message to the agent if it was ordinary talk."""
    chat = message["chat_id"]
    call = _start_engine("reply", adapter, message)
    answer = await asyncio.wrap_future(call)
    parts = answer.get("parts")
    if parts is None:
        _briefings[chat] = call
        _chatted_at[chat] = time.time()
        await adapter.handle_message(event)
        return

    for part in parts:
        metadata = {"notify": True, "thread_id": event.source.thread_id}
        result = await adapter.send(chat, part, metadata=metadata)
        if not result.success:
            return  # an approval code must never follow a preview that did not arrive


# The agent's turns and tools


def _session_value(name: str) -> str:
    """Something that Hermes knows of the current turn, such as its `chat_id`."""
    session = sys.modules.get("gateway.session_context")
    if session is None:
        return ""
    return str(session.get_session_env(f"HERMES_SESSION_{name.upper()}"))


def _before_model(**_: Any) -> dict[str, str] | None:
    """Tell the agent what we said to the owner lately."""
    call = _briefings.pop(_session_value("chat_id"), None)
    if call is None:
        return None
    briefing = call.result(BRIEFING_WAIT_SECONDS).get("briefing")
    if not briefing:
        return None
    return {"context": briefing}


def _after_model(**_: Any) -> None:
    _chatted_at[_session_value("chat_id")] = time.time()


def _before_tool(tool_name: str, args: Any, **_: Any) -> dict[str, str] | None:
    refusal = guard.check(tool_name, args, engine.HOME)
    if refusal is None:
        return None
    return {"action": "block", "message": refusal}


def _run_tool(args: dict[str, Any], **_: Any) -> str:
    asker = {
        "text": "",
        "platform": _session_value("platform"),
        "user_id": _session_value("user_id"),
        "chat_id": _session_value("chat_id"),
    }
    answer = engine.call({"tool": asker, "args": args})
    return json.dumps(answer, ensure_ascii=False)
