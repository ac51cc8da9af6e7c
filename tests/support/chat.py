"""One loopback server that plays ntfy, Telegram's Bot API and an OpenAI-style model."""

import itertools
import json
import queue
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

OWNER, STRANGER, TOPIC = 4242, 777, "t"
BOT = {"id": 123456, "is_bot": True, "first_name": "Hermes", "username": "hermes_test_bot"}


@dataclass(frozen=True)
class Message:
    id: int
    chat: str
    text: str  # as the owner reads it


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.messages = []  # what reached the chat
        self.files = None  # a folder to serve under /files
        self.model_calls = []  # each request's body
        self.model = lambda request: (
            "The model answered."
        )  # replace it to change the answer, or to be slow
        self.delivery = "up"  # `down` refuses a message; `lossy` takes it and loses the answer
        self.listening, self.closing = threading.Event(), threading.Event()
        self.incoming, self.ids = queue.Queue(), itertools.count(100)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def say(self, text, sender=OWNER, *, chat=None, reply_to=None, edited=False, **fields):
        """Write to the gateway. All but the text is Telegram's; a negative `chat` is a group."""
        message = telegram_message(next(self.ids), chat or sender, text)
        message["from"] = {"id": sender, "is_bot": False, "first_name": f"User {sender}"}
        if text.startswith("/"):
            message["entities"] = [
                {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
            ]
        if reply_to:
            message["reply_to_message"] = telegram_message(
                reply_to.id, int(reply_to.chat), reply_to.text
            )
        kind = "edited_message" if edited else "message"
        self.incoming.put({"update_id": message["message_id"], kind: {**message, **fields}})

    def updates(self):
        self.listening.set()
        try:
            return [self.incoming.get(timeout=0.3)]
        except queue.Empty:
            return []


def telegram_message(number, chat, text):
    where = (
        {"id": chat, "type": "private"}
        if chat > 0
        else {"id": chat, "type": "group", "title": "Group"}
    )
    return {
        "message_id": number,
        "date": int(time.time()),
        "chat": where,
        "from": BOT,
        "text": text,
    }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        path = urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode(
            errors="replace"
        )
        with suppress(ConnectionError):
            if path.startswith("/ntfy/"):
                self.ntfy(path.split("/")[2], body)
            elif path.startswith("/bot"):
                self.telegram(path.rpartition("/")[2], dict(parse_qsl(body)))
            elif path.endswith("/chat/completions"):
                self.complete(json.loads(body))
            elif (
                path.startswith("/files/")
                and (file := self.server.files / path.removeprefix("/files/")).is_file()
            ):
                self.begin("text/plain; charset=utf-8")
                self.wfile.write(file.read_bytes())
            elif path == "/v1/models":
                self.answer({"object": "list", "data": [{"id": "fake", "object": "model"}]})
            else:
                self.answer({}, 404)

    do_POST = do_GET

    def begin(self, kind, status=200):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def answer(self, value, status=200):
        self.begin("application/json", status)
        self.wfile.write(json.dumps(value).encode())

    def take(self, chat, text, receipt):
        if self.server.delivery == "down":
            self.answer(
                {
                    "ok": False,
                    "error_code": 403,
                    "description": "Forbidden: bot was blocked by the user",
                },
                403,
            )
            return
        message = Message(next(self.server.ids), chat, text)
        self.server.messages.append(message)
        if self.server.delivery == "up":
            self.answer(receipt(message))

    def ntfy(self, topic, body):
        if self.command == "POST":
            self.take(topic, body, lambda message: {"id": str(message.id)})
            return
        self.begin("application/x-ndjson")
        while not self.server.closing.is_set():
            self.wfile.write(b'{"event": "keepalive"}\n')
            for update in self.server.updates():
                event = {
                    "event": "message",
                    "id": str(update["update_id"]),
                    "message": update["message"]["text"],
                }
                self.wfile.write(json.dumps({**event, "topic": topic}).encode() + b"\n")

    def telegram(self, method, form):
        def receipt(message):
            return {
                "ok": True,
                "result": telegram_message(message.id, int(message.chat), message.text),
            }

        if method.startswith("send") and method not in ("sendChatAction", "sendMessageDraft"):
            text = form.get("text", f"<{method}>")  # an upload shows as its method
            if form.get("parse_mode") == "MarkdownV2":
                text = re.sub(r"\\(.)", r"\1", text)
            self.take(form.get("chat_id", str(OWNER)), text, receipt)
        elif method == "getUpdates":
            self.answer({"ok": True, "result": self.server.updates()})
        else:
            known = {"getMe": BOT, "getWebhookInfo": {"url": "", "has_custom_certificate": False}}
            known["getWebhookInfo"]["pending_update_count"] = 0
            self.answer({"ok": True, "result": known.get(method, True)})

    def complete(self, request):
        self.server.model_calls.append(request)
        message = {"role": "assistant", "content": self.server.model(request)}
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "delta" if request.get("stream") else "message": message,
        }
        answer = {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": "fake",
            "choices": [choice],
        }
        if request.get("stream"):
            self.begin("text/event-stream")
            self.wfile.write(f"data: {json.dumps(answer)}\n\ndata: [DONE]\n\n".encode())
        else:
            self.answer(answer)
