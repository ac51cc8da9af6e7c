"""Answer one chat message, or leave it to Hermes."""

from dataclasses import replace

from hermes_proactive.app import destination
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.mode import pinned_owner
from hermes_proactive.app.presence.sleep import heard
from hermes_proactive.app.replies.answers import MOST_ITEMS_SHOWN, tell
from hermes_proactive.app.replies.dispatch import perform
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.chat.context import all_items_meant, items_meant, referred_to, remember
from hermes_proactive.chat.owner import (
    awaits_owner,
    is_owner,
    is_private,
    may_become_owner,
    pin_sender,
)
from hermes_proactive.chat.talk import is_ours
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.platforms import platform_named
from hermes_proactive.model.replies import Answer, Incoming, Request, Said, Sender
from hermes_proactive.model.verbs import VERBS, Numbers, Verb
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.lines import without_signature
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.text import plain
from hermes_proactive.rules.replies.grammar import Command, NoVerb, parse
from hermes_proactive.rules.replies.guesses import nearest_word
from hermes_proactive.rules.replies.typed import quoted_in_mail
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.neutral import neutral


def respond(runtime: Runtime, incoming: Incoming, *, listen_only: bool = False) -> Answer | None:
    """Our answer to a message; None leaves it to Hermes.

    `listen_only` is for a message that Hermes already has, which may still be a "good night".
    """
    if platform_named(incoming.platform).is_mail:
        mail = incoming.text
        incoming = replace(incoming, text=_written_in(mail), quoted_text=quoted_in_mail(mail))
    commands: list[Command] = []
    if not listen_only:
        commands = parse(incoming.text)
    if is_owner(runtime.store, incoming):
        return _respond_to_owner(runtime, incoming, commands)
    return _respond_to_unpinned(runtime, incoming, commands)


def _written_in(mail: str) -> str:
    """The words of a mail, without the history and the signature below them."""
    own = own_text(mail)
    lines = [line.strip() for line in own.splitlines()]
    return "\n".join(without_signature(lines, detect(plain(own)), sender="")).strip()


def _respond_to_unpinned(
    runtime: Runtime, incoming: Incoming, commands: list[Command]
) -> Answer | None:
    """Only `/nudge on` is obeyed, in private, from a sender who may be the owner."""
    may_be_owner = may_become_owner(runtime, incoming)
    if not may_be_owner and not awaits_owner(runtime, incoming):
        return None
    if not is_ours(runtime, commands, None, quoted=False):
        return None

    first = commands[0]
    if first.verb == Verb.ON and is_private(incoming):
        if not may_be_owner:
            advice = voice_of(runtime).say("setup.unknown_sender", user=incoming.user_id)
            return Answer(parts=(advice,))
        pin_sender(runtime, incoming)
        return _respond_to_owner(runtime, incoming, commands)
    if first.explicit or (may_be_owner and is_private(incoming)):
        return tell(runtime, "private")
    return None


def _respond_to_owner(
    runtime: Runtime, incoming: Incoming, commands: list[Command]
) -> Answer | None:
    pin = pinned_owner(runtime.store)
    if pin is None or not pin.chat_id:
        pin_sender(runtime, incoming)
        destination.follow_owner(runtime, incoming.platform, incoming.chat_id)
    heard(runtime, incoming.text)
    if not commands:
        return None

    said = referred_to(runtime.store, incoming, runtime.clock())
    if not is_ours(runtime, commands, said, quoted=bool(incoming.quoted_id)):
        return None

    sender = Sender(
        platform=incoming.platform,
        user_id=incoming.user_id,
        chat_id=incoming.chat_id,
        proven=platform_named(incoming.platform).proves_sender,
    )
    reply = _Reply(runtime, sender, said)
    answers = []
    for command in commands:
        answers.extend(reply.carry_out(command))
    answer = _joined(answers)
    remember(runtime.store, answer, runtime.clock(), asking=reply.asking, after=said)
    return answer


class _Reply:
    """Finds the items that each command of one message means, and has it carried out on them."""

    def __init__(self, runtime: Runtime, sender: Sender, said: Said | None) -> None:
        self.runtime = runtime
        self.sender = sender
        self.said = said
        self.turn = Turn(runtime)
        self.asking: tuple[Verb, str] | None = None  # set when we answer "Which one?"

    def carry_out(self, command: Command) -> list[Answer]:
        if command.verb is NoVerb.TOO_LONG:
            return [tell(self.runtime, "too_long")]
        if command.verb is NoVerb.UNKNOWN:
            return [self._unknown_word(command.text)]
        if command.verb is NoVerb.NUMBERS_ONLY:
            verb, text = self._waiting_for_number()
        else:
            verb = command.verb
            text = command.text

        if command.numbers:
            return [self._on_number(verb, number, text) for number in command.numbers]
        rule = VERBS[verb]
        if command.is_for_all and rule.numbers is Numbers.ALL:
            return self._on_all(verb, text)
        if not rule.takes_item or (rule.works_without_item and command.explicit):
            return [self._perform(verb, None, text)]
        return [self._on_item_meant(verb, text)]

    def _unknown_word(self, word: str) -> Answer:
        nearest = nearest_word(word)
        if nearest:
            return tell(self.runtime, "did_you_mean", word=word, nearest=nearest)
        return _joined([tell(self.runtime, "unknown", word=word), tell(self.runtime, "help")])

    def _on_all(self, verb: Verb, text: str) -> list[Answer]:
        """A question whether to remember something is answered only by its own number."""
        if self.said is None:
            return [self._on_item_meant(verb, text)]
        answers = []
        for item in all_items_meant(self.runtime.store, self.said):
            if item.is_open and (item.kind != Kind.MEMORY or verb == Verb.SNOOZE):
                answers.append(self._perform(verb, item, text))
        return answers or [tell(self.runtime, "nothing")]

    def _waiting_for_number(self) -> tuple[Verb, str]:
        """What numbers alone stand for. If we asked nothing, `/nudge 7` explains item 7."""
        if self.said and self.said.asking:
            return self.said.asking
        return Verb.WHY, ""

    def _on_number(self, verb: Verb, number: int, text: str) -> Answer:
        item = self.runtime.store.items.by_number(number)
        if item is None:
            return tell(self.runtime, "no_item", number=number)
        return self._perform(verb, item, text)

    def _on_item_meant(self, verb: Verb, text: str) -> Answer:
        """Closed items count too: of several, the one that has just closed may be the one meant."""
        items = items_meant(self.runtime.store, self.said)
        if len(items) == 1:
            return self._perform(verb, items[0], text)
        self.asking = (verb, text)
        still_open = [item for item in items if item.is_open]
        return tell(self.runtime, "which", *still_open[:MOST_ITEMS_SHOWN])

    def _perform(self, verb: Verb, item: Item | None, text: str) -> Answer:
        request = Request(verb=verb, item=item, text=text, sender=self.sender)
        try:
            return perform(self.turn, request)
        except Problem as problem:
            explanation = problem.explain(self.runtime.settings.language)
            return Answer(parts=(neutral(str(explanation)),))


def _joined(answers: list[Answer]) -> Answer:
    """One answer for a whole message. Previews come last and keep their own parts.

    Answers in a row that begin with the same line share it: one "Done:" over three items.
    """
    plain_parts: list[str] = []
    preview_parts: list[str] = []
    items = {}
    code = ""
    last_head = None
    for answer in answers:
        if answer.code:
            preview_parts.extend(answer.parts)
            code = answer.code
        elif answer.parts:
            head, _, below = answer.parts[0].partition("\n")
            if below and head == last_head:
                plain_parts.extend((below, *answer.parts[1:]))
            else:
                plain_parts.extend(answer.parts)
            last_head = head
        for item in answer.items:
            items[item.id] = item
    parts = (*pieces(plain_parts), *preview_parts)
    return Answer(parts=parts, items=tuple(items.values()), code=code)
