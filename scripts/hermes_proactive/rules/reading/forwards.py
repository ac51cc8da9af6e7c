"""The deadline in a mail that somebody forwards with hardly a word of their own."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.model.acts import REQUESTS, ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading import acts
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.sentences import Sentence, split
from hermes_proactive.rules.reading.setting import Setting

_LONGEST_NOTE = 4  # sentences above the forwarded mail
_SAMPLE = 6000  # characters
_MOST_HEADER_BLOCKS = 6
_FORWARD = lazy(r"(?i)\W*(?:\[[^\]]{1,40}\]\s*)?{forward_prefix}\s?[:：]", "mail_topics")
_HANDED_OVER = lazy("{handed_over}", "mail_topics")  # "one for you"
_FOR_INFORMATION = lazy("{for_information}", "mail_topics")  # "fyi"
_QUOTE_MARKS = lazy(r"(?m)^(?:> ?)+")


def is_forward(subject: str) -> bool:
    return _FORWARD.match(subject) is not None


def with_forwarded_deadline(
    found: Sequence[Act], note: Sequence[Sentence], rest: str, setting: Setting
) -> list[Act]:
    """A forward's acts, given its `note` and the `rest` of its text.

    A request in the note gets the forwarded mail's deadline. A note that only hands the mail over,
    or none at all, makes the forwarded request the reader's.
    """
    if len(note) > _LONGEST_NOTE or any(act.due for act in found):
        return list(found)
    asks = [act for act in found if act.kind in REQUESTS]
    if not asks and not _hands_over(note):
        return list(found)
    forwarded = _dated_request(rest, setting)
    if forwarded is None:
        return list(found)
    others = [act for act in found if act not in asks and act.kind != ActKind.POSSIBLE_REQUEST]
    if asks:
        return [*(replace(ask, due=forwarded.due) for ask in asks), *others]
    return [replace(forwarded, kind=ActKind.ASK, to=()), *others]


def _hands_over(note: Sequence[Sentence]) -> bool:
    text = "".join(sentence.text for sentence in note)
    if _FOR_INFORMATION.search(text):
        return False
    return not note or _HANDED_OVER.search(text) is not None


def _dated_request(rest: str, setting: Setting) -> Act | None:
    """The first request of the forwarded mail that marks a deadline as one."""
    sentences = [Dates(sentence, setting) for sentence in split(_forwarded_text(rest))]
    marked = {mention.due for dates in sentences for mention in dates.marked}
    if not marked:
        return None
    found = acts.find(sentences, attached=False, is_reply=False)
    return next((act for act in found if act.kind in REQUESTS and act.due in marked), None)


def _forwarded_text(rest: str) -> str:
    """The words of the first forwarded mail: what follows its separator and its headers."""
    text = _QUOTE_MARKS.sub("", rest[:_SAMPLE].replace("\r\n", "\n"))
    for _ in range(_MOST_HEADER_BLOCKS):
        _, _, text = text.strip().partition("\n\n")
        words = own_text(text)
        if words:
            return words
    return ""
