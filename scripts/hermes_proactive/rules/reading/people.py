"""Finds the names that a sentence addresses, and matches them with the people in a thread."""

import re
from functools import lru_cache

from hermes_proactive.model.people import Address
from hermes_proactive.rules.reading.sentences import Sentence
from hermes_proactive.rules.reading.text import lazy, plain

EVERYONE = "*"

_NAME = r"(?:(?:M[rs]s?|Dr|Prof|Mme|M|Madame|Monsieur)\.? )?[A-ZÀ-Þ][\w'-]{1,20}(?: [A-ZÀ-Þ][\w'-]{1,20})?"
_NAMES = rf"{_NAME}(?:(?:, ?| ?/ ?| and | et | & ){_NAME}){{0,3}}"
_CALLED = lazy(
    rf"(?:^(?:(?:And|Also|Et|So|But),? )?|[,;-] )({_NAMES})"
    r"(?: ?[,:–—-](?!\w)|[!.]?$| ?\?| (?=(?:[Cc]an|[Cc]ould|would|will) you|please|pls|tu |vous |peux|pou[rv]))"
    rf"|@(\w{{2,20}})(?![\w.]*\.\w)|\b(?:[Cc]an|[Cc]ould) ({_NAME}) "
)
_CALLED_KO = lazy(
    r"(?<!\w)([가-힣]{1,4}?|[A-Za-z]{2,20}) ?(?:(?:[팀과부차실]장|대리|대표|이사|매니저|선생|교수|책임)?님|씨)"
    r"(?=[,.~!]|$|께서|께는|께$|은|는| (?!드림))"
)
_CALLED_ZH = lazy(
    r"(?:^|[，,；;]|@|请|麻烦)\s?([A-Za-z]{2,20}|[一-鿿]{1,3}?)\s?"
    r"(?:老师|经理|总监|总|工|女士|先生|姐|哥)?(?:[你您]|好?[，,：:]|好?$|\s|负责|帮)"
)
_GROUP = lazy(r"\b(?:all|both|everyone|everybody|team|folks|guys|tous|toutes)\W*$|여러분|大家|各位")
_TITLES = frozenset(
    {"mr", "mrs", "ms", "dr", "prof", "mme", "m", "madame", "monsieur", "and", "et", "the", "de"}
)
_ONSETS = "ggnddrmbbss jjcgtph"
_CODAS = {4: "n", 8: "r", 16: "m", 21: "ng"}
_MAX_NAMES = 6


def called(sentence: Sentence) -> tuple[str, ...]:
    """Words that stand where a sentence would put the name of its addressee. Most are not names at all."""
    raw = sentence.raw[:300]
    greeting = sentence.cues["greeting"].match(sentence.text)
    names: list[str] = []
    if greeting and sentence.cues.spaced:
        rest = re.split(
            r"[.!?:]\s|, (?=[a-z]|I\b)", sentence.text[greeting.end() : 60].replace(". ", " ")
        )[0]
        names = [EVERYONE] if _GROUP.search(rest) else [" ".join(re.findall(r"\w+", rest)[:4])]
    if sentence.cues.spaced:
        found = ["".join(groups) for groups in _CALLED.findall(raw)]
    else:
        found = (_CALLED_KO if sentence.cues.code == "ko" else _CALLED_ZH).findall(raw)
        names += [EVERYONE] * bool(_GROUP.search(raw[:8]))
    return tuple(name for name in [*map(plain, found), *names] if name)[:_MAX_NAMES]


def named(names: tuple[str, ...], people: list[Address]) -> list[Address]:
    """The people meant by the first of the names that means anyone. Empty for a whole group, or for no one."""
    for name in names:
        if name == EVERYONE:
            return []
        words = [word for word in re.findall(r"\w+", name) if word not in _TITLES]
        if found := [
            person for person in people if any(_answers_to(person, word) for word in words)
        ]:
            return found
    return []


def _answers_to(person: Address, word: str) -> bool:
    known = _words(person)
    if word in known:
        return True
    if word.isascii():  # "Dan" for Daniel
        return len(word) >= 3 and word != "all" and any(name.startswith(word) for name in known[:1])
    if "가" <= word[0] <= "힣" and len(word) > 1 and _sound(_romanised(word)) in map(_sound, known):
        return True
    short = word.lstrip("小老阿")
    return any(
        not name.isascii() and (name[0] == short or (len(word) > 1 and name.endswith(word)))
        for name in known
    )


@lru_cache(maxsize=512)
def _words(person: Address) -> tuple[str, ...]:
    words = re.findall(
        r"[^\W\d_]+", plain(f"{person.name[:80]} {person.email.partition('@')[0][:80]}")
    )
    return tuple(word for word in words if len(word) > 1 and word not in _TITLES)


def _romanised(word: str) -> str:
    codes = [ord(letter) - ord("가") for letter in word if "가" <= letter <= "힣"]
    return "".join(_ONSETS[code // 588].strip() + "a" + _CODAS.get(code % 28, "") for code in codes)


def _sound(word: str) -> str:
    """Enough of a spelling to match "다나" and "데이나" with "Dana"."""
    return re.sub(
        r"(.)\1", r"\1", re.sub("[aeiouyw]+", ".", word.translate(str.maketrans("lkvf", "rgbp")))
    )
