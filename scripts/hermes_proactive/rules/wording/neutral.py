"""The one place where foreign text is made harmless for Hermes and for chat markup.

Characters are swapped for look-alikes rather than escaped, because no escape means the same on every platform.
"""

import re
import unicodedata

LONGEST = 400  # of one value; nothing that we word needs more

_URL = re.compile(r"\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.|mailto:|tel:)\S*", re.IGNORECASE)
# A dotted name becomes a live link in most apps. An address is left as it is.
_DOTTED = re.compile(r"[\w.+-]*@[\w.-]+|(?<=[^\W_])(\.)(?=[^\W\d_]{2})")
_MARKUP = str.maketrans("<>[]*`|\\", "‹›()∗ʼ¦∖")
_AT_WORD_EDGE = re.compile(
    r"(?<![^\W_])[_/@~]|[_~](?![^\W_])"
)  # emphasis, commands, mentions and paths
_EDGE = str.maketrans("_/@~", "＿∕＠∼")
_DIRECTIVES = (
    (re.compile(r"(media\s*):", re.IGNORECASE), r"\1："),
    (re.compile(r"\[(?=\[|silent\])", re.IGNORECASE), "("),
    (re.compile(r"(wake)(agent)", re.IGNORECASE), r"\1 \2"),
    (re.compile(r"\](?=\()"), "] "),
    (re.compile(r"<(?=[a-z/!@#])", re.IGNORECASE), "‹"),
)


class Worded(str):
    """Text that our own templates or code made, and that is inserted as it is."""

    __slots__ = ()


def visible(text: str) -> str:
    """One line, without control characters or those that hide or reorder text."""
    return " ".join(
        "".join(
            c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
        ).split()
    )


def disarm(text: str) -> str:
    """Remove what Hermes would act on. Applied to every whole message, since harmless parts can join into one."""
    for pattern, replacement in _DIRECTIVES:
        text = pattern.sub(replacement, text)
    return text


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def neutral(text: str) -> str:
    """Foreign text as one line that is no link, markup, command, mention or directive."""
    text = shorten(_URL.sub("(link)", visible(text[: LONGEST * 4])), LONGEST).translate(_MARKUP)
    text = _AT_WORD_EDGE.sub(lambda found: found[0].translate(_EDGE), text)
    return disarm(_DOTTED.sub(lambda found: "․" if found[1] else found[0], text))
