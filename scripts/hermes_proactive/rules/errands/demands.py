"""The errand or the receipt in an organisation's words. `words/errands.toml` has the phrases."""

import re
from collections.abc import Sequence
from datetime import timedelta
from functools import cache, cached_property
from itertools import islice

from hermes_proactive.model.due import Due
from hermes_proactive.model.errands import Errand, Matter, Receipt
from hermes_proactive.rules.errands.amounts import amounts_in, figure_of
from hermes_proactive.rules.reading.dates import Mention, mentions
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.patterns import any_word, lazy
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain

_WORDS = "errands"
_MAX_TEXT = 4000  # what an organisation wants stands before its small print
_NEWSLETTER = 1500  # characters
_MAX_AMOUNTS = 8
_TOO_FAR = timedelta(days=200)
_LABEL_REACH = 30  # characters between "due" and its date, or "total" and its amount
_NEARBY = (1, 2, -1, 3, -2, 4)  # the sentences in which a deadline may stand apart

_ASKED_OF_OWNER = [matter for matter in Matter if matter != Matter.NOTE]
# Any date in their sentence is the one that counts: "Your trial ends on 5 March".
_DATED_BY_THEMSELVES = (Matter.TRIAL, Matter.RENEWS, Matter.RENEW)
# Without a deadline, they are due when the appointment or the flight is.
_DATED_BY_EVENT = (Matter.CONFIRM, Matter.ACCEPT)
_COSTING = (Matter.PAY, Matter.TRIAL, Matter.RENEWS, Matter.RENEW)

# A full stop before a capital or after Hangul, a wide one, an empty line, or a label: "Due: ".
_BREAK = lazy(
    r"(?<=[^\W\d]{3}[.!?]|..\d[.!?])\s+(?=[^\d\sa-z])|(?<=[\uac00-\ud7a3][.!?])\s*|(?<=[。！？])"
    r"|\n\s*\n|\n(?=[^\n:：]{1,30}[:：])"
)
_LINK = lazy(r"(?:https?://|www\.)\S+")


@cache
def cue(name: str) -> re.Pattern[str]:
    """Finds any entry of a word list in plain text. In Latin letters, only as whole words."""
    return re.compile(f"(?m)(?<![a-z](?=[a-z])){any_word(_WORDS, name)}(?!(?<=[a-z])[a-z])")


class _Sentence:
    def __init__(self, raw: str, language: str, setting: Setting) -> None:
        self.raw = raw
        self.text = plain(self.raw)
        self._language = language
        self._setting = setting

    def has(self, name: str) -> bool:
        return cue(name).search(self.text) is not None

    def follows(self, name: str, position: int) -> bool:
        """Whether a cue stands shortly before a position."""
        start = max(0, position - _LABEL_REACH)
        return cue(name).search(self.text, start, position) is not None

    @cached_property
    def dates(self) -> list[Mention]:
        latest = self._setting.now.date() + _TOO_FAR
        found = mentions(self.text, self._language, self._setting)
        return [one for one in found if one.due and one.due.day <= latest and not one.dayless]

    def deadline(self) -> Due | None:
        """The first date that is marked as one: "by 5 March", "Due date: 5 March"."""
        for mention in self.dates:
            if mention.deadline or self.follows("due", mention.start):
                return mention.due
        return None

    def first_date(self) -> Due | None:
        return next((mention.due for mention in self.dates), None)


class Circular:
    """The subject and the text of a mail that was not written for the owner alone."""

    def __init__(self, subject: str, body: str, setting: Setting) -> None:
        self._raw = _LINK.sub(" ", f"{subject}\n\n{body[: 4 * _MAX_TEXT]}")[:_MAX_TEXT]
        self._pieces = [" ".join(piece.split()) for piece in _BREAK.split(self._raw)]
        self._text = "\n".join(map(plain, self._pieces))
        self._subject = plain(subject)
        self._has: dict[str, bool] = {}
        self.setting = setting

    def has(self, name: str) -> bool:
        if name not in self._has:
            self._has[name] = cue(name).search(self._text) is not None
        return self._has[name]

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        language = detect(self._text, self.setting.owner.language).code
        return [_Sentence(piece, language, self.setting) for piece in self._pieces]

    @cached_property
    def matters(self) -> list[Matter]:
        """Those that it speaks of at all, dated or not."""
        found: list[Matter] = [matter for matter in _ASKED_OF_OWNER if self.has(matter)]
        if Matter.CONFIRM in found and not (self.has("booking") or self.has("group_greeting")):
            found.remove(Matter.CONFIRM)  # it is an invitation to something not yet wanted
        return found

    def errand(self) -> Errand | None:
        """The first thing that it wants done by a date. The text goes before the subject."""
        if not self.matters or self._is_newsletter():
            return None
        count = len(self._sentences)
        for index in (*range(1, count), 0):
            matter = self._matter_at(index)
            if matter is None or self._sells(index, matter) or self.takes_care_of_itself(matter):
                continue
            due = self._due(index, matter)
            if due:
                return Errand(matter=matter, due=due, amount=self._amount(index, matter))
        return None

    def is_demand(self) -> bool:
        """Whether it reads like a bill or an errand, even one that is collected or a swindle."""
        if not self.matters:
            return False
        return any(map(self.has, ("threat", "scam", "collected"))) or self.errand() is not None

    def _is_newsletter(self) -> bool:
        """A long mail names many dates. One that is about an errand says so, or greets parents."""
        if len(self._text) < _NEWSLETTER:
            return False
        return not (cue("likely_subject").search(self._subject) or self.has("group_greeting"))

    def _matter_at(self, index: int) -> Matter | None:
        sentence = self._sentences[index]
        if sentence.has("optional"):
            return None
        return next((matter for matter in self.matters if sentence.has(matter)), None)

    def _sells(self, index: int, matter: Matter) -> bool:
        """Whether the date is an offer's. A bill may well carry an advert further down."""
        if cue("sale").search(self._subject) or self._sentences[index].has("sale"):
            return True
        is_about_own_contract = matter in (Matter.TRIAL, Matter.RENEWS)
        is_bill = matter == Matter.PAY and self.has("bill")
        return not (is_about_own_contract or is_bill) and self.has("sale")

    def takes_care_of_itself(self, matter: Matter) -> bool:
        if matter == Matter.TRIAL or self.has("payment_failed"):
            return False
        if matter == Matter.RENEWS:  # a yearly charge is worth a thought, whoever collects it
            return self.has("monthly") or self.has("direct_debit")
        is_collected = self._states("collected", unless="proposed")
        if matter in _COSTING and (is_collected or self.has("nothing_owed")):
            return True
        return self._states("nothing_to_do")

    def _states(self, name: str, unless: str = "not_yet") -> bool:
        """Whether a cue is said outright, and not as in "If you have paid, do nothing"."""
        if not self.has(name):
            return False
        return any(one.has(name) and not one.has(unless) for one in self._sentences)

    def _due(self, index: int, matter: Matter) -> Due | None:
        own = self._sentences[index]
        if own.deadline():
            return own.deadline()
        if matter in _DATED_BY_THEMSELVES and not own.dates and self._sentences[0].has("ends"):
            own = self._sentences[0]  # the subject: "Your domain expires in 7 days"

        around = self._around(index)
        for sentence in around:
            is_about_it = sentence.has("due") or sentence.has("act") or sentence.has(matter)
            if is_about_it and sentence.deadline() and not sentence.has("sale"):
                return sentence.deadline()
        if matter in _DATED_BY_THEMSELVES:
            return own.first_date()
        if matter in _DATED_BY_EVENT and self.has("booking"):
            return next((one.first_date() for one in (own, *around) if one.dates), None)
        return None

    def _around(self, index: int) -> list[_Sentence]:
        places = [index + step for step in _NEARBY]
        return [self._sentences[one] for one in places if 0 <= one < len(self._sentences)]

    def _amount(self, index: int, matter: Matter) -> str:
        """The sum that is called the total, or the only one in the sentence or the mail."""
        if matter not in _COSTING:
            return ""
        own = self._sentences[index]
        for sentence in (own, *self._sentences):
            for amount in amounts_in(sentence.raw):
                if sentence.follows("total", amount.start) and figure_of(amount.text):
                    return amount.text
        in_sentence = [amount.text for amount in amounts_in(own.raw)]
        return _only(in_sentence) or _only(self._all_amounts())

    def _all_amounts(self) -> list[str]:
        return [amount.text for amount in islice(amounts_in(self._raw), _MAX_AMOUNTS)]

    def receipt(self) -> Receipt | None:
        """What it says is paid, renewed, signed, handed in or confirmed."""
        matters = [matter for matter in _ASKED_OF_OWNER if self._states(f"{matter}_done")]
        if not matters:
            return None
        return Receipt(matters=tuple(matters), amounts=tuple(self._all_amounts()))


def _only(amounts: Sequence[str]) -> str:
    """The one sum that is named, however often. A wrong sum is worse than none."""
    by_figure = {figure_of(amount): amount for amount in reversed(amounts)}
    by_figure.pop("", None)
    if len(by_figure) != 1:
        return ""
    return by_figure.popitem()[1]
