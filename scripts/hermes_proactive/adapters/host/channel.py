"""Sending one message, and knowing how far it got."""

import json
import re
import subprocess
from typing import Any

from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.host.survey import survey
from hermes_proactive.model.home import Home
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.platforms import PLATFORMS, platform_named
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.values import frozen

# Hermes refused its arguments, or a wrapper script found no Hermes to start.
NEVER_STARTED_STATUSES = (2, 126, 127)

# Errors that prove that the platform took nothing, by the reason that we record for each. Any other
# error may have come after the message arrived.
_REFUSAL_WORDS = {
    "not_configured": (
        "not configured",
        "Unknown platform",
        "not installed",
        "Failed to load gateway config",
    ),
    "no_chat": (
        "No home channel",
        "Could not resolve '",
        "chat not found",
    ),
    "unreachable": (
        "All connection attempts failed",
        "Cannot connect to host",
        "Connection refused",
    ),
    "no_dns": (
        "Name or service not known",
        "failure in name resolution",
        "nodename nor servname",
        "getaddrinfo failed",
        "No address associated with hostname",
    ),
    "refused": (
        "Forbidden",
        "Unauthorized",
        "rejected by the server",
        r"(HTTP |API error \()(401|403|404|429)\b",  # "HTTP 403", "API error (429)"
        *(refusal for platform in PLATFORMS.values() for refusal in platform.refusals),
    ),
}
# A server's own failure ("HTTP 502") proves nothing, whatever its error page goes on to say.
_NO_SERVER_ERROR = r"(?![\s\S]*(?:HTTP |API error \()5\d\d)"


def _refusal_pattern(phrases: tuple[str, ...]) -> str:
    any_phrase = "|".join(phrases)
    return rf"\A{_NO_SERVER_ERROR}[\s\S]*?(?:{any_phrase})"


REFUSALS = {reason: _refusal_pattern(phrases) for reason, phrases in _REFUSAL_WORDS.items()}


class Console:
    """The channel that prints, and needs no Hermes."""

    def send(self, text: str) -> Receipt:
        try:
            print(text, end="\n\n", flush=True)
        except (OSError, ValueError):
            return Receipt(Outcome.UNKNOWN, "console_closed")
        return Receipt(Outcome.SENT)


@frozen
class HermesChannel:
    """The recorded chat, through `hermes send`."""

    home: Home
    destination: Destination
    timeout: float = 90

    def send(self, text: str) -> Receipt:
        hermes = find_hermes(self.home)
        if hermes is None:
            return Receipt(Outcome.NOT_SENT, "no_hermes")
        obstacle = self._obstacle(hermes)
        if obstacle:
            return Receipt(Outcome.NOT_SENT, obstacle)
        arguments = ("send", "--to", self.destination.target, "--json")
        try:
            done = hermes.run(*arguments, text=text, timeout=self.timeout)
        except subprocess.TimeoutExpired:
            return Receipt(Outcome.UNKNOWN, "timeout")
        except (OSError, ValueError):
            return Receipt(Outcome.NOT_SENT, "no_hermes")
        return read_receipt(done.returncode, done.stdout)

    def _obstacle(self, hermes: Hermes) -> str:
        """Why a message might reach another chat than the recorded one. Empty if it cannot."""
        destination = self.destination
        if platform_named(destination.platform).reaches_only_groups:
            return "only_groups"
        if not destination.target:
            return "no_private_chat"
        if not destination.must_be_home:
            return ""
        found = survey(hermes)
        if found is None:
            return "home_unknown"
        if found.homes.get(destination.platform) != destination.chat:
            return "home_moved"
        return ""


def read_receipt(status: int, output: str) -> Receipt:
    """How far a message got, from the exit status and the output of `hermes send --json`."""
    answer = _last_json_object(output)
    if answer.get("error"):
        return _receipt_for_error(str(answer["error"]))
    if answer.get("skipped"):
        return Receipt(Outcome.NOT_SENT, "skipped")
    if answer.get("success"):
        message_id = answer.get("message_id") or ""
        return Receipt(Outcome.SENT, message_id=str(message_id))
    if status in NEVER_STARTED_STATUSES:
        return Receipt(Outcome.NOT_SENT, "no_hermes")
    return Receipt(Outcome.UNKNOWN, "no_answer")


def _receipt_for_error(error: str) -> Receipt:
    for reason, pattern in REFUSALS.items():
        if re.search(pattern, error, re.IGNORECASE):
            return Receipt(Outcome.NOT_SENT, reason)
    return Receipt(Outcome.UNKNOWN, "send_failed")


def _last_json_object(output: str) -> dict[str, Any]:
    """The last JSON object that starts a line. Hermes's plugins may print around it."""
    openings = list(re.finditer(r"^\{", output, re.MULTILINE))
    for opening in reversed(openings):
        try:
            answer, _end = json.JSONDecoder().raw_decode(output, opening.start())
        except ValueError:
            continue
        return dict(answer)
    return {}
