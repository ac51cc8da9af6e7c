"""How likely it is that the owner wants to hear of an open obligation.

Two learned models are multiplied: that a loop was opened at all, and that it has not ended since
in a way that no rule saw. `model/loops.py` says what each level of the result allows.
"""

from hermes_proactive.model.values import frozen
from hermes_proactive.rules.linear import Features, log_odds, probability
from hermes_proactive.rules.loops.obligation import Raising

OPENS_REQUEST = "opens_request"
OPENS_PROMISE = "opens_promise"
STILL_OPEN = "still_open"
BENEFIT_OF_THE_DOUBT = 0.15  # how far a plain case may stand above the chance that it was opened


@frozen
class Evidence:
    """All that the judgement knows of one obligation."""

    openings: tuple[tuple[Raising, Features], ...]  # one for each letter that raised it
    lasting: Features
    least_confidence: float  # see `plain_cases`
    most_confidence: float


def opening_model(raising: Raising) -> str:
    if raising.is_promise:
        return OPENS_PROMISE
    return OPENS_REQUEST


def chance_opened(evidence: Evidence) -> float:
    """Each letter that raises it is one more chance that it is real, so a chase counts."""
    chance_of_none = 1.0
    for raising, features in evidence.openings:
        chance_of_none *= 1 - probability(log_odds(opening_model(raising), features))
    return 1 - chance_of_none


def chance_wanted(evidence: Evidence) -> float:
    opened = chance_opened(evidence)
    learned = opened * probability(log_odds(STILL_OPEN, evidence.lasting))
    least = min(evidence.least_confidence, opened + BENEFIT_OF_THE_DOUBT)
    return min(max(learned, least), evidence.most_confidence)
