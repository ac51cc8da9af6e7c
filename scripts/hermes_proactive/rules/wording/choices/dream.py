"""Choose the words for what was learned, and for the week in review."""

from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase

# The step of a memory item is the kind of its claim.
_MUTE = "mute"
_MATTERS = "matters"


def _claim(phrase: Phrase) -> str:
    item = phrase.item
    if item.step == _MUTE:
        return phrase.variant("mute")
    if item.step == _MATTERS and item.facts.get("note"):
        return phrase.variant("priority_noted")
    if item.step == _MATTERS:
        return phrase.variant("priority")
    if item.due:
        return phrase.variant("event")
    return phrase.variant("birthday")


def _memory(phrase: Phrase) -> str:
    """A claim as a question, with what speaks for or against it."""
    item = phrase.item
    if item.was:
        return phrase.variant("calendar_differs")
    if item.facts.get("rival"):
        return phrase.variant("rival")
    if item.step == _MUTE:
        return phrase.variant("mute")
    if item.step == _MATTERS:
        return phrase.variant("priority")
    return phrase.variant("birthday")


def _kept(phrase: Phrase) -> str:
    if phrase.item.was:
        return phrase.variant("calendar_differs")
    return phrase.variant("plain")


def _date(phrase: Phrase) -> str:
    """A yearly date, given in `d` as "03-09"."""
    month, day = phrase["d"].split("-")
    return phrase.say("time.date", date={"month": int(month), "day": int(day)})


def _week(phrase: Phrase) -> str:
    """Promises, open threads and our own messages. A count of none is an empty fact."""
    facts = phrase.item.facts
    clauses = []
    if facts["kept"]:
        clauses.append(phrase.variant("kept"))
    if facts["slipped"]:
        clauses.append(phrase.variant("slipped"))
    if facts["open"]:
        clauses.append(phrase.variant("open"))
    if facts["useful"]:
        clauses.append(phrase.variant("wrote"))
    if not clauses:
        clauses.append(phrase.variant("silent"))

    review = clauses[0]
    for clause in clauses[1:]:
        review = phrase.variant("and", first=review, second=clause)
    return phrase.variant("review", review=review)


CHOICES: Choices = {
    "dream.claim": _claim,
    "dream.memory": _memory,
    "dream.kept": _kept,
    "dream.date": _date,
    "dream.week": _week,
}
