"""How learning compares names and titles. The words are in each language's `learning.toml`."""

import re

from hermes_proactive.model.languages import pattern_for_any

_VAGUE = pattern_for_any("learning", "vague_words")

# A letter of a script in which two letters make a word, and three a full name.
DENSE_LETTER = pattern_for_any("learning", "dense_letters")

# Three or more letters ("budget"), or two dense ones.
_WORD = rf"[^\W\d]{{3,}}|{DENSE_LETTER}{{2}}"


def telling_words(text: str) -> set[str]:
    """The words that say who or what a text is about: "tom" in "Call with Tom"."""
    without_vague = re.sub(_VAGUE, " ", text.casefold())
    return set(re.findall(_WORD, without_vague))
