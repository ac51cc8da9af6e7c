"""Choose the words around a write: its preview, its approval and its result.

The value `w` is the write, and `r` the facts of its result.
"""

from hermes_proactive.model.items import Actor
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.writes import SentCopy
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase, one_a_line

CLASHES_SHOWN = 5
_WORDED_STATES = ("sent", "not_sent", "queued", "unknown", "unproven")


def _verb(phrase: Phrase) -> str:
    return phrase.variant(phrase["verb"])


def _heading(phrase: Phrase) -> str:
    """The question above a preview, with everything that calls for a second look."""
    prepared = ""
    if phrase["author"] != Actor.OWNER:
        prepared = phrase.variant("prepared")
    warning = ""
    if phrase["elsewhere"]:
        warning = phrase.variant("other_address")
    events = phrase["w"].clashes[:CLASHES_SHOWN]
    clashes = one_a_line(phrase.variant("clash", title=event.title) for event in events)
    return phrase.variant("question", prepared=prepared, warning=warning, clashes=clashes)


def _event(phrase: Phrase) -> str:
    """The fields of an event's preview."""
    write = phrase["w"]
    if not write.event.occurrence:
        scope = ""
    elif write.series:
        scope = phrase.variant("whole_series")
    else:
        scope = phrase.variant("one_occurrence")
    if write.verb == "book":
        reminders = phrase.variant("default_reminders")
    else:
        reminders = phrase.variant("same_reminders")
    return phrase.variant("fields", scope=scope, reminders=reminders)


def _approve(phrase: Phrase) -> str:
    if phrase["w"].body:
        return phrase.variant("mail")
    return phrase.variant("event")


def _by_hand(phrase: Phrase) -> str:
    """A reply that cannot be written for the owner, and what would allow that."""
    if phrase["command"]:
        return one_a_line([phrase.variant("copy"), phrase.say("allow")])
    return phrase.variant("copy")


def _read_only(phrase: Phrase) -> str:
    """A calendar cannot be changed, and what would allow that."""
    advice = phrase.variant("link_another_way")
    if phrase["command"]:
        advice = phrase.say("allow")
    return one_a_line([phrase.variant("cannot"), advice])


def _result(phrase: Phrase) -> str:
    state = phrase["r"]["state"]
    if phrase["r"].get("copy") == SentCopy.MISSING:
        return one_a_line([phrase.variant(state), phrase.variant("not_filed")])
    if state in _WORDED_STATES:
        return phrase.variant(state)
    return phrase.variant("other")


def _when(phrase: Phrase) -> str:
    """Ask for a time, and offer the free ones."""
    if phrase["slots"]:
        return phrase.variant("with_slots")
    return phrase.variant("no_slots")


def _body(phrase: Phrase) -> str:
    """A draft for which the owner gave no text."""
    if phrase["kind"] == Kind.WAITING:
        text = phrase.variant("ask_for_news")
    else:
        text = phrase.variant("answer_follows")
    return f"{_greeting(phrase)}\n\n{text}"


def _greeting(phrase: Phrase) -> str:
    if phrase["who"]:
        return phrase.variant("greeting")
    return phrase.variant("greeting_unnamed")


CHOICES: Choices = {
    "actions.verb": _verb,
    "actions.heading": _heading,
    "actions.event": _event,
    "actions.approve": _approve,
    "actions.by_hand": _by_hand,
    "actions.read_only": _read_only,
    "actions.result": _result,
    "actions.when": _when,
    "actions.body": _body,
}
