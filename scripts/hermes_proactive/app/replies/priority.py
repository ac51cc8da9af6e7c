"""`priority 7`: the item's sender should not wait."""

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.learning.review import decide
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.items import refuse, set_muted
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.world.priority import note_priorities
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.learning import ClaimState, Priority
from hermes_proactive.model.people import Address
from hermes_proactive.model.replies import Answer, Change, Request, Special
from hermes_proactive.model.verbs import Verb
from hermes_proactive.rules.addresses import mailbox_of
from hermes_proactive.rules.replies.vocabulary import means_none


def set_priority(turn: Turn, request: Request, item: Item) -> Answer:
    """Add the item's person to the `priority` setting or, with "none", take them out.

    The agent may only add, and lifts no mute: what is silenced is the owner's to decide.
    """
    if item.person is None or item.forged:
        return refuse(turn, request, item)
    person = turn.store.person_of(item)
    is_muted = person is not None and person.muted
    is_wanted = not means_none(request.text)
    if request.actor != Actor.OWNER and (is_muted or not is_wanted):
        return refuse(turn, request, item)

    email = item.person.email
    before = turn.runtime.settings.priority
    addresses = [named for named in before if mailbox_of(named) != mailbox_of(email)]
    if is_wanted:
        addresses.append(email)
    _save(turn, addresses)
    turn.history.record(Change(verb=Verb.PRIORITY, value=" ".join(before), actor=request.actor))

    if is_wanted and is_muted:
        set_muted(turn, email, muted=False)
        turn.history.record(Change(verb=Special.UNMUTE, value=email))
    if not is_wanted:
        _drop_kept_priority(turn, item.person)
    wait = turn.runtime.settings.timing.priority_minutes
    return tell(turn.runtime, "priority", item, who=email, wanted=is_wanted, minutes=wait)


def restore_priority(turn: Turn, change: Change) -> None:
    """Take back a `priority`. The change holds the addresses that the setting had before."""
    _save(turn, change.value.split())


def _save(turn: Turn, addresses: list[str]) -> None:
    runtime = turn.runtime
    update_settings(runtime.home.config, {"priority": addresses})
    runtime.load_settings()
    note_priorities(turn.store, turn.store.items.open(), runtime.settings)


def _drop_kept_priority(turn: Turn, person: Address) -> None:
    study = Study.of(turn.runtime)
    circle = study.circles.of(person)
    for claim in study.claims.all():
        is_kept = isinstance(claim, Priority) and claim.state == ClaimState.KEPT
        if is_kept and claim.person.email in circle:
            question = turn.store.items.by_key(claim.key)
            if question:
                revision = turn.last_revision(question)
                turn.history.record(Change(Special.REVIEW, question.id, revision))
            decide(study, claim, Verb.DROP)
