"""Sending one message, and knowing how far it got."""

import json
import re
import subprocess
from typing import Any

from hermes_proactive.adapters.host.hermes import find_hermes
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Channel, Receipt
from hermes_proactive.model.values import frozen

CONSOLE = "console"

# Errors that prove that the platform took nothing. Any other may have come after the message arrived.
_REFUSALS = {
    "not_configured": r"not configured|Unknown platform|not installed|Failed to load gateway config",
    "no_chat": r"No home channel|Could not resolve '|chat not found",
    "unreachable": r"All connection attempts failed|Cannot connect to host|Connection refused",
    "no_dns": r"Name or service not known|failure in name resolution|nodename nor servname|getaddrinfo failed"
    r"|No address associated with hostname",
    "refused": r"Forbidden|Unauthorized|rejected by the server|(HTTP |API error \()(401|403|404|429)\b",
}
# A server's own failure proves nothing, whatever its error page says.
_SERVER_ERROR = r"(?![\s\S]*(?:HTTP |API error \()5\d\d)"
REFUSALS = {reason: rf"\A{_SERVER_ERROR}[\s\S]*?(?:{words})" for reason, words in _REFUSALS.items()}


class Console:
    def send(self, text: str) -> Receipt:
        try:
            print(text, end="\n\n", flush=True)
        except (OSError, ValueError):
            return Receipt("unknown", "console_closed")
        return Receipt("sent")


@frozen
class HermesChannel:
    home: Home
    target: str
    timeout: float = 90

    def send(self, text: str) -> Receipt:
        hermes = find_hermes(self.home)
        if hermes is None:
            return Receipt("not_sent", "no_hermes")
        try:
            done = hermes.run(
                "send", "--to", self.target, "--json", text=text, timeout=self.timeout
            )
        except subprocess.TimeoutExpired:
            return Receipt("unknown", "timeout")
        except (OSError, ValueError):
            return Receipt("not_sent", "no_hermes")
        return read_receipt(done.returncode, done.stdout)


def open_channel(home: Home, target: str) -> Channel:
    return Console() if target == CONSOLE else HermesChannel(home, target)


def read_receipt(status: int, output: str) -> Receipt:
    answer = _answer(output)
    if error := answer.get("error"):
        for reason, pattern in REFUSALS.items():
            if re.search(pattern, str(error), re.IGNORECASE):
                return Receipt("not_sent", reason)
        return Receipt("unknown", "send_failed")
    if answer.get("skipped"):
        return Receipt("not_sent", "skipped")
    if answer.get("success"):
        return Receipt("sent", message_id=str(answer.get("message_id") or ""))
    if status in (2, 126, 127):  # its arguments were refused, or a wrapper found no Hermes to start
        return Receipt("not_sent", "no_hermes")
    return Receipt("unknown", "no_answer")


def _answer(output: str) -> dict[str, Any]:
    """The last JSON object that starts a line: plugins may print around it."""
    for start in reversed([found.start() for found in re.finditer(r"^\{", output, re.MULTILINE)]):
        try:
            return dict(json.JSONDecoder().raw_decode(output, start)[0])
        except ValueError:
            continue
    return {}
