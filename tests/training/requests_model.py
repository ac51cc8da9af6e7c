"""Train the request model: `python -m tests.training.requests_model SENTENCES.jsonl [--write]`.

Each line is {"text", "request": bool}. The shipped weights come from the training split of the Email Intent Data Set,
labelled by Parakweet Labs (github.com/ParakweetLabs/EmailIntentDataSet, Apache-2.0). It prints a five-fold
cross-validation, and with --write replaces the weights. Run it again after a change to the English cues.
"""

import argparse
import json
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

from hermes_proactive.model.languages import language_folder
from hermes_proactive.rules.reading import requests
from hermes_proactive.rules.reading.sentences import split

FOLDS, EPOCHS, RATE, DECAY, KEPT, STEP = 5, 12, 0.12, 0.004, 450, 5


def load(path):
    """For each row, the features of each of its sentences, and its label."""
    rows = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    return [
        ([requests.features(s, requests.cue(s)[0]) for s in split(row["text"])], row["request"])
        for row in rows
    ]


def fit(samples, allowed):
    """AdaGrad on the logistic loss."""
    weights, squares, order = defaultdict(float), defaultdict(lambda: 0.3), random.Random(0)
    samples = [(sorted(found & allowed), label) for found, label in samples]
    for _ in range(EPOCHS):
        order.shuffle(samples)
        for found, label in samples:
            error = 1 / (1 + math.exp(-sum(weights[name] for name in found))) - label
            for name in found:
                slope = error + DECAY * weights[name]
                squares[name] += slope * slope
                weights[name] -= RATE * slope / math.sqrt(squares[name])
    return weights


def train(rows):
    """Fit, keep the features that matter most, and fit again. Weights are in hundredths."""
    samples = [
        (found, label)
        for sentences, label in rows
        if len(sentences) == 1 or not label
        for found in sentences
    ]
    samples += [
        (set().union(*sentences), True) for sentences, label in rows if len(sentences) > 1 and label
    ]
    counts = Counter(name for found, _ in samples for name in found)
    weights = fit(samples, {name for name, count in counts.items() if count > 1})
    ranked = sorted(
        weights, key=lambda name: (-abs(weights[name]) * math.log(1 + counts[name]), name)
    )
    return {
        name: STEP * round(100 * weight / STEP)
        for name, weight in fit(samples, set(ranked[:KEPT])).items()
    }


def cross_validate(rows):
    """The model alone, cut at a probability of one half."""
    hits = said = 0
    for fold in range(FOLDS):
        weights = train([row for index, row in enumerate(rows) if index % FOLDS != fold])
        for sentences, label in rows[fold::FOLDS]:
            answer = any(sum(weights.get(name, 0) for name in found) >= 0 for found in sentences)
            hits, said = hits + (answer and label), said + answer
    real = sum(label for _, label in rows)
    return (
        f"precision {hits / said:.3f}, recall {hits / real:.3f}, F1 {2 * hits / (said + real):.3f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    rows = load(args.sentences)
    print(cross_validate(rows))
    if args.write:
        groups = defaultdict(list)
        for name, weight in sorted(train(rows).items(), key=lambda pair: (pair[1], pair[0])):
            groups[weight].append(name)
        packed = {str(weight): "|".join(names) for weight, names in groups.items() if weight}
        text = json.dumps(packed, indent=0, separators=(",", ":")) + "\n"
        (language_folder("en") / "reading" / "requests.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
