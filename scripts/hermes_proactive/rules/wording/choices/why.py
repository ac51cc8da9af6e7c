"""Put together the answers to "why"."""

from hermes_proactive.model.items import Actor
from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase, one_a_line
from hermes_proactive.rules.wording.neutral import Worded

USUAL_WEIGHT = 100  # per cent


def _item(phrase: Phrase) -> str:
    """An item's evidence, and what the gate did about it."""
    lines = [phrase["line"], _evidence(phrase), phrase.item.link]
    for at, step in phrase["steps"]:
        lines.append(phrase.variant("step", at=at, step=step))
    weights = {phrase["person_weight"], phrase["kind_weight"]}
    if weights != {USUAL_WEIGHT}:
        lines.append(phrase.variant("weights"))
    return one_a_line(lines)


def _evidence(phrase: Phrase) -> str:
    if not phrase["quote"]:
        return ""
    if phrase.item.by_owner:
        return phrase.variant("you_wrote")
    return phrase.variant("they_wrote")


def _silence(phrase: Phrase) -> str:
    """Everything that keeps us quiet."""
    lines = []
    if not phrase["active"]:
        lines.append(phrase.variant("shadow"))
    if phrase["paused_until"] and phrase["open_ended"]:
        lines.append(phrase.variant("paused"))
    elif phrase["paused_until"]:
        lines.append(phrase.variant("paused_until"))
    if phrase["no_sources"]:
        lines.append(phrase.variant("no_sources"))
    for source in phrase["stale"]:
        lines.append(phrase.variant("stale", source=source))
    for source in phrase["partly_read"]:
        lines.append(phrase.variant("partly_read", source=source))
    if phrase["last"]:
        lines.append(phrase.variant("last"))
    for count, reason in phrase["held"]:
        lines.append(_held(phrase, count, reason))
    if not phrase["held"]:
        lines.append(_all_clear(phrase))
    return one_a_line(lines)


def _held(phrase: Phrase, count: int, reason: Worded) -> Worded:
    if count == 1:
        return phrase.variant("one_held", count=count, reason=reason)
    return phrase.variant("several_held", count=count, reason=reason)


def _all_clear(phrase: Phrase) -> Worded:
    """No plain all-clear is given while anything is unread."""
    if phrase["stale"] or phrase["partly_read"] or phrase["no_sources"]:
        return phrase.variant("nothing_seen")
    return phrase.variant("nothing")


def _until(phrase: Phrase) -> str:
    """Midnight stands for the whole day."""
    if phrase.variant("clock") == "00:00":
        return phrase.variant("day")
    return phrase.variant("moment")


def _snoozed(phrase: Phrase) -> str:
    if phrase["until"]:
        return phrase.variant("until")
    return phrase.variant("open")


def _closed_by(phrase: Phrase) -> str:
    if phrase["actor"] == Actor.AGENT:
        return phrase.variant("agent")
    return phrase.variant("owner")


CHOICES: Choices = {
    "why.item": _item,
    "why.silence": _silence,
    "why.until": _until,
    "why.snoozed": _snoozed,
    "why.closed_settled": _closed_by,
    "why.closed_dropped": _closed_by,
}
