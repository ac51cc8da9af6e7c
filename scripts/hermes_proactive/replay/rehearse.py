"""What would have been said over the last days, from the stored mail and under any settings."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.loops import refold
from hermes_proactive.app.world.mail import add_letters
from hermes_proactive.jobs import run_job
from hermes_proactive.model.observations import StoredLetter
from hermes_proactive.model.outbox import Lane
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.play import MINUTE, SYNC_EVERY_MINUTES, staged
from hermes_proactive.replay.scenario import Scenario
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.replay.transcript import spoken
from hermes_proactive.rules.schedule import Schedule

_HISTORY = timedelta(days=30)  # older threads would have expired before the rehearsal begins

# The number at the start of an item's line, as in `4  Today, you to Priya`.
_ITEM_NUMBER = re.compile(r"^\d+  ", re.MULTILINE)


def rehearse(runtime: Runtime, settings: Settings, days: int = 14) -> list[Line]:
    """Play the last days as if the owner had never replied. The real store is only read."""
    schedule = Schedule(settings)
    end = runtime.clock().replace(second=0, microsecond=0)
    start = schedule.at(schedule.day(end) - timedelta(days=days))
    scenario = Scenario(
        me=tuple(runtime.owner.addresses | set(settings.me)),
        timezone=settings.timezone,
        start=start,
        end=end,
        config=settings.model_dump(mode="json"),
    )
    waiting = deque(runtime.store.letters.since(start - _HISTORY))

    with staged(scenario) as player:
        stage = player.stage
        stage.runtime.open_sources = lambda _: ()
        _copy_people_and_events(runtime.store, stage.runtime.store, start)
        while stage.now <= end:
            if stage.now.minute % SYNC_EVERY_MINUTES == 0:
                _deliver_mail(stage, waiting)
            if stage.runtime.turns.is_due("gate", stage.now):
                run_job(stage.runtime, "gate")
            stage.now += MINUTE
        return stage.lines


def _copy_people_and_events(real: Store, virtual: Store, start: datetime) -> None:
    with virtual.transaction():
        for person in real.people.all():
            virtual.people.put(person.address.email, person)
        for booking in real.events.ending_after(start):
            virtual.events.put(booking)


def _deliver_mail(stage: Stage, waiting: deque[StoredLetter]) -> None:
    """Add the letters that have been sent by now, as a sync would."""
    arrived = []
    while waiting and waiting[0].letter.envelope.sent_at <= stage.now:
        stored = waiting.popleft()
        if stored.copies:
            arrived.append((stored.letter, stored.copies[0]))
    if not arrived:
        return
    with stage.runtime.changing():
        threads = add_letters(stage.runtime.store, arrived, stage.runtime.owner, stage.now)
        refold(stage.runtime.store, stage.runtime.settings, threads, stage.runtime.clock())


def tally(lines: Sequence[Line]) -> str:
    """How many messages of each lane there were."""
    count = Counter(line.type for line in lines)
    digests = count[Lane.DIGEST]
    nudges = count[Lane.NUDGE]
    urgent = count[Lane.URGENT]
    return f"digests: {digests}, nudges: {nudges}, urgent: {urgent}"


def report(lines: Sequence[Line], settings: Settings) -> str:
    """A rehearsal's messages as a transcript, with their tally."""
    if not lines:
        return "I would have said nothing."
    messages = [_without_numbers(line) for line in lines]
    transcript = "\n".join(spoken(messages, settings))
    return f"{transcript}\n\nIn all, {tally(lines)}."


def _without_numbers(line: Line) -> Line:
    """Remove the numbers, which are not the real ones, and the last line: what to type."""
    items, _, _what_to_type = line.text.rpartition("\n")
    return replace(line, text=_ITEM_NUMBER.sub("· ", items or line.text))
