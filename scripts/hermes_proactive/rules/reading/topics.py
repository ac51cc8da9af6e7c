"""What a sentence, a subject or a file is about, so that two of them can be compared.

A letter keeps no text but the few sentences that do something. To be compared all the same, it
keeps a fingerprint: short checksums of its first words, in no order.
"""

import re
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache

from hermes_proactive.model.languages import language_codes, words
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.reading.grammar import grammar
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.text import for_cues

_WORDS = "mail_topics"
_STEM = 5  # letters: "revised" and "revision" are one word
_FINGERPRINT_TEXT = 1200  # characters
_CHECKSUM_MASK = 0xFFFFF
_SHORTEST_TEXT = 4  # words; a shorter letter does not seem to be all about one shared word
_MOSTLY = 0.6

# These say what is to be done, and not to what.
_CUES_WITHOUT_TOPIC = ("ask", "commit", "redate", "chase", "stall", "remains", "stock")

_LATIN_WORD = lazy(r"[a-z]{4,}")
_HANGUL_STEM = lazy(r"(?<![\uac00-\ud7a3])[\uac00-\ud7a3]{2}")  # the first two syllables of a word
_HAN_PAIR = lazy(r"(?=([\u4e00-\u9fff]{2}))")  # every two characters, since no space ends a word
_LABEL = lazy(r"\d+|\b{month}\b", _WORDS)  # what tells "invoice 12" from "invoice 13"
_NAME_CALLED = lazy(r"^[A-ZÀ-Þ][a-zß-ÿ]+(?=[,:] )|(?<=, )[A-ZÀ-Þ][a-zß-ÿ]+(?=\W*$)")  # "Tom, ..."
_MEETING = lazy("{moment}", _WORDS)  # "lunch", "are you free"
_SAME_DAY = lazy("{same_day}", _WORDS)  # "the 1:30"
_BY_PHONE = lazy("{by_phone}", _WORDS)  # "give you a ring"
_ENDING = lazy(r"(?<=[a-z]{4}){ending}$", _WORDS)  # so that "booked" is "book"
_FILE_ENDING = lazy(r"\.\w{2,4}$")
_WORD_BREAK_IN_FILE_NAME = lazy(r"[_.-]|(?<=[a-z])(?=[A-Z])")  # "cost_model", "CostModel"


@frozen
class Topic:
    """The words of a text that name something."""

    stems: frozenset[str] = frozenset()
    things: frozenset[str] = frozenset()  # kinds that it names: a deck and slides are one kind
    labels: frozenset[str] = frozenset()  # numbers and months

    def __bool__(self) -> bool:
        return bool(self.stems or self.things)

    def joined(self, other: "Topic") -> "Topic":
        return Topic(
            stems=self.stems | other.stems,
            things=self.things | other.things,
            labels=self.labels | other.labels,
        )

    def overlaps(self, other: "Topic") -> bool:
        return bool(self.stems & other.stems or self.things & other.things)

    def excludes(self, other: "Topic") -> bool:
        """Whether the two are surely different, as slides and a contract are."""
        return bool(self.things and other.things) and not self.overlaps(other)

    def is_mostly(self, wanted: "Topic") -> bool:
        """Whether this names all or most of what `wanted` names, and no other one of its kind."""
        if self.labels and wanted.labels and self.labels.isdisjoint(wanted.labels):
            return False
        shared = len(self.stems & wanted.stems)
        if self.things & wanted.things:
            shared += 1
        return shared > 0 and shared >= _MOSTLY * len(wanted.stems)

    def occurs_in(self, letter: Letter) -> bool:
        """Whether the letter's own text uses one of these words."""
        return not self.checksums().isdisjoint(letter.fingerprint)

    def share_in(self, letter: Letter) -> float:
        """How much of this the letter's text and subject use, from 0 to 1."""
        wanted = self.checksums()
        return len(wanted & _all_checksums(letter)) / max(len(wanted), 2)

    def checksums(self) -> frozenset[int]:
        return frozenset(_checksum(word) for word in (*self.stems, *self.things))


def _checksum(word: str) -> int:
    return zlib.crc32(word.encode()) & _CHECKSUM_MASK


def _all_checksums(letter: Letter) -> frozenset[int]:
    return topic_of_subject(letter).checksums().union(letter.fingerprint)


def share_of_words(one: Letter, other: Letter) -> float:
    """How much two letters use the same words, from 0 to 1."""
    first = _all_checksums(one)
    second = _all_checksums(other)
    return len(first & second) / max(_SHORTEST_TEXT, min(len(first), len(second)))


def fingerprint(text: str, files: Iterable[str], names: Iterable[str]) -> tuple[int, ...]:
    """The checksums of what a letter is about. The `names` of its people are left out."""
    topic = _topic(for_cues(text[:_FINGERPRINT_TEXT])).joined(topic_of_files(files))
    left_out = {_checksum(_stem(name)) for name in names}
    return tuple(sorted(topic.checksums() - left_out))


@lru_cache(maxsize=4096)
def topic_of(sentence: str) -> Topic:
    """What a sentence is about, rather than what is to be done, by whom or when."""
    text = for_cues(_NAME_CALLED.sub("", sentence))
    cues = detect(text)
    for phrase in grammar(cues.code).phrases(text):
        text = text[: phrase.start].ljust(phrase.end) + text[phrase.end :]
    things = _things(text)
    for cue in _CUES_WITHOUT_TOPIC:
        text = cues[cue].sub(" ", text)
    return _topic(text).joined(Topic(things=things))


def topic_of_subject(letter: Letter) -> Topic:
    return _topic_of_title(letter.envelope.subject)


@lru_cache(maxsize=4096)
def _topic_of_title(title: str) -> Topic:
    return _topic(for_cues(bare_subject(title)))


def topic_of_files(names: Iterable[str]) -> Topic:
    stems = [_FILE_ENDING.sub("", name) for name in names]
    return _topic_of_title(_WORD_BREAK_IN_FILE_NAME.sub(" ", " ".join(stems)))


def _topic(text: str) -> Topic:
    found = _LATIN_WORD.findall(text)
    if not text.isascii():
        found += _HANGUL_STEM.findall(text) + _HAN_PAIR.findall(text)
    return Topic(
        stems=frozenset(_stem(word) for word in found if word not in _empty_words()),
        things=_things(text),
        labels=frozenset(_LABEL.findall(text)),
    )


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)[:_STEM]


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(word_list(_WORDS, "empty"))


def _things(text: str) -> frozenset[str]:
    kinds = _kinds_by_word()
    return frozenset(kinds[match[1] or match[2]] for match in _thing_pattern().finditer(text))


@cache
def _kinds_by_word() -> dict[str, str]:
    """The kind of thing that each word of any language names."""
    kinds = {}
    for code in language_codes():
        for kind, names in words(code, _WORDS).get("things", {}).items():
            kinds.update(dict.fromkeys(names, f"thing:{kind}"))
    return kinds


@cache
def _thing_pattern() -> re.Pattern[str]:
    """Finds a Latin word whole, with or without a plural s, and any other word anywhere."""
    names = sorted(_kinds_by_word(), key=len, reverse=True)
    latin = "|".join(name for name in names if name.isascii())
    others = "|".join(name for name in names if not name.isascii())
    return re.compile(rf"(?<![a-z])({latin})s?(?![a-z])|({others})")


def may_be_same_thing(one: Act, other: Act) -> bool:
    """True unless each sentence names something, and they have nothing in common."""
    first = topic_of(one.quote)
    second = topic_of(other.quote)
    return not first or not second or first.overlaps(second)


def likeness(one: str, other: str) -> float:
    """How alike two sentences are: 1 if they are the same, 0 if they have no word in common."""
    if one == other:
        return 1
    first = topic_of(one).checksums()
    second = topic_of(other).checksums()
    return len(first & second) / (len(first | second) + 1)


def is_about_meeting(text: str) -> bool:
    """Whether a sentence or a subject is about being somewhere at a time."""
    return _MEETING.search(for_cues(text)) is not None


def suggests_same_day(text: str) -> bool:
    """Whether a sentence that names no day is, by its hour or the like, about the present one."""
    return _SAME_DAY.search(for_cues(text)) is not None


def is_only_a_call(promise: Act) -> bool:
    """Whether a promise is to telephone, and to hand nothing over."""
    if _BY_PHONE.search(for_cues(promise.quote)) is None:
        return False
    return not has_cue(promise, "giving") and not topic_of(promise.quote).things


def has_cue(act: Act, cue: str) -> bool:
    """Whether the sentence of an act has a cue of its language."""
    return _has_cue(act.quote, cue)


@lru_cache(maxsize=4096)
def _has_cue(sentence: str, cue: str) -> bool:
    text = for_cues(sentence)
    return detect(text)[cue].search(text) is not None
