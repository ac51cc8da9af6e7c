"""A language is a folder of data under `templates/languages`. Standard library only.

phrases/   what we say, as Jinja templates
errors/    the cause and the fix of each problem
words/     word lists, one file for each part of the product that needs some
reading/   the cues and date rules by which mail is read
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from hermes_proactive.model.shipped import TEMPLATES

LANGUAGES = TEMPLATES / "languages"
ENGLISH = "en"


@cache
def language_codes() -> tuple[str, ...]:
    """Every language that has a folder, English first."""
    codes = {folder.name for folder in LANGUAGES.iterdir() if folder.is_dir()}
    return (ENGLISH, *sorted(codes - {ENGLISH}))


def language_folder(code: str) -> Path:
    return LANGUAGES / code


@cache
def read_table(path: Path) -> dict[str, Any]:
    """The content of one shipped TOML file."""
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def phrase_files(code: str) -> list[str]:
    """The text of the phrases that all languages share, and then of each of this language's."""
    paths = [TEMPLATES / "shared.ini"]
    paths.extend(sorted((language_folder(code) / "phrases").glob("*.ini")))
    return [path.read_text(encoding="utf-8-sig") for path in paths]


def words(code: str, topic: str) -> dict[str, Any]:
    """One language's word lists on a topic. Empty where the language needs none."""
    path = language_folder(code) / "words" / f"{topic}.toml"
    if not path.is_file():
        return {}
    return read_table(path)


@cache
def words_in_any_language(topic: str, name: str) -> tuple[str, ...]:
    """One word list with the entries of every language, for text whose language is not known."""
    found: list[str] = []
    for code in language_codes():
        found.extend(words(code, topic).get(name, ()))
    return tuple(found)


def pattern_for_any(topic: str, name: str) -> str:
    """A pattern that matches any entry, in any language, of a list of regular expressions."""
    entries = dict.fromkeys(words_in_any_language(topic, name))
    never_matches = "(?!)"
    return f"(?:{'|'.join(entries) or never_matches})"
