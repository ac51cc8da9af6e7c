"""Turns the lines of a mail into paragraphs: the signature goes, and wrapped lines are joined."""

from hermes_proactive.rules.reading.languages import Language, language, script_of
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.text import plain

_WORDS = "mail_sentences"
_SIGNATURE_MARK = "--"
_MAX_SIGN_OFF = 29
_MAX_NAME_WORDS = 4
_NAME_SAMPLE = 80
_POSTSCRIPT_LINES = 6

# The shortest line that may have been wrapped by a mail program.
_FEWEST_CELLS = 3
_WRAPPED = 45
_WRAPPED_IN_WIDE_LETTERS = 29
_WRAPPED_BEFORE_LOWER_CASE = 21
_SCRIPT_SAMPLE = 12  # characters at the end of a line
_FINAL_MARKS = ".?!:。？！：~"

_BULLET = lazy(r"(?:[-*•·–]|\(?\d\d?[.)]|[a-z]\))\s")  # "- ", "1. ", "a) "
_POSTSCRIPT = lazy("(?i){postscript}", _WORDS)
# What a name does not have: punctuation, a word with a full stop, a verb ending or a bullet.
_SIGN_OF_PROSE = lazy(r"[?!:,，。？！]|\w{3}\.$|{final_letter}$|^[-*]", _WORDS)


def paragraphs(own: str, cues: Language, sender: str) -> list[str]:
    """The paragraphs and list items of the sender's words, each on one line."""
    lines = [" ".join(_with_cell_borders(line).split()) for line in own.split("\n")]
    return _unwrapped(without_signature(lines, cues, sender))


def _with_cell_borders(line: str) -> str:
    """A row of a pasted table has tabs between its cells."""
    cells = [cell for cell in line.split("\t") if cell.strip()]
    if len(cells) < _FEWEST_CELLS:
        return line
    return " | ".join(cells)


def without_bullet(paragraph: str) -> str:
    bullet = _BULLET.match(paragraph)
    if bullet is None:
        return paragraph
    return paragraph[bullet.end() :]


def without_signature(lines: list[str], cues: Language, sender: str) -> list[str]:
    """The lines above the signature, and any postscript below it."""
    start = _signature_start(lines, cues, sender)
    if start is None:
        return lines
    body = lines[:start]
    for index in range(start, len(lines)):
        if _POSTSCRIPT.match(lines[index]):
            return [*body, "", *lines[index : index + _POSTSCRIPT_LINES]]
    return body


def _signature_start(lines: list[str], cues: Language, sender: str) -> int | None:
    """The line of "--", of a closing formula, or of the sender's name."""
    names = {sender, *sender.replace(",", " ").split()} - {""}
    filled = [index for index, line in enumerate(lines) if line]
    for place, index in enumerate(filled):
        line = lines[index]
        if line == _SIGNATURE_MARK:
            return index
        if place == 0:  # a mail may be nothing but "Thanks"
            continue

        name, _, _ = line.partition(" |")  # "Tom | Sales"
        if name.lstrip("- ") in names:
            return index

        # A closing formula has a name under it, while thanks in mid-mail have a sentence.
        below = ""
        if place + 1 < len(filled):
            below = lines[filled[place + 1]]
        if _is_sign_off(line, cues) and _could_be_name(below):
            return index
    return None


def _is_sign_off(line: str, cues: Language) -> bool:
    if len(line) > _MAX_SIGN_OFF:
        return False
    text = " " + plain(line).rstrip(" ,.!~")
    start = 1
    if cues.spaced:  # the cue itself matches the leading space
        start = 0
    return cues["sign_off"].fullmatch(text, start) is not None


def _could_be_name(line: str) -> bool:
    if line.count(" ") >= _MAX_NAME_WORDS:
        return False
    return not _SIGN_OF_PROSE.search(line[:_NAME_SAMPLE])


def _unwrapped(lines: list[str]) -> list[str]:
    """Join each line to the one that it continues, and drop the empty ones."""
    joined: list[str] = []
    previous = ""
    for line in lines:
        if line and _continues(previous, line):
            joined[-1] += _joint(previous) + line
        elif line:
            joined.append(line)
        previous = line
    return joined


def _continues(previous: str, line: str) -> bool:
    """Whether a line goes on from a long one that stopped in mid-sentence."""
    if script_of(previous[-_SCRIPT_SAMPLE:]):
        shortest = _WRAPPED_IN_WIDE_LETTERS
    elif line[0].islower():
        shortest = _WRAPPED_BEFORE_LOWER_CASE
    else:
        shortest = _WRAPPED
    if len(previous) < shortest:
        return False
    last = previous[-1]
    if last in _FINAL_MARKS or last in word_list(_WORDS, "final_letter"):
        return False
    return not _BULLET.match(line) and "|" not in line


def _joint(previous: str) -> str:
    """What takes the place of the line break after a wrapped line."""
    script = script_of(previous[-_SCRIPT_SAMPLE:])
    if script and not language(script).space_between_lines:
        return ""
    return " "
