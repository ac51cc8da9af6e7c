"""From one sender's letters to their deadlines, open and settled."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hermes_proactive.model.acts import REQUESTS, ActKind, Origin
from hermes_proactive.model.errands import Errand, Matter, Receipt
from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope, Trust
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.errands.amounts import figure_of
from hermes_proactive.rules.errands.senders import sender_of

# How long before an errand its sender must have written. Earlier errands count only from further
# back, so that a swindler's reminder does not vouch for itself, and last month's bill does.
ACQUAINTANCE = timedelta(hours=20)
ACQUAINTANCE_BY_ERRANDS = timedelta(days=20)
# A like errand that is due within so long after another is that one again, with a new date.
SAME_ERRAND = timedelta(days=21)

# The owner's answer by mail does not pay or renew anything.
_DONE_BY_ANSWERING = (Matter.CONFIRM, Matter.ACCEPT, Matter.SIGN, Matter.RETURN)
_PUTS_IT_OFF = (*REQUESTS, ActKind.STALL, ActKind.PROMISE)


@dataclass
class Deadline:
    """An errand, and the letters that have asked for it."""

    errand: Errand
    letters: list[Letter]
    is_vouched_for: bool
    is_settled: bool = False

    @property
    def about(self) -> tuple[str, ...]:
        return tuple(letter.envelope.message_id for letter in self.letters)

    def is_shown_by(self, item: Item) -> bool:
        """Its first letter can change when older mail turns up, so any letter in common does."""
        return item.quote == self.errand.note and not set(self.about).isdisjoint(item.about)


def deadlines_among(
    letters: Sequence[Letter], first_at: Mapping[str, datetime], owner: Owner
) -> list[Deadline]:
    """The deadlines of a mailbox whose letters are all at hand, as in a scan."""
    written_to: set[str] = set()
    answers = defaultdict(list)  # the owner's, by each Message-ID that they refer to
    by_sender = defaultdict(list)
    for letter in {one.envelope.message_id: one for one in letters}.values():
        envelope = letter.envelope
        if letter.errands or letter.receipt:
            by_sender[sender_of(envelope, owner)].append(letter)
        elif envelope.sender.email in owner.addresses and letter.origin == Origin.PERSON:
            written_to.update(person.email for person in (*envelope.to, *envelope.cc))
            for parent in envelope.parents:
                answers[parent].append(letter)

    deadlines = []
    for sender, theirs in by_sender.items():
        played = theirs + [one for letter in theirs for one in answers[letter.envelope.message_id]]
        deadlines += find_deadlines(played, first_at.get(sender), written_to.__contains__, owner)
    return deadlines


def find_deadlines(
    letters: Iterable[Letter],
    first_at: datetime | None,
    was_written_to: Callable[[str], bool],
    owner: Owner,
) -> list[Deadline]:
    """Play one sender's errands and receipts, and the owner's answers to them.

    `first_at` is the time of that sender's first mail that wanted nothing.
    """
    deadlines: list[Deadline] = []
    for letter in sorted(letters, key=lambda one: one.envelope.sent_at):
        envelope = letter.envelope
        is_own = envelope.sender.email in owner.addresses
        if is_own:
            _settle_by_answer(deadlines, letter)
        if letter.receipt:
            _settle_by_receipt(deadlines, letter.receipt, envelope.trust)
        is_vouched_for = is_own or was_written_to(envelope.sender.email)
        if envelope.trust == Trust.VERIFIED and _wrote_before(envelope, first_at, deadlines):
            is_vouched_for = True
        for errand in letter.errands:
            _raise(deadlines, Deadline(errand, [letter], is_vouched_for))
    return [deadline for deadline in deadlines if deadline.is_vouched_for]


def _wrote_before(mail: Envelope, first_at: datetime | None, earlier: Sequence[Deadline]) -> bool:
    if first_at and mail.sent_at - first_at >= ACQUAINTANCE:
        return True
    if not earlier:
        return False
    return mail.sent_at - earlier[0].letters[0].envelope.sent_at >= ACQUAINTANCE_BY_ERRANDS


def _raise(deadlines: list[Deadline], new: Deadline) -> None:
    """Add a deadline, unless it repeats or moves an earlier one."""
    for deadline in reversed(deadlines):
        if not _is_same(deadline, new):
            continue
        amount = new.errand.amount or deadline.errand.amount
        deadline.errand = replace(new.errand, amount=amount)
        deadline.letters += new.letters
        deadline.is_vouched_for = new.is_vouched_for
        return
    deadlines.append(new)


def _is_same(earlier: Deadline, later: Deadline) -> bool:
    old = earlier.errand
    new = later.errand
    if old.matter != new.matter or old.matter == Matter.NOTE:
        return False
    if earlier.is_vouched_for and not later.is_vouched_for:
        return False
    if old.amount and new.amount and figure_of(old.amount) != figure_of(new.amount):
        return False
    if old.due.day == new.due.day:
        return True
    # Two forms or appointments look alike, and only a sum shows that a bill is the same one.
    can_move = old.matter not in _DONE_BY_ANSWERING and not earlier.is_settled
    return can_move and abs(new.due.day - old.due.day) <= SAME_ERRAND


def _settle_by_receipt(deadlines: Sequence[Deadline], receipt: Receipt, trust: Trust) -> None:
    """A receipt settles one errand: of those that it may be for, the one that is due first."""
    candidates = [one for one in deadlines if not one.is_settled and _is_for(receipt, one.errand)]
    if trust != Trust.VERIFIED:
        candidates = [one for one in candidates if one.letters[-1].envelope.trust == trust]
    if candidates:
        min(candidates, key=lambda one: one.errand.due.day).is_settled = True


def _is_for(receipt: Receipt, errand: Errand) -> bool:
    if errand.matter not in receipt.matters:
        return False
    if errand.matter != Matter.PAY or not (errand.amount and receipt.amounts):
        return True
    return figure_of(errand.amount) in map(figure_of, receipt.amounts)


def _settle_by_answer(deadlines: Sequence[Deadline], answer: Letter) -> None:
    if answer.origin != Origin.PERSON or answer.is_forward:
        return
    if any(act.kind in _PUTS_IT_OFF for act in answer.acts):
        return
    for deadline in deadlines:
        is_answered = not set(deadline.about).isdisjoint(answer.envelope.parents)
        if is_answered and deadline.errand.matter in _DONE_BY_ANSWERING:
            deadline.is_settled = True
