"""Train the request model: `python -m tests.training.requests_model SENTENCES.jsonl [--write]`.

Each line is {"text", "request": bool}. It prints a five-fold cross-validation, and with --write
replaces the weights. Run it again after a change to the English cues.

The shipped weights come from the training split of the Email Intent Data Set, labelled by
Parakweet Labs (github.com/ParakweetLabs/EmailIntentDataSet, Apache-2.0).
"""

import argparse
import json
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

from hermes_proactive.model.languages import ENGLISH, language_folder
from hermes_proactive.rules.reading import requests
from hermes_proactive.rules.reading.sentences import split

FOLDS = 5
EPOCHS = 12
LEARNING_RATE = 0.12
WEIGHT_DECAY = 0.004
INITIAL_SQUARES = 0.3  # keeps AdaGrad's first steps small
FEATURES_KEPT = 450
ROUNDED_TO = 5  # hundredths


def load(path):
    """For each row, the features of each of its sentences, and its label."""
    rows = []
    for line in Path(path).read_bytes().splitlines():
        row = json.loads(line)
        sentences = [features_of(sentence) for sentence in split(row["text"])]
        rows.append((sentences, row["request"]))
    return rows


def features_of(sentence):
    return requests.features(sentence, requests.cue(sentence).name)


def samples_of(rows):
    """One sample for each sentence. A request of several is one, as we cannot tell which asks."""
    single = []
    merged = []
    for sentences, label in rows:
        if label and len(sentences) > 1:
            merged.append((set().union(*sentences), label))
        else:
            single.extend((features, label) for features in sentences)
    return single + merged


def fit(samples, allowed):
    """Weights for the allowed features, by AdaGrad on the logistic loss."""
    weights = defaultdict(float)
    squares = defaultdict(lambda: INITIAL_SQUARES)
    order = random.Random(0)
    samples = [(sorted(features & allowed), label) for features, label in samples]
    for _ in range(EPOCHS):
        order.shuffle(samples)
        for features, label in samples:
            score = sum(weights[name] for name in features)
            error = 1 / (1 + math.exp(-score)) - label
            for name in features:
                slope = error + WEIGHT_DECAY * weights[name]
                squares[name] += slope * slope
                weights[name] -= LEARNING_RATE * slope / math.sqrt(squares[name])
    return weights


def train(rows):
    """Fit, keep the features that matter most, and fit again. Weights are in hundredths."""
    samples = samples_of(rows)
    counts = Counter()
    for features, _ in samples:
        counts.update(features)
    repeated = {name for name, count in counts.items() if count > 1}
    first_fit = fit(samples, repeated)

    def most_important_first(name):
        importance = abs(first_fit[name]) * math.log(1 + counts[name])
        return -importance, name

    kept = sorted(first_fit, key=most_important_first)[:FEATURES_KEPT]
    weights = fit(samples, set(kept))
    return {name: ROUNDED_TO * round(100 * weights[name] / ROUNDED_TO) for name in weights}


def says_request(weights, features):
    """The model alone, cut at a probability of one half."""
    return sum(weights.get(name, 0) for name in features) >= 0


def cross_validate(rows):
    """Precision, recall and F1 on rows that the model was not trained on."""
    hits = 0
    said = 0
    for fold in range(FOLDS):
        weights = train([row for index, row in enumerate(rows) if index % FOLDS != fold])
        for sentences, label in rows[fold::FOLDS]:
            if any(says_request(weights, features) for features in sentences):
                said += 1
                hits += label
    real = sum(label for _, label in rows)
    f1 = 2 * hits / (said + real)
    return f"precision {hits / said:.3f}, recall {hits / real:.3f}, F1 {f1:.3f}"


def write(weights):
    """Save the features grouped by weight, lowest first."""
    names_by_weight = defaultdict(list)
    for name in sorted(weights):
        names_by_weight[weights[name]].append(name)
    packed = {}
    for weight, names in sorted(names_by_weight.items()):
        if weight:
            packed[str(weight)] = "|".join(names)
    text = json.dumps(packed, indent=0, separators=(",", ":")) + "\n"
    (language_folder(ENGLISH) / "reading" / "requests.json").write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    rows = load(args.sentences)
    print(cross_validate(rows))
    if args.write:
        write(train(rows))


if __name__ == "__main__":
    main()
