"""Put together the lines of a nudge or a digest."""

from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase, one_a_line
from hermes_proactive.rules.wording.neutral import Worded


def _line(phrase: Phrase) -> str:
    """An item in a list."""
    line: str = phrase["summary"]
    if phrase.item.number:
        line = phrase.variant("numbered")
    if phrase.item.unsure:
        return phrase.variant("unsure", line=line)
    return line


def _several(phrase: Phrase) -> str:
    """A list of items, and how to reply to it."""
    lines = list(phrase["lines"])
    if phrase["more"]:
        lines.append(phrase.variant("more"))
    if phrase["kinds"] == [Kind.MEMORY]:
        lines.append(phrase.variant("replies_to_memories"))
    else:
        lines.append(phrase.variant("replies"))
    return one_a_line(lines)


def _loop(phrase: Phrase) -> str:
    """A nudge about one thing that is owed, with the words that it rests on."""
    return one_a_line(
        [
            _who_owes(phrase),
            phrase.variant("quote"),
            phrase.item.link,
            _replies_to_loop(phrase),
        ]
    )


def _replies_to_loop(phrase: Phrase) -> Worded:
    if phrase.item.action == Verb.DRAFT:
        return phrase.variant("replies")
    return phrase.say("single-replies")


def _who_owes(phrase: Phrase) -> Worded:
    item = phrase.item
    if item.kind == Kind.WAITING:
        # The whole sentence follows, so the summary does without its heart.
        return phrase.variant("waiting", summary=phrase.say("items.waiting", gist=""))
    if item.is_a_yes and item.due:
        return phrase.variant("agreed_dated")
    if item.is_a_yes:
        return phrase.variant("agreed")
    if item.kind == Kind.PROMISE and item.due:
        return phrase.variant("promise_dated")
    if item.kind == Kind.PROMISE:
        return phrase.variant("promise")
    if item.due:
        return phrase.variant("request_dated")
    return phrase.variant("request")


def _single(phrase: Phrase) -> str:
    """A nudge about any other one item."""
    item = phrase.item
    if item.action == Verb.MOVE:
        replies = phrase.variant("replies_to_clash")
    elif item.action == Verb.DECLINE:
        replies = phrase.variant("replies_to_clash_of_invitations")
    elif item.kind == Kind.MEETING_CHANGED:
        replies = phrase.variant("replies_to_change")
    else:
        replies = phrase.variant("replies")
    return one_a_line([phrase["summary"], item.link, replies])


CHOICES: Choices = {
    "messages.line": _line,
    "messages.several": _several,
    "messages.loop": _loop,
    "messages.single": _single,
}
