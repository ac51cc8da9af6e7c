"""Logistic regression at run time: a weighted sum of named features.

A file of weights has one line for each: the weight, a tab and the feature's name. Lines that start
with `#` say where it came from. `tests/training/loops` writes them.
"""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from hermes_proactive.model.shipped import TEMPLATES

Features = dict[str, float]  # True counts as 1
WEIGHTS = TEMPLATES / "weights"
INTERCEPT = "(intercept)"


@cache
def read_weights(name: str) -> Mapping[str, float]:
    """The weights of one model, by feature."""
    weights = {}
    for line in weights_path(name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            weight, feature = line.split("\t")
            weights[feature] = float(weight)
    return weights


def weights_path(name: str) -> Path:
    return WEIGHTS / f"{name}.txt"


def log_odds(model: str, features: Features) -> float:
    """What a model makes of some features. One that it does not know counts for nothing."""
    weights = read_weights(model)
    total = weights[INTERCEPT]
    for name, value in features.items():
        total += weights.get(name, 0) * value
    return total


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def damped(count: float) -> float:
    """A count as a feature: the step from none to one matters more than that from ten to eleven."""
    return math.log1p(count)
