"""The work that needs Hermes's own code: `hermes proactive TASK`, or this file run in its Python.

A task takes its input from standard input, and prints its result as one line of JSON.
"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from importlib import import_module
from typing import Any

HOOKS = ("pre_gateway_dispatch", "pre_llm_call", "post_llm_call", "pre_tool_call")
# The gateway's private methods that the plugin calls, each under its names from new to old.
FINDS_ADAPTER = ("_delivery_adapter_for", "_adapter_for_source")
CHECKS_SENDER = ("_is_user_authorized_for_source", "_is_user_authorized")


def survey() -> dict[str, Any]:
    """How this profile is set up: the fields of the engine's `Survey`."""
    import_module("hermes_cli.send_cmd")._load_hermes_env()
    gateway = import_module("gateway.config").load_gateway_config()
    config = import_module("hermes_cli.config").load_config()

    homes = {}
    users = {}
    for platform, settings in gateway.platforms.items():
        if settings.enabled:
            home = gateway.get_home_channel(platform)
            homes[platform.value] = home and str(home.chat_id)
            users[platform.value] = allowed_users(platform.value)

    process, links = _running_gateway()
    return {
        "homes": homes,
        "users": users,
        "groups": _known_groups(),
        "connected": [name for name in links if links[name].get("state") == "connected"],
        "gateway": process,
        "timezone": os.getenv("HERMES_TIMEZONE") or config.get("timezone") or "",
        "language": os.getenv("HERMES_LANGUAGE") or config.get("display", {}).get("language") or "",
        "terminal": config.get("terminal", {}).get("backend") or "local",
    }


def allowed_users(platform: str) -> list[str]:
    entries = os.getenv(platform.upper() + "_ALLOWED_USERS", "").split(",")
    return [entry.strip() for entry in entries if entry.strip()]


def _running_gateway() -> tuple[int | None, dict[str, Any]]:
    """The process that serves this profile, and the state of its link to each platform."""
    status = import_module("gateway.status")
    if hasattr(status, "multiplexer_liveness_for_profile"):  # one gateway may serve all profiles
        home = import_module("hermes_constants").get_hermes_home()
        shared = status.multiplexer_liveness_for_profile(home)
        if shared:
            process, state = shared
            return process, status.profile_platforms_from_multiplexer(state, profile_name(home))
    state = status.read_runtime_status() or {}
    return status.get_running_pid(cleanup_stale=False), state.get("platforms", {})


def profile_name(home: Any) -> str:
    if home.parent.name == "profiles":
        return str(home.name)
    return "default"


def _known_groups() -> dict[str, list[str]]:
    """The chats that the gateway has seen to be shared, by platform."""
    groups = {}
    with suppress(ImportError, AttributeError, KeyError):
        directory = import_module("gateway.channel_directory").load_directory()
        for platform, chats in directory["platforms"].items():
            groups[platform] = [str(chat["id"]) for chat in chats if chat.get("type", "dm") != "dm"]
    return groups


def lacking() -> list[str]:
    """The names of what we depend on and this Hermes does not have."""
    hooks = _attribute("hermes_cli.plugins", "VALID_HOOKS") or ()
    missing = [hook for hook in HOOKS if hook not in hooks]

    runner = _attribute("gateway.run", "GatewayRunner")
    for names in (FINDS_ADAPTER, CHECKS_SENDER):
        if not any(hasattr(runner, name) for name in names):
            missing.append(names[0])
    adapter = _attribute("gateway.platforms.base", "BasePlatformAdapter")
    if not hasattr(adapter, "set_busy_session_handler"):
        missing.append("set_busy_session_handler")

    if not _attribute("agent.auxiliary_client", "call_llm"):
        missing.append("call_llm")
    if not _attribute("tools.memory_tool", "load_on_disk_store"):
        missing.append("load_on_disk_store")
    return missing


def _attribute(module: str, name: str) -> Any:
    try:
        return getattr(import_module(module), name, None)
    except ImportError:
        return None


def complete() -> str:
    """The model's answer to a prompt, with no tools and no memory."""
    import_module("hermes_cli.env_loader").load_hermes_dotenv()
    call_llm = import_module("agent.auxiliary_client").call_llm
    messages = [{"role": "user", "content": sys.stdin.read()}]
    answer = call_llm(messages=messages, max_tokens=1000, timeout=25)
    return str(answer.choices[0].message.content or "")


def remember() -> bool:
    """Replace some entries of Hermes's memory by one text.

    It removes first: what was forgotten must go even if the new text is refused.
    """
    old_entries, text = json.load(sys.stdin)
    store = import_module("tools.memory_tool").load_on_disk_store()
    removed = [store.remove("memory", entry)["success"] for entry in old_entries]
    if all(removed) and text:
        store.add("memory", text)
    return all(removed)


TASKS = {"survey": survey, "lacking": lacking, "complete": complete, "remember": remember}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", choices=TASKS)


def run(arguments: Namespace) -> None:
    print(json.dumps(TASKS[arguments.task]()))


if __name__ == "__main__":
    run(Namespace(task=sys.argv[1]))
