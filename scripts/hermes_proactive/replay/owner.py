"""The owner in a replay: their side of the chat, and their desk."""

import re

from hermes_proactive.app.mode import pin_owner
from hermes_proactive.app.presence.attention import Snapshot
from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.replies.exchange import Incoming
from hermes_proactive.chat.replies import PROVEN, respond
from hermes_proactive.jobs import run_job
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.replay.scenario import PresenceStep, Step
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.rules.replies.grammar import parse

_PLACEHOLDER = re.compile(r"\{([^{}\s]+)\}")
_FITS = {
    "accept": ("invite",),
    "decline": ("invite",),
    "remove": ("conflict",),
    "move": ("conflict",),
    "book": ("occasion",),
    "draft": LOOP_KINDS,
}


class Chat:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.talked = stage, -1  # the lines before the last ordinary chat
        self.codes = ["AA0000", "AA0000"]
        self.ids = {part.id for step in stage.scenario.steps if (part := step.mail or step.event)}
        pin_owner(stage.runtime, PROVEN[0], "owner", "owner")

    def say(self, step: Step) -> None:
        stage, text = self.stage, step.say or ""
        verb = next((command.verb for command in parse(_PLACEHOLDER.sub("1", text))), "")
        text = stage.typed[id(step)] = _PLACEHOLDER.sub(
            lambda found: self._fill(found[1], verb) or found[0], text
        )
        chatted_at = float("inf") if self.talked == len(stage.lines) else 0
        if answer := respond(
            stage.runtime, Incoming(text, PROVEN[0], step.by, step.by, chatted_at=chatted_at)
        ):
            # As in the plugin, nothing follows a part that was not acknowledged.
            parts = {"up": answer.parts, "lossy": answer.parts[:1], "down": ()}[stage.channel]
            self.codes += [answer.code] if answer.code and parts == answer.parts else []
            if parts:
                stage.lines.append(Line(stage.now, "answer", "\n".join(parts), answer.items))
        elif step.by == "owner":
            self.talked = len(stage.lines)

    def _fill(self, name: str, verb: str) -> str:
        if name in ("code", "old_code"):
            return self.codes[-1 if name == "code" else -2]
        if name != "memory" and name not in self.ids:
            return ""
        if not (items := self._about(name)):
            run_job(self.stage.runtime, "sync")
            items = self._about(name)

        def fit(item: Item) -> tuple[bool, bool, bool, int]:
            return (
                item.is_open,
                item.kind in _FITS.get(verb, ()),
                item.kind not in ("meeting_prep", "memory"),
                item.id,
            )

        return (
            str(max(items, key=(lambda item: item.id) if name == "memory" else fit).number)
            if items
            else "0"
        )

    def _about(self, name: str) -> list[Item]:
        numbered = self.stage.runtime.store.items.numbered()
        return [
            item
            for item in numbered
            if (item.kind == name if name == "memory" else name in self.stage.step_ids(item))
        ]


class Desk:
    def __init__(self, stage: Stage) -> None:
        self.stage, self._input_at = stage, stage.now
        self._step: PresenceStep | None = None

    def set(self, presence: PresenceStep | None) -> None:
        if not (self._step and self._step.idle):
            self._input_at = self.stage.now
        if self._step and not presence:
            record(self.stage.runtime, Snapshot(at=self.stage.now, idle_seconds=None))
        self._step = presence

    def snapshot(self) -> None:
        if step := self._step:
            now = self.stage.now
            idle = (now - self._input_at).total_seconds() if step.idle else 0
            record(
                self.stage.runtime,
                Snapshot(at=now, idle_seconds=idle, app=step.app[:200], remote=step.remote),
            )
