"""The open to-dos in a Markdown text."""

import re

LONGEST_TODO = 200  # characters

_NOT_SHOWN_AS_TEXT = re.compile(
    r"""
    ^[ \t]* (```|~~~) .*? (?:\1|\Z)   # a fenced block of code
    | <!-- .*? (?:-->|\Z)             # a comment
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)

# "- [ ] Call Tom", "> 1. [ ] Call Tom"
_OPEN_TODO = re.compile(
    r"""
    ^[ \t>]*
    (?:[-*+]|\d+[.)]) [^\S\n]+   # a bullet or a number
    \[ [^\S\n] \] [^\S\n]+       # an empty box
    (\S.*)
    """,
    re.MULTILINE | re.VERBOSE,
)

# The target of "[a link](url)", brackets, and the signs of "*emphasis*" and "`code`".
_MARKUP = re.compile(r"\]\([^)]*\)|[][*`]")


def todos_in(markdown: str) -> list[str]:
    """The text of each unticked box, without its markup."""
    shown = _NOT_SHOWN_AS_TEXT.sub("", markdown)
    todos = []
    for todo in _OPEN_TODO.findall(shown):
        plain = _MARKUP.sub("", todo[:LONGEST_TODO])
        todos.append(" ".join(plain.split()))
    return todos
