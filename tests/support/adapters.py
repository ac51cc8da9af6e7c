"""Discord, Slack, WhatsApp, Signal and Matrix on loopback, with messages as each delivers them."""

import itertools
import json
import queue
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.chat import ChatServer, Handler, Message
from tests.support.hermes import RealHermes, wait_for

# Slack's and Discord's addresses are built into Hermes and its libraries.
TO_LOOPBACK = """
if "send" in sys.orig_argv or sys.orig_argv[-1].endswith("adapters_gateway.py"):
    import aiohttp

    request = aiohttp.ClientSession._request

    def on_loopback(self, method, url, **options):
        url = str(url).replace("https://slack.com/api", SERVER + "/slack")
        url = url.replace("https://discord.com/api/v10", SERVER + "/discord")
        return request(self, method, url, **options)

    aiohttp.ClientSession._request = on_loopback
"""


@dataclass(frozen=True)
class Cast:
    """Who is on one platform. Each person is their id and their private chat."""

    allowed: str  # the owner's entry in Hermes's allow-list
    home: str  # Hermes's home channel at set-up
    owner: tuple[str, str]
    stranger: tuple[str, str]
    group: str


CASTS = {
    "discord": Cast("dana_k", "900", ("11", "511"), ("13", "513"), "900"),
    "slack": Cast(
        "U000000DANA",
        "D000000DANA",
        ("U000000DANA", "D000000DANA"),
        ("U000000MALL", "D000000MALL"),
        "G0000000THREE",  # a group DM
    ),
    "whatsapp": Cast(
        "15550100001",
        "15550100001",
        ("777001@lid", "777001@lid"),
        ("15550100003@s.whatsapp.net", "15550100003@s.whatsapp.net"),
        "120363000000000001@g.us",
    ),
    "signal": Cast(
        "+15550100001",
        "+15550100001",
        ("+15550100001", "+15550100001"),
        ("+15550100003", "+15550100003"),
        "group:QUJD",
    ),
    "matrix": Cast(
        "@dana:example.org",
        "!dana:example.org",
        ("@dana:example.org", "!dana:example.org"),
        ("@mallory:example.org", "!mallory:example.org"),
        "!team:example.org",
    ),
}
MATRIX_BOT = "@hermes:example.org"
_ids = itertools.count(1000)


def discord_user(user):
    name = {"11": "dana_k", "13": "mallory", "1": "hermes"}[user]
    return {"id": user, "username": name, "discriminator": "0", "avatar": None}


def discord_message(text, user, chat):
    message = {
        "id": str(next(_ids)),
        "channel_id": chat,
        "author": discord_user(user),
        "content": text,
        "timestamp": "2027-03-01T09:00:00+00:00",
        "edited_timestamp": None,
        "type": 0,
        **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
        **{name: [] for name in ("mentions", "mention_roles", "attachments", "embeds")},
    }
    if chat == CASTS["discord"].group:
        message["guild_id"] = "9"
    return message


DISCORD_GUILD = {
    "id": "9",
    "name": "Team",
    "member_count": 3,
    "members": [
        {"user": discord_user(user), "roles": [], "flags": 0} for user in ("1", "11", "13")
    ],
    "channels": [{"id": "900", "type": 0, "name": "general", "position": 0}],
}


def slack_event(text, user, chat):
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {
        "type": "message",
        "user": user,
        "channel": chat,
        "channel_type": "im" if chat.startswith("D") else "mpim",
        "ts": f"{time.time():.6f}",
        "text": text.replace("&", "&amp;"),
        "blocks": [{"type": "rich_text", "elements": [section]}],
    }


def whatsapp_message(text, user, chat):
    return {
        "messageId": str(next(_ids)),
        "chatId": chat,
        "senderId": user,
        "senderName": "Somebody",
        "isGroup": chat.endswith("@g.us"),
        "body": text,
    }


def signal_envelope(text, user, chat):
    now = int(time.time() * 1000)
    message = {"message": text, "timestamp": now}
    if chat.startswith("group:"):
        message["groupInfo"] = {"groupId": chat.removeprefix("group:")}
    return {"envelope": {"sourceNumber": user, "timestamp": now, "dataMessage": message}}


def matrix_rooms(text, user, chat):
    event = {
        "type": "m.room.message",
        "event_id": f"${next(_ids)}",
        "sender": user,
        "origin_server_ts": int(time.time() * 1000),
        "content": {"msgtype": "m.text", "body": text},
    }
    return {chat: {"timeline": {"events": [event]}}}


PAYLOADS = {
    "discord": discord_message,
    "slack": slack_event,
    "whatsapp": whatsapp_message,
    "signal": signal_envelope,
    "matrix": matrix_rooms,
}


class Services(Handler):
    """As much of each service's API as Hermes needs to take a message and to send one."""

    def do_GET(self):
        _, service, *rest = unquote(urlsplit(self.path).path).split("/")
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        fields = json.loads(body) if body.startswith(b"{") else {}
        routes = {"discord": self.discord, "slack": self.slack, "api": self.signal}
        routes["_matrix"] = self.matrix
        with suppress(ConnectionError):
            self.answer(routes.get(service, self.whatsapp)("/".join([service, *rest]), fields))

    do_POST = do_PUT = do_DELETE = do_GET

    def sent(self, chat, text):
        self.server.messages.append(Message(next(_ids), chat, text))
        return str(self.server.messages[-1].id)

    def waiting(self, platform, seconds=0.2):
        with suppress(queue.Empty):
            return [self.server.waiting[platform].get(timeout=seconds)]
        return []

    def discord(self, path, fields):
        if path.endswith("users/@me"):
            return discord_user("1")
        if path.endswith("applications/@me"):
            flags = dict.fromkeys(("bot_public", "bot_require_code_grant"), False)
            texts = dict.fromkeys(("name", "description", "icon", "verify_key"), "")
            return {"id": "1", "owner": discord_user("11"), **flags, **texts}
        chat = path.split("/")[2]
        if "content" in fields:
            self.sent(chat, fields["content"])
            return discord_message(fields["content"], "1", chat)
        if path.endswith("/messages"):
            return []
        return {"id": chat, "type": 1, "recipients": [discord_user("11")]}

    def slack(self, path, fields):
        if path.endswith("chat.postMessage"):
            return {"ok": True, "ts": self.sent(fields["channel"], fields["text"])}
        return {"ok": True}

    def whatsapp(self, path, fields):
        if path == "messages":
            return self.waiting("whatsapp")
        if path == "send":
            return {"success": True, "messageId": self.sent(fields["chatId"], fields["message"])}
        return {}

    def signal(self, path, fields):
        if path.endswith("events"):
            self.begin("text/event-stream")
            while not self.server.closing.is_set():
                for envelope in self.waiting("signal"):
                    self.wfile.write(f"data: {json.dumps(envelope)}\n\n".encode())
        if fields.get("method") == "send":
            given = fields["params"]
            (chat,) = given.get("recipient") or [f"group:{given['groupId']}"]
            return {"result": {"timestamp": int(self.sent(chat, given["message"]))}}
        return {"result": []}

    def matrix(self, path, fields):
        room = re.search(r"rooms/([^/]+)", path)
        if path.endswith("whoami"):
            return {"user_id": MATRIX_BOT, "device_id": "DEVICE"}
        if path.endswith("/sync"):
            is_gateways = "since=" in self.path and "timeout=30000" in self.path
            rooms = self.waiting("matrix") if is_gateways else []
            return {"next_batch": str(next(_ids)), "rooms": {"join": rooms[0] if rooms else {}}}
        if path.endswith("joined_members"):
            members = [MATRIX_BOT, CASTS["matrix"].owner[0]]
            if room[1] == CASTS["matrix"].group:
                members.append(CASTS["matrix"].stranger[0])
            return {"joined": {member: {} for member in members}}
        if "/send/m.room.message/" in path:
            return {"event_id": f"${self.sent(room[1], fields['body'])}"}
        return {"event_id": "$0"}


class FivePlatforms(RealHermes):
    def configure(self):
        super().configure()
        with (self.user / "site" / "sitecustomize.py").open("a") as file:
            file.write(f"SERVER = {self.server.url!r}\n{TO_LOOPBACK}")
        config = json.loads((self.home / "config.yaml").read_text())
        bridge = {"bridge_port": self.server.server_port, "group_policy": "open"}
        config["platforms"] = {"whatsapp": {"enabled": True, "extra": bridge}}
        config["plugins"] = {"enabled": ["hermes-proactive"]}
        (self.home / "config.yaml").write_text(json.dumps(config))

        # The bridge's own record of the number behind the owner's id.
        session = self.home / "platforms" / "whatsapp" / "session"
        session.mkdir(parents=True)
        (session / "lid-mapping-777001_reverse.json").write_text('"15550100001"')
        (session / "lid-mapping-15550100001.json").write_text('"777001"')
        self.set_homes({name: cast.home for name, cast in CASTS.items()})

    def set_homes(self, homes):
        url = self.server.url
        lines = [
            "DISCORD_BOT_TOKEN=fake\nDISCORD_AUTO_THREAD=false\nDISCORD_REACTIONS=false",
            "SLACK_BOT_TOKEN=xoxb-fake\nSLACK_APP_TOKEN=xapp-fake",
            "WHATSAPP_ENABLED=true\nWHATSAPP_MODE=bot",
            f"SIGNAL_HTTP_URL={url}\nSIGNAL_ACCOUNT=+15550100000\nSIGNAL_GROUP_ALLOWED_USERS=*",
            f"MATRIX_HOMESERVER={url}\nMATRIX_ACCESS_TOKEN=fake\nMATRIX_E2EE_MODE=off",
        ]
        for name, cast in CASTS.items():
            home = "HOME_ROOM" if name == "matrix" else "HOME_CHANNEL"
            lines.append(f"{name.upper()}_{home}={homes[name]}")
            lines.append(f"{name.upper()}_ALLOWED_USERS={cast.allowed}")
            lines.append(f"{name.upper()}_REQUIRE_MENTION=false")
        (self.home / ".env").write_text("\n".join(lines) + "\n")

    def start_gateway(self):
        output = self.user / "gateway.out"
        with output.open("wb") as file:
            self.gateway = subprocess.Popen(
                [self.python, "-P", str(Path(__file__).with_name("adapters_gateway.py"))],
                env=self.variables,
                cwd=self.user,
                stdin=subprocess.PIPE,
                stdout=file,
                stderr=file,
            )

        def is_ready():
            assert self.gateway.poll() is None, output.read_text()
            return "ready" in output.read_text().splitlines()

        wait_for(is_ready, 90)
        self._deliver("discord", DISCORD_GUILD)

    def say(self, platform, text, user, chat):
        self._deliver(platform, PAYLOADS[platform](text, user, chat))

    def _deliver(self, platform, payload):
        if platform in ("discord", "slack"):
            self.gateway.stdin.write(json.dumps([platform, payload]).encode() + b"\n")
            self.gateway.stdin.flush()
        else:
            self.server.waiting[platform].put(payload)


@contextmanager
def five_platforms(folder):
    with ChatServer() as server:
        server.RequestHandlerClass = Services
        server.waiting = {name: queue.Queue() for name in CASTS}
        hermes = FivePlatforms(folder, server, None, "default")
        try:
            yield hermes
        finally:
            if hermes.gateway:
                hermes.gateway.stdin.close()
            hermes.stop_gateway()
