"""The one place where foreign text is made harmless for Hermes and for chat markup.

Characters are swapped for look-alikes rather than escaped, because no escape means the same on
every platform.
"""

import re
import unicodedata

LONGEST = 400  # characters of one value; nothing that we word needs more
_LONG_WORD = 12

# Control characters, those that hide or reorder text, and halves of surrogate pairs.
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs")
# Those of them that only shape or order the characters beside them.
_SPELLS = re.compile(r"[\u200c-\u200f\U000e0020-\U000e007f]")

# "https://a.example/x", "www.a.example", "mailto:a@b.example", "tel:123"
_URL = re.compile(r"\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.|mailto:|tel:)\S*", re.IGNORECASE)

# The dot in "evil.example", which most apps turn into a live link. A mail address is matched
# first, and as a whole, so that its dots are left alone.
_DOTTED_NAME = re.compile(r"[\w.+-]*@[\w.-]+|(?<=[^\W_])(?P<dot>\.)(?=[^\W\d_]{2})")
_DOT_LOOK_ALIKE = "․"

_MARKUP_LOOK_ALIKES = str.maketrans("<>[]*`|\\", "‹›()∗ʼ¦∖")

# Signs that act only at the edge of a word: "_emphasis_", "/command", "@mention", "~strike~".
_AT_WORD_EDGE = re.compile(r"(?<![^\W_])[_/@~]|[_~](?![^\W_])")
_EDGE_LOOK_ALIKES = str.maketrans("_/@~", "＿∕＠∼")

# What Hermes or a platform would act on, and what takes its place.
_DIRECTIVES = (
    # "MEDIA:" attaches a file.
    (re.compile(r"(media\s*):", re.IGNORECASE), r"\1："),
    # "[[" opens a directive, and "[SILENT]" suppresses the message.
    (re.compile(r"\[(?=\[|silent\])", re.IGNORECASE), "("),
    # "wakeAgent" is read from a cron script's output.
    (re.compile(r"(wake)(agent)", re.IGNORECASE), r"\1 \2"),
    # "[text](url)" hides where a link leads.
    (re.compile(r"\](?=\()"), "] "),
    # "<a ", "<@user>" and "<#channel>" are tags and mentions.
    (re.compile(r"<(?=[a-z/!@#])", re.IGNORECASE), "‹"),
)


class Worded(str):
    """Text that our own templates or code made, and that is inserted as it is."""

    __slots__ = ()


def visible(text: str) -> str:
    """The text as one line, without control characters or those that hide or reorder text."""
    kept = "".join(filter(_is_visible, text))
    return " ".join(kept.split())


def one_line(text: str) -> str:
    """Like `visible`, but keeps the joiners that emoji and some scripts are spelled with."""
    kept = [character for character in text if _is_visible(character) or _SPELLS.match(character)]
    return " ".join("".join(kept).split())


def as_typed(text: str) -> Worded:
    """The owner's own words, with their links and signs, less only what Hermes would act on."""
    return Worded(disarm(one_line(text)))


def disarm(text: str) -> str:
    """Remove what Hermes would act on.

    This is applied to every whole message, since harmless parts can join into a directive.
    """
    for pattern, replacement in _DIRECTIVES:
        text = pattern.sub(replacement, text)
    return text


def shorten(text: str, length: int) -> str:
    """The text, cut to end in an ellipsis if it is longer than `length`."""
    if len(text) <= length:
        return text
    end = text.rfind(" ", max(1, length - _LONG_WORD), length)  # between words, where it can be
    if end < 0:
        end = length - 1
    return text[:end].rstrip() + "…"


def neutral(text: str) -> str:
    """Foreign text as one line that is no link, markup, command, mention or directive."""
    text = visible(text[: LONGEST * 4])  # the rest would be cut anyway
    text = _URL.sub("(link)", text)
    text = shorten(text, LONGEST)
    text = text.translate(_MARKUP_LOOK_ALIKES)
    text = _AT_WORD_EDGE.sub(_swap_edge_sign, text)
    text = _DOTTED_NAME.sub(_swap_dot, text)
    return disarm(text)


def _is_visible(character: str) -> bool:
    return character.isspace() or unicodedata.category(character) not in _INVISIBLE_CATEGORIES


def _swap_edge_sign(found: re.Match[str]) -> str:
    return found[0].translate(_EDGE_LOOK_ALIKES)


def _swap_dot(found: re.Match[str]) -> str:
    if found["dot"]:
        return _DOT_LOOK_ALIKE
    return found[0]
