"""Fit a logistic regression, and write its weights as the product reads them."""

from dataclasses import dataclass

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hermes_proactive.rules import linear

SMALLEST_WEIGHT = 0.02
CREDIT = """\
# Weights for rules/linear.py, written by tests/training/loops. Do not edit them by hand.
# Trained on model-labelled mailboxes of the Enron corpus (released by FERC, prepared by CMU).
"""


@dataclass(frozen=True)
class Sample:
    mailbox: str
    features: dict
    is_true: bool


def fit(samples, strength, scale_of=lambda name: 1.0):
    """Weights by feature. A feature with a smaller scale is held closer to zero."""
    rows = [
        {name: value * scale_of(name) for name, value in sample.features.items() if value}
        for sample in samples
    ]
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=strength, max_iter=500).fit(
        vectorizer.fit_transform(rows),
        [sample.is_true for sample in samples],
    )
    weights = {linear.INTERCEPT: model.intercept_[0]}
    for name, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True):
        if abs(weight * scale_of(name)) >= SMALLEST_WEIGHT:
            weights[name] = weight * scale_of(name)
    return weights


def write(folder, models):
    """Write a file for each model, and have the product use this folder from now on."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, weights in models.items():
        lines = [f"{weight:.2f}\t{feature}\n" for feature, weight in sorted(weights.items())]
        (folder / f"{name}.txt").write_text(CREDIT + "".join(lines), encoding="utf-8")
    linear.WEIGHTS = folder
    linear.read_weights.cache_clear()
