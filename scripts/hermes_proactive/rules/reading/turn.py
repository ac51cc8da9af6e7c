"""One letter as its thread sees it, and the things owed that it acts on."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.letters import Act, Letter
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.steps import CLOSING_STEPS, Step
from hermes_proactive.rules.reading import people
from hermes_proactive.rules.reading.acts import ASKS
from hermes_proactive.rules.reading.grammar import grammar
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.text import plain

_CROWD = 6


@dataclass(slots=True)
class Matter:
    kind: Kind
    person: Address
    act: Act
    by_owner: bool
    first: Letter
    raised_at: datetime
    confidence: float
    about: dict[str, None]  # message ids, as an ordered set
    step: Step = Step.ASKED
    due: Due | None = None
    proposed: Due | None = None  # a new deadline that whoever owes it has asked for
    shared: bool = False  # any of several people may settle it
    committed: bool = False  # whoever owes it has said that they will do it
    maybe_done: bool = (
        False  # whoever owes it has written since, in words that may have been the delivery
    )
    remainder: bool = False  # promised along with a delivery, so the next thanks are not for it

    @property
    def open(self) -> bool:
        return self.step not in CLOSING_STEPS

    @property
    def audience(self) -> set[str]:
        envelope = self.first.envelope
        return {
            person.email for person in (self.person, *envelope.to, *envelope.cc, *envelope.reply_to)
        }

    def move(self, step: Step, letter: Letter) -> None:
        self.step = step
        self.about[letter.envelope.message_id] = None

    def raise_again(self, step: Step, letter: Letter, due: Due | None) -> None:
        """A day that merely repeats the deadline's keeps its clock time."""
        moved = due and not (self.due and due in (self.due, Due(self.due.day)))
        self.move(Step.RESCHEDULED if moved and self.due else step, letter)
        self.maybe_done = False
        self.raised_at, self.due, self.proposed = (
            letter.envelope.sent_at,
            due if moved else self.due,
            None,
        )


def says(act: Act, cue: str) -> bool:
    text = " " + plain(act.quote)
    return bool(detect(text)[cue].search(text))


def topic(act: Act) -> set[str]:
    """The words that say what a sentence is about, rather than what is to be done or when."""
    text = " " + plain(act.quote)
    cues = detect(text)
    for phrase in grammar(cues.code).phrases(text):
        text = text[: phrase.start].ljust(phrase.end) + text[phrase.end :]
    for cue in ("ask", "commit", "redate", "chase", "stall", "remains", "stock"):
        text = cues[cue].sub(" ", text)
    # Latin words, the first two syllables of Korean ones, and each pair of Chinese characters.
    words = re.findall(r"[a-z]{4,}|(?<![\uac00-\ud7a3])[\uac00-\ud7a3]{2}", text) + re.findall(
        r"(?=([\u4e00-\u9fff]{2}))", text
    )
    return {word[:5] for word in words if word not in cues.common}


def same_thing(one: Act, other: Act) -> bool:
    """True unless each names things and they share none."""
    first, second = topic(one), topic(other)
    return not first or not second or bool(first & second)


class Turn:
    def __init__(self, letter: Letter, owner: Owner, selves: list[Address]) -> None:
        """`selves` is the owner under every name that the thread gives them."""
        envelope = letter.envelope
        self.letter, self.sender, self._own = letter, envelope.sender, owner.addresses
        self.mine = self.sender.email in self._own
        self._to = [person for person in envelope.to if person.email not in self._own]
        self._direct = len(self._to) < len(envelope.to)  # the owner is in To
        self.others = (
            self._to + [person for person in envelope.cc if person.email not in self._own]
        )[:50]
        self._people = self.others if self.mine else selves + self.others
        if self.all("task"):
            self.letter = replace(
                letter, acts=tuple(self._assigned(act, selves) for act in letter.acts)
            )
        self.brief = letter.length <= 3
        # The requests that the owner waits for or must answer, less sure where that is less clear.
        self.asks = [
            replace(act, confidence=act.confidence * share)
            for act in self.all(*ASKS)
            if (share := self._share(act))
        ]

    def _assigned(self, act: Act, selves: list[Address]) -> Act:
        """The sender's own task is a promise, and one for someone else here is a request."""
        if act.kind != "task":
            return act
        if people.is_myself(act.to[0]) or people.named(
            act.to, selves if self.mine else [self.sender]
        ):
            return replace(act, kind=ActKind.PROMISE, to=())
        return replace(act, kind=ActKind.ASK) if self.named(act) else act

    def all(self, *kinds: str) -> list[Act]:
        return [act for kind in kinds for act in self.letter.acts if act.kind == kind]

    def about(self, matter: Matter, *kinds: str) -> list[Act]:
        return [act for act in self.all(*kinds) if same_thing(act, matter.act)]

    def named(self, act: Act) -> list[Address]:
        return people.named(act.to, self._people)

    def names_owner(self, act: Act) -> bool | None:
        """None when it names nobody."""
        named = self.named(act)
        return any(person.email in self._own for person in named) if named else None

    def _share(self, act: Act) -> float:
        if self.mine:
            return 0.8 if self.letter.to_list and not self.named(act) else 1
        if (named := self.names_owner(act)) is not None:
            return named
        return self._direct * (1 if not self._to else 0.75 if len(self._to) < _CROWD else 0.55)

    def promises_owner(self, act: Act) -> bool:
        named = self.names_owner(act)
        return named or (
            named is None and self._direct and len(self._to) < 2 and not self.letter.to_list
        )

    def owes(self, matter: Matter) -> bool:
        """Whether the sender owes this, and is writing to whoever waits for it."""
        if self.mine:
            return matter.kind != Kind.WAITING and any(
                person.email in matter.audience for person in self.others
            )
        # Someone who was only copied does not answer for the one who was asked.
        # A newcomer writes in their stead.
        stands_in = (
            matter.shared
            or self.all("deliver", "promise")
            or self.sender.email not in matter.audience
        )
        stands_in = stands_in or self._knows(matter)
        return matter.kind == Kind.WAITING and bool(
            stands_in or self.sender.email == matter.person.email
        )

    def _knows(self, matter: Matter) -> bool:
        """Anyone can answer a question of fact."""
        stated = self.letter.says and not (self.asks or self.all("also", "stall"))
        return stated and matter.act.kind == "question" and not says(matter.act, "you")

    def is_owed(self, matter: Matter) -> bool:
        return (matter.kind == Kind.WAITING) == self.mine and (
            self.mine or self.sender.email == matter.person.email
        )

    def takes_over(self, matter: Matter) -> bool:
        if self.mine or matter.kind != Kind.REPLY_OWED or self.is_owed(matter) or self.asks:
            return False
        acts = self.all("deliver", "promise", "intent")
        if (acts and self.all("withdraw")) or (self._knows(matter) and not matter.shared):
            return True
        return any(
            matter.shared or (act.kind != "intent" and same_thing(act, matter.act)) for act in acts
        )

    def passes_on(self, debt: Matter) -> bool:
        """Whether the sender hands it to someone else: "Tom, can you take this?"."""
        targets = filter(None, map(self.named, self.all("ask")))
        creditor = {debt.person.email} if self.mine else self._own
        return bool(self.all("delegate")) or any(
            creditor.isdisjoint(one.email for one in named) for named in targets
        )

    def open(self, kind: Kind, act: Act) -> Matter:
        envelope, named = self.letter.envelope, self.named(act)
        person = (named or self.others)[0] if self.mine else self.sender
        shared = not named and (self.letter.to_list or len(self._to) > self.mine)
        about = {envelope.message_id: None}
        return Matter(
            kind,
            person,
            act,
            self.mine,
            self.letter,
            envelope.sent_at,
            act.confidence,
            about,
            shared=shared,
        )
