"""Who is obeyed, which texts are ours, and which items they mean."""

import hashlib
from datetime import datetime

from hermes_proactive.app.actions.events import begins_with_time, names_event
from hermes_proactive.app.mode import pin_owner, pinned_owner
from hermes_proactive.app.presence.sleep import heard
from hermes_proactive.app.replies.engine import Changes, perform
from hermes_proactive.app.replies.exchange import Answer, Incoming, Request, Sender, tell
from hermes_proactive.app.replies.proposals import pending
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.replies import Said
from hermes_proactive.model.verbs import VERBS
from hermes_proactive.rules.reading import find_when
from hermes_proactive.rules.replies.grammar import Command, may_be_ours, parse
from hermes_proactive.rules.schedule import DAY, minutes
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.neutral import neutral

# Where the service itself vouches for a sender's id.
PROVEN = (
    "telegram",
    "discord",
    "slack",
    "signal",
    "whatsapp",
    "matrix",
    "mattermost",
    "feishu",
    "dingtalk",
    "wecom",
)
FOLLOWS, QUOTABLE = minutes(30), 30 * DAY


def _mark(text: str) -> str:
    """Letters and digits are what survives a platform's formatting."""
    return hashlib.sha256("".join(filter(str.isalnum, text))[:200].encode()).hexdigest()[:16]


def remember(runtime: Runtime, answer: Answer, asking: tuple[str, str] | None) -> None:
    shelf, now = runtime.store.answers, runtime.clock()
    marks = () if answer.code else tuple(map(_mark, answer.parts))
    with runtime.store.transaction():
        said = Said(now, tuple(item.id for item in answer.items), marks, asking)
        shelf.put(now.isoformat(), said, now)


def said_since(runtime: Runtime, since: datetime) -> list[Said]:
    """Messages and answers, the latest last."""
    posted = [
        Said(
            post.at,
            tuple(entry.item for entry in post.message.entries),
            (post.platform_id, _mark(post.text)),
        )
        for post in runtime.store.outbox.since(since, "claimed", "sent", "unknown")
    ]
    return sorted(runtime.store.answers.all(since) + posted, key=lambda said: said.at)


def referent(runtime: Runtime, incoming: Incoming) -> Said | None:
    now = runtime.clock()
    if incoming.quoted_id:
        marks = {incoming.quoted_id, _mark(incoming.quoted_text)}
        return next(
            (said for said in said_since(runtime, now - QUOTABLE)[::-1] if marks & {*said.marks}),
            None,
        )
    recent = said_since(runtime, now - FOLLOWS)
    return recent[-1] if recent and recent[-1].at.timestamp() >= incoming.chatted_at else None


def items_of(runtime: Runtime, said: Said) -> list[Item]:
    """A meeting's preparation stands for its loops."""
    get = runtime.store.items.get
    shown = filter(None, map(get, said.items))
    ids = dict.fromkeys(
        n
        for item in shown
        for n in (item.open_loops if item.kind == "meeting_prep" else (item.id,))
    )
    return [item for item in map(get, ids) if item and item.number and item.kind != "week"]


def is_owner(runtime: Runtime, incoming: Incoming) -> bool:
    pin = pinned_owner(runtime.store)
    same = pin and (pin.platform, pin.user_id) == (incoming.platform, incoming.user_id)
    return bool(pin and same and incoming.private and pin.chat_id in ("", incoming.chat_id))


def _may_claim(runtime: Runtime, incoming: Incoming) -> bool:
    """The owner outside their private chat or, while nobody is pinned, whoever Hermes lets into the home channel."""
    if pin := pinned_owner(runtime.store):
        return (pin.platform, pin.user_id) == (
            incoming.platform,
            incoming.user_id,
        ) and not incoming.private
    platform, _, chat = runtime.settings.channel.partition(":")
    home = (platform, chat.partition(":")[0] or incoming.home_chat)
    return home == (incoming.platform, incoming.chat_id) or not incoming.private


def respond(runtime: Runtime, incoming: Incoming, *, listen_only: bool = False) -> Answer | None:
    """None leaves the text to Hermes."""
    commands = [] if listen_only else parse(incoming.text)
    if not is_owner(runtime, incoming):
        if not (_may_claim(runtime, incoming) and _is_ours(runtime, commands, None, quoted=False)):
            return None
        if not incoming.private or commands[0].verb != "on":
            return tell(runtime, "private") if incoming.private or commands[0].explicit else None
    if not getattr(pinned_owner(runtime.store), "chat_id", ""):
        pin_owner(runtime, incoming.platform, incoming.user_id, incoming.chat_id)
    said = referent(runtime, incoming) if commands else None
    heard(runtime, incoming.text)
    if not _is_ours(runtime, commands, said, quoted=bool(incoming.quoted_id)):
        return None
    sender = Sender(
        incoming.platform, incoming.user_id, incoming.chat_id, incoming.platform in PROVEN
    )
    turn = _Turn(runtime, sender, said)
    answer = _joined([answer for command in commands for answer in turn.run(command)])
    remember(runtime, answer, turn.asking)
    return answer


def _is_ours(runtime: Runtime, commands: list[Command], said: Said | None, *, quoted: bool) -> bool:
    reserved = {
        number
        for command in commands
        for number in command.numbers
        if runtime.store.items.by_number(number)
    }
    in_context = bool(said and (said.asking or items_of(runtime, said)))
    talk = any(
        _is_talk(runtime, command, said, quoted) for command in commands if not command.explicit
    )
    return not talk and may_be_ours(commands, reserved, in_context=in_context)


def _is_talk(runtime: Runtime, command: Command, said: Said | None, quoted: bool) -> bool:
    """Such as "book 2 tickets for Friday", "later today I'll call", "go 2027" or "draft a poem"."""
    verb, numbers, text, _ = command
    if not verb:
        return not (said and said.asking)
    if verb == "go":
        return not pending(runtime)
    if verb in ("draft", "edit"):
        return bool(text) and not (numbers or quoted)
    if not any(map(str.isalpha, text)) or (numbers and verb == "snooze"):
        return False
    if not numbers:
        when = find_when(text, runtime.clock(), runtime.owner)
        return when is None or len(text) - (when.end - when.start) > 6
    item = runtime.store.items.by_number(numbers[0])
    timed = verb in ("book", "move") and begins_with_time(runtime, text)
    return not (timed or (item and names_event(runtime, item, text)))


class _Turn:
    def __init__(self, runtime: Runtime, sender: Sender, said: Said | None) -> None:
        self.runtime, self.sender, self.said = runtime, sender, said
        self.changes = Changes(runtime)
        self.asking: tuple[str, str] | None = None

    def run(self, command: Command) -> list[Answer]:
        runtime, verb, text = self.runtime, command.verb, command.text
        if verb == "too_long":
            return [tell(runtime, verb)]
        if not verb:
            verb, text = (self.said and self.said.asking) or ("why", "")
        if command.numbers:
            found = ((number, runtime.store.items.by_number(number)) for number in command.numbers)
            return [
                self._do(verb, item, text) if item else tell(runtime, "no_item", number=n)
                for n, item in found
            ]
        if verb not in VERBS or not VERBS[verb].takes_item or (verb == "why" and command.explicit):
            return [self._do(verb, None, text)]
        items = items_of(runtime, self.said) if self.said else []
        if len(items) == 1:  # of several, the one that has just closed may be the one that is meant
            return [self._do(verb, items[0], text)]
        self.asking = verb, text
        return [tell(runtime, "which", *[item for item in items if item.is_open][:10])]

    def _do(self, verb: str, item: Item | None, text: str) -> Answer:
        try:
            return perform(self.changes, Request(verb, item, text, self.sender))
        except Problem as problem:
            return Answer((neutral(str(problem)),))


def _joined(answers: list[Answer]) -> Answer:
    plain = pieces(part for answer in answers if not answer.code for part in answer.parts)
    previews = [answer for answer in answers if answer.code]
    items = {item.id: item for answer in answers for item in answer.items}
    parts = plain + tuple(part for answer in previews for part in answer.parts)
    return Answer(parts, tuple(items.values()), previews[-1].code if previews else "")
