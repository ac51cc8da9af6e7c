"""Keep the times that the owner agreed to by mail, and hold them against the calendar."""

from collections.abc import Sequence
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.situations.agreements import agreed_clashes, agreement_in
from hermes_proactive.rules.situations.events import MergedEvent


def note_agreement(store: Store, letters: Sequence[Letter], owner: Owner) -> None:
    """Store the time that stands in one thread, in place of any that it agreed before."""
    in_order = sorted(letters, key=lambda letter: letter.envelope.sent_at)
    for letter in in_order:
        if letter.meeting or letter.arranging:
            store.agreements.delete(letter.envelope.message_id)
    agreement = agreement_in(in_order, owner)
    if agreement:
        store.agreements.put(agreement.message_id, agreement, agreement.at)


def clashes_with_agreements(
    store: Store, events: Sequence[MergedEvent], now: datetime
) -> list[Item]:
    """An item for each agreed time ahead that is taken, unless its mail has been deleted."""
    items: list[Item] = []
    for agreement in store.agreements.all(now):
        stored = store.letters.get(agreement.message_id)
        if stored and stored.copies and agreement.at > now:
            sources = [copy.source for copy in stored.copies]
            items.extend(agreed_clashes(agreement, stored.letter, sources, events, now))
    return items
