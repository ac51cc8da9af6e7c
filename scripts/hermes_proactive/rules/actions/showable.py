"""Which text a chat can show exactly as it is. The owner can approve nothing else."""

import re
import unicodedata

from hermes_proactive.model.people import Address
from hermes_proactive.rules.wording.neutral import neutral, visible

LONGEST_TEXT = 10_000
LONGEST_LINE = 1000
LONGEST_NAME = 80

# Hermes leaves the inside of a code fence alone on these. On the others it reads markup there too.
FENCING_PLATFORMS = ("telegram", "discord", "matrix", "mattermost", "whatsapp")

_MARKUP = re.compile(
    r"""
    (?<!\w)([*_~`]).*\1   # _emphasis_, ~struck~, `code`
    | \*.*\*              # 2*3*4
    | <.*>                # <b>
    | \]\(                # [text](target)
    | (?:^|\n)\#+[ ]      # a heading
    """,
    re.DOTALL | re.VERBOSE,
)

# What Hermes acts on anywhere in a message, and what would end our fence.
_DIRECTIVE = re.compile(r"media:|\[\[|\[silent\]|wakeagent|\]\(http|<a |```", re.IGNORECASE)

# Characters that show nothing although Unicode does not class them as controls: fillers, the blank
# Braille cell, and the variation selectors that emoji do not need.
_BLANK = re.compile(r"[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]")

# A joiner between two characters that are not Latin. It shows there, in emoji and in some scripts.
_VISIBLE_JOINER = re.compile(r"(?<=[^\0-\u024f])[\u200c\u200d](?=[^\0-\u024f])")

# Controls, format characters, surrogates, private use, and line and paragraph separators.
_HIDDEN_CATEGORIES = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")

# As much as fits one chat message with its fence.
_PIECE = re.compile(
    r"""
    .{1,1700}(?:\Z|\n)   # up to the end of the text or of a line
    | .{1,1700}[ ]       # or of a word
    | .{1700}
    """,
    re.DOTALL | re.VERBOSE,
)

_ADDRESS_PUNCTUATION = re.compile("[@<>()]")


def is_showable(text: str, platform: str = FENCING_PLATFORMS[0]) -> bool:
    """Whether the owner would see every character of a fenced text, and nothing act on it."""
    if len(text) > LONGEST_TEXT:
        return False
    if platform not in FENCING_PLATFORMS and _MARKUP.search(text):
        return False
    if _DIRECTIVE.search(text) or _BLANK.search(text):
        return False
    return not any(_is_hidden(character) for character in _VISIBLE_JOINER.sub("", text))


def _is_hidden(character: str) -> bool:
    return character not in "\n\t" and unicodedata.category(character) in _HIDDEN_CATEGORIES


def safe_line(text: str) -> str:
    """Somebody else's text as one line that can be shown. The result is also what is sent."""
    line = visible(_BLANK.sub("", text[:LONGEST_LINE]))
    line = line.replace("=?", "=？")  # in a header, this would begin an encoded word
    if is_showable(line) and "://" not in line:
        return line
    return neutral(line)


def safe_address(address: Address) -> Address:
    """An address without a name that could pass for another address, or for a second person."""
    name = safe_line(address.name)
    if _ADDRESS_PUNCTUATION.search(name) or len(name) > LONGEST_NAME:
        return Address(address.email)
    return Address(address.email, name)


def fenced(text: str) -> list[str]:
    """The whole text in code fences, in pieces that no platform splits."""
    return [f"```\n{piece}\n```" for piece in _PIECE.findall(text)]
