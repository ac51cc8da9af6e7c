"""Choose the sentence for a bill, a renewal, a form or a note to oneself."""

from hermes_proactive.rules.wording.choices.phrase import Choices, Phrase


def _deadline(phrase: Phrase) -> str:
    facts = phrase.item.facts
    name = facts["matter"]
    if facts["amount"]:
        name += "_amount"
    errand = phrase.variant(name, sender=facts["sender"], amount=facts["amount"])
    if phrase.item.due is None:  # the owner has taken its date away
        return errand
    if phrase.item.overdue:
        return phrase.variant("passed", errand=errand)
    return phrase.variant("ahead", errand=errand)


CHOICES: Choices = {"deadlines.deadline": _deadline}
