"""Hermes's gateway with five of its real adapters. It runs in Hermes's Python.

Signal and Matrix connect to the loopback server, and WhatsApp polls it as its bridge. Discord and
Slack answer through it, but their sockets are left out: each line of standard input is a payload
for the handler that the socket would call. The agent is replaced by a fixed answer.
"""

import asyncio
import json
import os
import sys

import aiohttp
import discord
from gateway.config import Platform
from gateway.platforms.signal import SignalAdapter
from gateway.run import GatewayRunner
from hermes_cli.plugins import discover_plugins
from plugins.platforms.discord.adapter import DiscordAdapter
from plugins.platforms.matrix.adapter import MatrixAdapter
from plugins.platforms.slack.adapter import SlackAdapter
from plugins.platforms.whatsapp.adapter import WhatsAppAdapter
from slack_bolt.async_app import AsyncApp


async def agent(*_, **__):
    return "The agent has it."


async def start_discord(adapter):
    """What `connect` does, up to the socket. The server's guild arrives as the first payload."""
    adapter._allowed_user_ids = set(os.environ["DISCORD_ALLOWED_USERS"].split(","))
    adapter._client = discord.Client(intents=discord.Intents.all(), chunk_guilds_at_startup=False)
    adapter._client.on_message = adapter._dispatch_discord_message
    await adapter._client.login("fake")


async def feed_discord(adapter, payload):
    state = adapter._client._connection
    if "members" in payload:
        state._add_guild_from_data(payload)
        await adapter._resolve_allowed_usernames()
        adapter._ready_event.set()
    else:
        state.parse_message_create(payload)


async def start_slack(adapter):
    adapter._app = AsyncApp(token="xoxb-fake")
    adapter._bot_user_id = "U0000000BOT"


async def start_whatsapp(adapter):
    """What `connect` does once it has a bridge. It would end any other program on that port."""
    adapter._mark_connected()
    adapter._http_session = aiohttp.ClientSession()
    adapter._poll_task = asyncio.create_task(adapter._poll_messages())


async def connect(adapter):
    assert await adapter.connect(), adapter.name


ADAPTERS = {
    "discord": (DiscordAdapter, start_discord),
    "slack": (SlackAdapter, start_slack),
    "whatsapp": (WhatsAppAdapter, start_whatsapp),
    "signal": (SignalAdapter, connect),
    "matrix": (MatrixAdapter, connect),
}
FEEDERS = {"discord": feed_discord, "slack": SlackAdapter._handle_slack_message}


async def main():
    discover_plugins()
    runner = GatewayRunner()
    runner._handle_message_with_agent = agent
    for name, (kind, start) in ADAPTERS.items():
        adapter = kind(runner.config.platforms[Platform(name)])
        adapter._text_batch_delay_seconds = 0
        adapter.set_message_handler(runner._handle_message)
        adapter.set_busy_session_handler(runner._handle_active_session_busy_message)
        runner.adapters[Platform(name)] = adapter
        await start(adapter)
    print("ready", flush=True)

    while line := await asyncio.to_thread(sys.stdin.readline):
        name, payload = json.loads(line)
        await FEEDERS[name](runner.adapters[Platform(name)], payload)
    os._exit(0)


asyncio.run(main())
