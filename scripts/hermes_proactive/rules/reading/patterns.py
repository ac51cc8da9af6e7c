"""Regular expressions that take their words from the language folders, and compile late.

Quoted history, subjects and names come in any language, whatever the mail is written in. So a
word list here holds the entries of every language together.
"""

import re
from functools import cache
from typing import cast

from hermes_proactive.model.languages import LANGUAGES, read_table, words_in_any_language

# Words that mail programs write in languages which have no folder.
OTHER_LANGUAGES = LANGUAGES / "other_languages.toml"

# The name of a list or of a shared piece, in braces: "{reply_prefix}".
PLACEHOLDER = r"\{([a-z_]+)\}"
# A bracket that opens an ordinary group: the one in "(a|b)", but none in "(?=a)" or "\(".
_ORDINARY_GROUP = r"(?<!\\)\((?!\?)"
NOTHING = "(?!)"  # never matches


@cache
def word_list(topic: str, name: str) -> tuple[str, ...]:
    """The entries of one list in every language's `words/TOPIC.toml`."""
    others = read_table(OTHER_LANGUAGES).get(topic, {})
    return (*words_in_any_language(topic, name), *others.get(name, ()))


def any_word(topic: str, name: str) -> str:
    """A pattern that matches any entry of a word list, and captures nothing."""
    entries = word_list(topic, name)
    if not entries:
        raise KeyError(f"No language has the list {name} in words/{topic}.toml")
    alternatives = "|".join(entries)
    return without_captures(f"({alternatives})")


def without_captures(pattern: str) -> str:
    """Make ordinary groups non-capturing, so that the data files can do without "(?:"."""
    return re.sub(_ORDINARY_GROUP, "(?:", pattern)


def lazy(source: str, topic: str = "") -> re.Pattern[str]:
    """A pattern that is compiled on first use, because most runs read no mail.

    With a `topic`, each `{name}` in it stands for any entry of that topic's list of that name.
    """
    return cast("re.Pattern[str]", _LazyPattern(source, topic))


class _LazyPattern:
    """Stands in for a compiled pattern, and keeps each of its methods once it is asked for."""

    def __init__(self, source: str, topic: str) -> None:
        self._source = source
        self._topic = topic

    def __getattr__(self, name: str) -> object:
        source = self._source
        if self._topic:
            source = re.sub(PLACEHOLDER, self._words_for, source)
        value = getattr(re.compile(source), name)
        setattr(self, name, value)
        return value

    def _words_for(self, placeholder: re.Match[str]) -> str:
        return any_word(self._topic, placeholder[1])
