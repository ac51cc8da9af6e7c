"""Separates what the sender wrote from the history that their mail program added.

Lines are compared by their heads: their beginnings, stripped and in lower case.
"""

from hermes_proactive.rules.reading.attributions import line_after_attribution, quote_follows
from hermes_proactive.rules.reading.history import is_one_line_header, start_of_history
from hermes_proactive.rules.reading.patterns import lazy, word_list

_WORDS = "mail_quoting"
_MAX_TEXT = 60_000
_MAX_LINES = 2000
_MAX_HEAD = 400  # no header or attribution is longer
_QUOTE_REACH = 4  # lines after an attribution in which its quote must start
_ANSWER_REACH = 12  # lines after "Sent from my phone" in which the mail may still go on
_WRAPPED_QUOTE = 60  # a quoted line longer than this may have been wrapped again
_OVERLONG_QUOTE = 80  # and one longer than this surely was

_ESCAPED_FROM = ">from "  # how an mbox file stores a line that starts with "From "
_SIGNATURE_MARK = "--"
_RULE = lazy(r"[-_=*]{4,}$")  # "________"
_TITLED_RULE = lazy("-{3,}.{,40}-{3}")  # "--- Earlier mail ---"
_QUOTED_FULL_STOP = lazy(r"[.?!][\"')]$")  # 'he said."'
_DEVICE = lazy(r"{device}[^.,?!<]{0,36}(?:<.*>|\.)?$", _WORDS)  # "sent from my phone"


def own_text(text: str) -> str:
    """The sender's words, with their answers between quoted lines and their signature."""
    text = text[:_MAX_TEXT].replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")[:_MAX_LINES]
    return _Sifter(lines).own_text()


class _Sifter:
    """Walks down a mail and keeps the sender's lines."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._heads = [line[:_MAX_HEAD].strip().lower() for line in lines]
        self._kept: list[str] = []
        self._kept_before_answer = 0  # how many lines had been kept when the last quote ended

    def own_text(self) -> str:
        index: int | None = 0
        while index is not None and index < len(self._lines):
            index = self._sift(index)
        self._drop_footer_after_quote()
        while self._kept and _says_nothing(self._kept[-1]):
            self._kept.pop()
        return "\n".join(self._kept).strip()

    def _sift(self, index: int) -> int | None:
        """Keep or skip what starts on a line. Returns the next line, or None at the end."""
        head = self._heads[index]
        if not head:
            self._kept.append("")
            return index + 1

        if _is_quoted(head):
            self._kept.append("")
            self._kept_before_answer = len(self._kept)
            return self._end_of_quote(index)

        history = start_of_history(self._heads, index)
        if history is not None:
            self._drop_top_of_history(index - history)
            return None

        if _DEVICE.match(head) and any(self._kept):
            if self._goes_on_after(index):
                return index + 1
            return None

        after = line_after_attribution(self._heads, index)
        if after is not None:
            if quote_follows(self._heads, after, _QUOTE_REACH):
                return after
            return None  # the old mail has no marks, so nothing below can be told from it

        self._kept.append(self._lines[index])
        return index + 1

    def _end_of_quote(self, first: int) -> int:
        """The first line after the quote that starts at `first`."""
        for index in range(first + 1, len(self._heads)):
            if not self._heads[index].startswith(">") and not self._is_overflow(index):
                return index
        return len(self._heads)

    def _is_overflow(self, index: int) -> bool:
        """Whether an unmarked line is the rest of a long quoted one that was wrapped again."""
        above = self._heads[index - 1]
        if not self._heads[index] or not _stops_in_mid_sentence(above):
            return False
        if len(above) > _OVERLONG_QUOTE or quote_follows(self._heads, index + 1, 1):
            return True
        first_letter = self._lines[index].lstrip()[:1]
        return not first_letter.isupper()

    def _goes_on_after(self, index: int) -> bool:
        """Whether a postscript follows, or quotes that may have answers between them."""
        starts = (">", *word_list(_WORDS, "postscript_start"))
        following = self._heads[index : index + _ANSWER_REACH]
        return any(head.startswith(starts) for head in following)

    def _drop_top_of_history(self, count: int) -> None:
        """Give up the last lines kept, which have turned out to belong to an older mail."""
        own_lines = max(len(self._kept) - count, self._kept_before_answer)
        del self._kept[own_lines:]
        if self._kept and _TITLED_RULE.fullmatch(self._kept[-1].strip()):
            self._kept.pop()

    def _drop_footer_after_quote(self) -> None:
        """What follows the last quote is no answer if it starts with a rule or with "--"."""
        if not self._kept_before_answer:
            return
        tail = self._kept[self._kept_before_answer :]
        first = next(filter(None, map(str.strip, tail)), "")
        if first == _SIGNATURE_MARK or _RULE.match(first):
            del self._kept[self._kept_before_answer :]


def _is_quoted(head: str) -> bool:
    if not head.startswith(">") or head.startswith(_ESCAPED_FROM):
        return False
    return not is_one_line_header(head)


def _stops_in_mid_sentence(head: str) -> bool:
    if len(head) <= _WRAPPED_QUOTE or head[-1] in ".?!？。":
        return False
    return not _QUOTED_FULL_STOP.search(head)


def _says_nothing(line: str) -> bool:
    """Whether a line is empty, a rule, or "Sent from my phone"."""
    line = line.strip()
    return not line or bool(_RULE.match(line) or _DEVICE.match(line.lower()))
