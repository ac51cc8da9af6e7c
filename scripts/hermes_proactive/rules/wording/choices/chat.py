"""Choose the answer to a reply, and the welcome after set-up."""

from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase

_SECTIONS = ("decisions", "to_resume", "drafts", "in_progress", "perhaps")


def _pause(phrase: Phrase) -> str:
    """A pause, which may have an end."""
    if phrase["until"]:
        return phrase.variant("until")
    return phrase.variant("open")


def _undo(phrase: Phrase) -> str:
    if phrase["verb"] in (Verb.PAUSE, Verb.TIMEZONE, Verb.PRIORITY):
        return phrase.variant(phrase["verb"])
    return phrase.variant("items")


def _due(phrase: Phrase) -> str:
    if phrase["due"]:
        return phrase.variant("set")
    return phrase.variant("none")


def _priority(phrase: Phrase) -> str:
    if phrase["wanted"]:
        return phrase.variant("on")
    return phrase.variant("off")


def _section(phrase: Phrase) -> str:
    """A heading in the list of what is open."""
    return phrase.variant(_SECTIONS[phrase["index"]])


def _sleep(phrase: Phrase) -> str:
    if phrase["until"]:
        return phrase.variant("on")
    return phrase.variant("off")


def _welcome(phrase: Phrase) -> str:
    """Replies reach us only once the gateway has loaded the plugin."""
    if phrase["loaded"]:
        return phrase.variant("ready")
    if phrase["running"]:
        return phrase.variant("restart_first")
    return phrase.variant("start_first")


CHOICES: Choices = {
    "chat.pause": _pause,
    "chat.undo": _undo,
    "chat.due": _due,
    "chat.priority": _priority,
    "chat.section": _section,
    "companion.sleep": _sleep,
    "setup.welcome": _welcome,
}
