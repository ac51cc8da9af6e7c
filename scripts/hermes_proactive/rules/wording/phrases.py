"""Phrase files: INI files whose sections are topics and whose values are Jinja templates."""

from collections.abc import Mapping
from configparser import RawConfigParser
from functools import cache

from hermes_proactive.model.languages import phrase_files

Phrases = Mapping[str, str]  # a template for each `TOPIC.NAME`


@cache
def parse_phrases(text: str) -> Phrases:
    """The phrases of one file. Raises `configparser.Error` if it is not INI."""
    parser = RawConfigParser(strict=False)
    parser.read_string(text)
    phrases = {}
    for topic in parser.sections():
        for name, template in parser[topic].items():
            phrases[f"{topic}.{name}"] = template
    return phrases


@cache
def shipped(language: str) -> Phrases:
    """Every phrase that ships for a language."""
    phrases: dict[str, str] = {}
    for text in phrase_files(language):
        phrases.update(parse_phrases(text))
    return phrases
