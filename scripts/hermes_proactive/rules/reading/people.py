"""Finds the names that a sentence addresses, and matches them with the people in a thread."""

import re
from functools import lru_cache

from hermes_proactive.model.people import Address
from hermes_proactive.rules.reading import hangul
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.text import plain

EVERYONE = "*"  # in place of a name, for "Hi all"

_WORDS = "mail_names"
_MAX_NAMES = 6
_MAX_SENTENCE = 300  # characters in which names are looked for
_MAX_GREETING = 60
_MAX_GREETED_WORDS = 4
_GROUP_REACH = 8  # where words are not spaced, a group is addressed in the first characters
_MAX_NAME = 80
_MIN_NICKNAME = 3
_FEWEST_NAME_WORDS = 2
_MOST_NAME_WORDS = 4
_NAME_START = 4  # letters of a name that an address may be cut to

_CAPITALISED = r"[A-ZÀ-Þ][\w'-]{1,20}"
_NAME = r"(?:{title}\.? )?" + f"{_CAPITALISED}(?: {_CAPITALISED})?"  # "Dr. Dana Weiss"
_NAMES = _NAME + "(?:(?:,? {and} |, ?| ?/ ?| & )" + _NAME + "){0,3}"  # "Dana, Tom and Lena"
_CLAUSE_START = "(?:^(?:{opener},? )?|[,;-] )"
_AFTER_A_CALL = r"(?: ?[,:–—-](?!\w)|[!.]?$| ?\?| (?={request_start}))"

_SET_APART = f"{_CLAUSE_START}({_NAMES}){_AFTER_A_CALL}"  # "Dana, could you ..."
_AT_SIGN = r"@(\w{2,20})(?![\w.]*\.\w)"  # "@dana", but not "tom@example.com"
_AFTER_A_MODAL = r"\b{modal} (" + _NAME + ") "  # "Could Dana ..."
_CALLED = lazy(f"{_SET_APART}|{_AT_SIGN}|{_AFTER_A_MODAL}", _WORDS)
# "Dana Weiss, our architect"
_SPOKEN_OF = lazy(f"{_CAPITALISED} {_CAPITALISED}," + " {description} ", _WORDS)

_GROUP = lazy(r"\b{everyone}\W*$|{everyone_unspaced}", _WORDS)
_END_OF_GREETING = lazy(r"[.!?:]\s|, (?=[a-z])")
_DESK = lazy("(?<![a-z]){desk}", _WORDS)  # "list-owner", but not "hollister"
_WORD = lazy(r"\w+")
_LETTERS = lazy(r"[^\W\d_]+")


def called(sentence: Sentence) -> tuple[str, ...]:
    """Words that stand where a sentence would put the name of its addressee.

    Most are not names at all: only `named` can tell, by the people in the thread.
    """
    raw = sentence.raw[:_MAX_SENTENCE]
    if sentence.cues.addressee:
        names = [plain(name) for name in sentence.cues.addressee.findall(raw)]
        if _GROUP.search(raw[:_GROUP_REACH]):
            names.append(EVERYONE)
    else:
        names = [plain("".join(groups)) for groups in _CALLED.findall(_SPOKEN_OF.sub("", raw))]
        names.append(_greeted(sentence))
    found = [name for name in names if name]
    return tuple(found[:_MAX_NAMES])


def _greeted(sentence: Sentence) -> str:
    """The words after a greeting: the "dana" of "Hi Dana,". Empty if there are none."""
    greeting = sentence.cues["greeting"].match(sentence.text)
    if greeting is None:
        return ""
    rest = sentence.text[greeting.end() : _MAX_GREETING].replace(". ", " ")
    greeted = _END_OF_GREETING.split(rest)[0]
    if _GROUP.search(greeted):
        return EVERYONE
    return " ".join(_WORD.findall(greeted)[:_MAX_GREETED_WORDS])


def named(names: tuple[str, ...], people: list[Address]) -> list[Address]:
    """The people meant by the first of the names that means anyone.

    Empty for a whole group, or for no one.
    """
    for name in names:
        if name == EVERYONE:
            return []
        words = _name_words(_WORD, name)
        found = [person for person in people if _answers_to_any(person, words)]
        if found:
            return found
    return []


def looks_like_a_person(sender: Address) -> bool:
    """Whether a sender has a name of two or three words, and an address that is made from it."""
    name = _name_words(_LETTERS, plain(sender.name[:_MAX_NAME]))
    mailbox, _, _ = sender.email.partition("@")
    if not sender.name.isascii():
        return True  # the address is then spelt in other letters
    if not _FEWEST_NAME_WORDS <= len(name) <= _MOST_NAME_WORDS:
        return False
    return any(len(word) >= _MIN_NICKNAME and word[:_NAME_START] in mailbox for word in name)


def is_desk(sender: Address) -> bool:
    """Whether an address is that of a role, such as "support", rather than of a person."""
    mailbox, _, _ = sender.email.partition("@")
    return _DESK.search(mailbox[:_MAX_NAME]) is not None


def is_myself(name: str) -> bool:
    """Whether a word stands for the writer, as in the line of minutes "Me: spec by Friday"."""
    return name in word_list(_WORDS, "myself")


def _answers_to_any(person: Address, words: list[str]) -> bool:
    known = _known_words(person)
    return any(_is_called(word, known) for word in words)


def _is_called(word: str, known: tuple[str, ...]) -> bool:
    """Whether a word may be used for someone whose name and address have the `known` words."""
    if word in known:
        return True
    if word.isascii():
        return bool(known) and _is_nickname(word, first_name=known[0])
    is_hangul = len(word) > 1 and hangul.is_syllable(word[0])
    for name in known:
        if is_hangul and hangul.sounds_like(word, name):
            return True
        if not name.isascii() and _is_part_of_unspaced_name(word, name):
            return True
    return False


def _is_nickname(word: str, first_name: str) -> bool:
    """Whether it is like "Dan" for Daniel."""
    if len(word) < _MIN_NICKNAME or word in word_list(_WORDS, "not_a_nickname"):
        return False
    return first_name.startswith(word)


def _is_part_of_unspaced_name(word: str, name: str) -> bool:
    """Whether a word is the family name, which is the first character, or the given name."""
    prefixes = "".join(word_list(_WORDS, "familiar_prefix"))
    if word.lstrip(prefixes) == name[0]:
        return True
    return len(word) > 1 and name.endswith(word)


@lru_cache(maxsize=512)
def _known_words(person: Address) -> tuple[str, ...]:
    """The words of someone's name, then those of their address before the at sign."""
    mailbox, _, _ = person.email.partition("@")
    text = plain(f"{person.name[:_MAX_NAME]} {mailbox[:_MAX_NAME]}")
    return tuple(word for word in _name_words(_LETTERS, text) if len(word) > 1)


def _name_words(word_pattern: re.Pattern[str], text: str) -> list[str]:
    """The words of a plain text, without titles and small words."""
    ignored = word_list(_WORDS, "not_a_name")
    return [word for word in word_pattern.findall(text) if word not in ignored]
