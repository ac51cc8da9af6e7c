"""The owner's side of the chat in a replay."""

import math
import re
from collections.abc import Collection, Mapping

from hermes_proactive.app.mode import pin_owner
from hermes_proactive.chat.replies import respond
from hermes_proactive.jobs import run_job
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS, Kind
from hermes_proactive.model.replies import Answer, Incoming
from hermes_proactive.model.verbs import Verb
from hermes_proactive.replay.scenario import Step
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.rules.replies.grammar import parse

# What a scenario writes for a number or a code that it cannot know, such as `{m1}` or `{code}`.
_PLACEHOLDER = re.compile(r"\{(?P<name>[^{}\s]+)\}")
_NEWEST_MEMORY = "memory"
_NO_CODE = "AA0000"
_NO_NUMBER = "0"

_PLATFORM = "telegram"  # one that proves the sender
_OWNER = "owner"

# Where one step has opened several items, the kinds that a verb most likely means.
_KINDS_MEANT: Mapping[str, Collection[Kind]] = {
    Verb.ACCEPT: {Kind.INVITE},
    Verb.DECLINE: {Kind.INVITE},
    Verb.REMOVE: {Kind.CONFLICT},
    Verb.MOVE: {Kind.CONFLICT},
    Verb.BOOK: {Kind.OCCASION},
    Verb.DRAFT: LOOP_KINDS,
}
# These only mention what other items are about.
_SECONDARY_KINDS = (Kind.MEETING_PREP, Kind.MEMORY)


class Chat:
    """Types a scenario's `say` steps, and puts the answers among the stage's lines."""

    def __init__(self, stage: Stage) -> None:
        scenario = stage.scenario
        self.stage = stage
        self._code = _NO_CODE
        self._old_code = _NO_CODE
        self._lines_at_last_chat: int | None = None  # when the owner last wrote to the agent
        self._step_ids = {mail.id for mail in scenario.mails}
        self._step_ids.update(event.id for event in scenario.events)
        pin_owner(stage.runtime, _PLATFORM, _OWNER, _OWNER)

    def say(self, step: Step) -> None:
        """Send a step's text to the product, as the plugin would."""
        stage = self.stage
        text = self._fill_in(step.say or "")
        stage.typed[id(step)] = text
        incoming = Incoming(text, _PLATFORM, step.by, step.by, chatted_at=self._chatted_at())
        answer = respond(stage.runtime, incoming)
        if answer:
            self._receive(answer)
        elif step.by == _OWNER:
            self._lines_at_last_chat = len(stage.lines)

    def _chatted_at(self) -> float:
        """A time after our last message if other chat has followed it, or else one before."""
        if self._lines_at_last_chat == len(self.stage.lines):
            return math.inf
        return 0

    def _receive(self, answer: Answer) -> None:
        """Show what the channel lets through. Nothing follows a part that is not acknowledged."""
        stage = self.stage
        parts = answer.parts
        if stage.channel == "lossy":
            parts = parts[:1]
        elif stage.channel == "down":
            parts = ()

        if answer.code and parts == answer.parts:
            self._old_code = self._code
            self._code = answer.code
        if parts:
            line = Line(at=stage.now, type="answer", text="\n".join(parts), items=answer.items)
            stage.lines.append(line)

    def _fill_in(self, text: str) -> str:
        verb = _first_verb(_PLACEHOLDER.sub("1", text))
        return _PLACEHOLDER.sub(lambda placeholder: self._value_of(placeholder, verb), text)

    def _value_of(self, placeholder: re.Match[str], verb: str) -> str:
        """What a placeholder stands for. Braces around anything else stay as they are."""
        name = placeholder["name"]
        if name == "code":
            return self._code
        if name == "old_code":
            return self._old_code
        if name == _NEWEST_MEMORY or name in self._step_ids:
            return self._number_of(name, verb)
        return placeholder.group()

    def _number_of(self, name: str, verb: str) -> str:
        """The number of the item that a name means, even if its mail has only just arrived."""
        items = self._items_named(name)
        if not items:
            run_job(self.stage.runtime, "sync")
            items = self._items_named(name)
        if not items:
            return _NO_NUMBER
        if name == _NEWEST_MEMORY:
            meant = max(items, key=lambda item: item.id)
        else:
            meant = max(items, key=lambda item: _likelihood(item, verb))
        return str(meant.number)

    def _items_named(self, name: str) -> list[Item]:
        numbered = self.stage.runtime.store.items.numbered()
        if name == _NEWEST_MEMORY:
            return [item for item in numbered if item.kind == Kind.MEMORY]
        return [item for item in numbered if name in self.stage.step_ids(item)]


def _first_verb(text: str) -> str:
    for command in parse(text):
        return command.verb
    return ""


def _likelihood(item: Item, verb: str) -> tuple[bool, bool, bool, int]:
    """A sort key by which the item that a verb most likely means comes last."""
    suits_verb = item.kind in _KINDS_MEANT.get(verb, ())
    is_primary = item.kind not in _SECONDARY_KINDS
    return item.is_open, suits_verb, is_primary, item.id
