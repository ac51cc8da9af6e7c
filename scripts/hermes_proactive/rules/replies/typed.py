"""What the sender typed, without what their platform or Hermes has added to it.

The plugin runs this inside Hermes, so it stays on the standard library.
"""

import html
import re

from hermes_proactive.model.platforms import platform_named

_SUBJECT_LINE = r"\A\[Subject: .*\]\s*"
# Slack's markup. A sender's own < and > arrive escaped, so these are never their text.
_MENTION_AT_START = r"\A\s*<@\w+>"  # <@U024BE7LH>
_LINK = r"<(?:(?:https?|mailto|tel):[^|>]*\||(?=https?:))([^>]*)>"  # <mailto:a@b.org|a@b.org>


def typed_text(platform: str, text: str, own_text: str | None) -> str:
    """`text` is Hermes's. `own_text` is that of the platform's own message, if it has one."""
    facts = platform_named(platform)
    if facts.is_mail:
        return re.sub(_SUBJECT_LINE, "", text)
    if facts.doubles_text and own_text is not None:
        plain = re.sub(_MENTION_AT_START, "", own_text)
        plain = re.sub(_LINK, r"\1", plain)
        return html.unescape(plain).strip()
    return text


def surely_typed(platform: str, text: str) -> str:
    """As much of a message as needs no reader of mail: of a mail, its first line."""
    if platform_named(platform).is_mail:
        return text.lstrip().partition("\n")[0]
    return text


def quoted_in_mail(text: str) -> str:
    """The lines of a mail that quote an earlier one."""
    return "\n".join(line for line in text.splitlines() if line.startswith(">"))
