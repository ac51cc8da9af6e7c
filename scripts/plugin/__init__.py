"""Runs inside Hermes, on the standard library. It only sorts messages; the engine, a process of its own, decides."""

import asyncio
import json
import re
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from . import engine, guard

TOOL = {
    "name": "nudges",
    "description": "The owner's open items and reminders (hermes-proactive). "
    "draft, book, move, accept, decline and remove only prepare what the owner must approve.",
    "parameters": {
        "type": "object",
        "properties": {
            "verb": {
                "type": "string",
                "description": "list, why, done, drop, snooze, add, undo, or one of those",
            },
            "number": {"type": "integer"},
            "text": {
                "type": "string",
                "description": "A time (friday 14:00), a reminder and its time, or a draft",
            },
        },
        "required": ["verb"],
    },
}
_NOT_TYPED = ("forward_origin", "edit_date", "via_bot", "edited_at", "message_snapshots")
_worker = ThreadPoolExecutor(1)  # keeps the messages in order
_tasks: set[asyncio.Task[None]] = set()
_briefings: dict[str, Future[dict[str, Any]]] = {}  # by chat
_chatted: dict[str, float] = {}


def _take(event: Any, gateway: Any) -> bool:
    """Whether the message is kept from the agent. Returns at once."""
    source = event.source
    if event.internal or getattr(event, "proactive_seen", False) or not engine.facts():
        return False
    event.proactive_seen = True
    if source.profile not in (None, "default", engine.HOME.name) or not gateway._is_user_authorized(
        source
    ):
        return False
    chat, home = str(source.chat_id), gateway.config.get_home_channel(source.platform)
    typed = not (
        event.media_urls or any(getattr(event.raw_message, name, None) for name in _NOT_TYPED)
    )
    message = {
        "text": event.text if typed else "",
        "platform": source.platform.value,
        "user_id": str(source.user_id),
        "chat_id": chat,
        "private": source.chat_type == "dm",
        "home_chat": str(home.chat_id) if home else "",
        "quoted_id": str(event.reply_to_message_id or ""),
        "quoted_text": event.reply_to_text or "",
        "chatted_at": _chatted.get(chat, 0),
    }
    if engine.may_be_ours(message):
        task = asyncio.create_task(_answer(event, gateway.adapters[source.platform], message))
        _tasks.add(task)
        task.add_done_callback(_tasks.discard)
        return True
    _chatted[chat] = time.time()
    if message["private"]:
        _briefings[chat] = _worker.submit(engine.call, {"heard": message})
    return False


async def _answer(event: Any, adapter: Any, message: dict[str, Any]) -> None:
    chat, thread = message["chat_id"], event.source.thread_id
    call = _worker.submit(engine.call, {"reply": message})
    parts = (await asyncio.wrap_future(call)).get("parts")
    if parts is None:  # ordinary talk after all
        _briefings[chat], _chatted[chat] = call, time.time()
        await adapter.handle_message(event)
    for part in parts or ():
        if not (
            await adapter.send(chat, part, metadata={"notify": True, "thread_id": thread})
        ).success:
            return


async def _while_busy(handler: Any, gateway: Any, event: Any, session: str) -> Any:
    return _take(event, gateway) or await handler(event, session)


def _on_message(event: Any, gateway: Any, **_: Any) -> dict[str, str] | None:
    for (
        adapter
    ) in gateway.adapters.values():  # while the agent is mid-turn, messages skip this hook
        handler = getattr(adapter, "_busy_session_handler", None)
        if handler and not isinstance(handler, partial):
            adapter.set_busy_session_handler(partial(_while_busy, handler, gateway))
            engine.announce()
    return {"action": "skip", "reason": "hermes-proactive"} if _take(event, gateway) else None


def _session(name: str) -> str:
    session = sys.modules.get("gateway.session_context")
    return str(session.get_session_env(f"HERMES_SESSION_{name.upper()}")) if session else ""


def _before_model(**_: Any) -> dict[str, str] | None:
    call = _briefings.pop(_session("chat_id"), None)
    return {"context": text} if call and (text := call.result(5).get("briefing")) else None


def _after_model(**_: Any) -> None:
    _chatted[_session("chat_id")] = time.time()


def _before_tool(tool_name: str, args: Any, **_: Any) -> dict[str, str] | None:
    refusal = guard.check(tool_name, args, engine.HOME)
    return {"action": "block", "message": refusal} if refusal else None


def _tool(args: dict[str, Any], **_: Any) -> str:
    asker = {name: _session(name) for name in ("platform", "user_id", "chat_id")}
    return json.dumps(
        engine.call({"tool": {"text": "", **asker}, "args": args}), ensure_ascii=False
    )


def register(ctx: Any) -> None:
    ctx.register_hook("pre_gateway_dispatch", _on_message)
    ctx.register_hook("pre_llm_call", _before_model)
    ctx.register_hook("post_llm_call", _after_model)
    ctx.register_hook("pre_tool_call", _before_tool)
    ctx.register_tool("nudges", "proactive", TOOL, _tool, check_fn=lambda: bool(engine.facts()))
    ctx.register_command(
        "nudge", lambda _: "Only my owner can type that, in our private chat.", "What is open"
    )
    if re.search(r" gateway( run| -|$)", " ".join(sys.argv)):
        engine.announce()
