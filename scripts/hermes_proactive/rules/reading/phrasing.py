"""How much one sentence, by itself, reads like a request or a promise that somebody will wait on.

The answer is in log-odds, from a logistic regression. A language with a `reading/signs.toml` has
weights of its own, for its words and those signs. Any other is judged by what the rules found.
"""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from functools import cache
from itertools import pairwise

from hermes_proactive.model.languages import language_codes, read_table, words
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.linear import Features, damped, log_odds
from hermes_proactive.rules.reading import requests
from hermes_proactive.rules.reading.languages import language
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.sentences import Sentence

WORD = "word "  # how the name of a feature starts
PAIR = "pair "
START = "^"
END = "$"
_TOKEN = lazy(r"[a-z]+(?:'[a-z]+)?|[?!:]|\d+")
_MAX_TOKENS = 50
_LENGTH_STEP = 6  # tokens in each class of sentence length
_LONGEST_CLASS = 5
_TONE_SAMPLE = 3000  # characters
_CUES = ("obliges", "question", "optional", "you", "commit", "telling", "later", "stall")


class Purpose(StrEnum):
    """What a sentence is judged for."""

    REQUEST = auto()
    PROMISE = auto()


def model_name(purpose: Purpose, code: str) -> str:
    if _signs(code):
        return f"{purpose}_in_{code}"
    return f"{purpose}_in_any_language"


def score(purpose: Purpose, sentence: Sentence, features: Features) -> float:
    return round(log_odds(model_name(purpose, sentence.cues.code), features), 2)


def features_of(sentence: Sentence, found: Iterable[Act]) -> Features:
    """What the models weigh. `found` are the acts that the rules see in the sentence."""
    features = features_in_any_language(sentence, found)
    if _signs(sentence.cues.code):
        features |= _features_of_words(sentence)
    return features


def features_in_any_language(sentence: Sentence, found: Iterable[Act]) -> Features:
    features: Features = {"is a question": sentence.is_question, "has a link": sentence.has_link}
    for act in found:
        features[f"rules see {act.kind}"] = True
        features[f"rules see {act.kind}, how surely"] = 2 * act.confidence - 1
        features[f"rules see {act.kind}, with a deadline"] = act.due is not None
    return features


def _features_of_words(sentence: Sentence) -> Features:
    tokens = tokens_of(sentence.text)
    cue = requests.cue(sentence).name
    features: Features = {
        f"length {min(len(tokens) // _LENGTH_STEP, _LONGEST_CLASS)}": True,
        f"request cue {cue or 'none'}": True,
        "request model": 2 * requests.likelihood(sentence, cue),
    }
    for token in tokens:
        features[WORD + token] = True
    for first, second in pairwise([START, *tokens, END]):
        features[f"{PAIR}{first} {second}"] = True
    for name in _CUES:
        features[f"cue {name}"] = sentence.has(name)
    for name, pattern in _signs(sentence.cues.code).items():
        if pattern.search(sentence.text):
            features[f"sign {name}"] = True
            features[f"sign {name}, in a request"] = bool(cue)
    for name, count in _count_tone(tokens).items():
        features[f"tone {name}"] = damped(count)
    return features


def tokens_of(text: str) -> list[str]:
    """The words and marks of a plain text, with one token for every number."""
    tokens = []
    for token in _TOKEN.findall(text)[:_MAX_TOKENS]:
        if token.isdigit():
            token = "0"
        tokens.append(token)
    return tokens


@cache
def _signs(code: str) -> Mapping[str, re.Pattern[str]]:
    cues = language(code)
    path = cues.folder / "signs.toml"
    if not path.is_file():
        return {}
    return {name: cues.compile(entries) for name, entries in read_table(path).items()}


def has_own_weights(sentence: Sentence) -> bool:
    """Whether its words are weighed, so that it can be judged where no rule sees anything."""
    return bool(_signs(sentence.cues.code))


def tone_of(text: str) -> dict[str, int]:
    """How many different words of each tone a mail uses, and how many links it has."""
    sample = text[:_TONE_SAMPLE].lower()
    tone = _count_tone(_TOKEN.findall(sample))
    if "http" in sample:
        tone["links"] = sample.count("http")
    return tone


def _count_tone(tokens: Iterable[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    tones = _tones_by_word()
    for word in sorted(tones.keys() & set(tokens)):
        counts[tones[word]] = counts.get(tones[word], 0) + 1
    return counts


@cache
def _tones_by_word() -> Mapping[str, str]:
    tones = {}
    for code in language_codes():
        for tone, entries in words(code, "mail_topics").get("tones", {}).items():
            tones.update(dict.fromkeys(entries, tone))
    return tones
