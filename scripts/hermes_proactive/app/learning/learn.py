"""What one pass of learning does."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.app.learning.offers import reconsider
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.learning.week import look_back
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.learning import MeetingTime, PassName, Progress
from hermes_proactive.model.observations import StoredLetter
from hermes_proactive.rules.learning.evidence import claims_in
from hermes_proactive.rules.learning.habits import find_habits
from hermes_proactive.rules.learning.week import monday_of
from hermes_proactive.rules.schedule import DAY

HABITS_LOOK_BACK = 90 * DAY


def learn(study: Study, name: PassName, before: Progress | None) -> None:
    """A micro pass reads only new mail. The others read three months of it, for the habits."""
    last_letter = 0
    if before:
        last_letter = before.last_letter
    if name == PassName.MICRO:
        _find_claims(study, study.store.letters.added_after(last_letter, None))
    else:
        letters = study.store.letters.added_after(last_letter, study.now - HABITS_LOOK_BACK)
        _find_claims(study, letters)
        _renew_habits(study, letters)

    _delete_dead_claims(study)
    reconsider(study)
    if name == PassName.WEEKLY or study.store.items.open(Kind.WEEK):
        look_back(study, monday_of(study.today))


def _find_claims(study: Study, letters: Sequence[StoredLetter]) -> None:
    """Store the claims in these mails that are not stored yet."""
    for stored in letters:
        about = (stored.letter.envelope.message_id,)
        sources = tuple(sorted({copy.source for copy in stored.copies}))
        for claim in claims_in(stored.letter, study.owner, study.schedule):
            if study.claims.get(claim.key):
                continue
            address = claim.person
            person = study.people.get(address.email)
            if person and person.known:
                address = person.address  # under the name by which the owner knows them
            study.save(replace(claim, person=address, about=about, sources=sources))


def _renew_habits(study: Study, letters: Sequence[StoredLetter]) -> None:
    habits = study.store.habits
    habits.clear()
    settling_time = DAY * study.settings.dream.settling_days
    if study.now - study.watching_since < settling_time:
        return
    mails = [stored.letter for stored in letters]
    for habit in find_habits(mails, study.circles, study.owner, study.schedule):
        habits.put(f"{habit.side}:{habit.person.email}", habit)


def _delete_dead_claims(study: Study) -> None:
    """Delete the claims on past meetings, and undecided ones from a disconnected source."""
    connected = {health.key for health in study.store.health.all()}
    for claim in study.claims.all():
        is_past = isinstance(claim, MeetingTime) and claim.confirmed < study.now - DAY
        has_lost_source = bool(claim.sources) and connected.isdisjoint(claim.sources)
        if is_past or (has_lost_source and not claim.decided_at):
            study.claims.delete(claim.key)
