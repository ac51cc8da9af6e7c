"""What the gate would have said over the last days, from the stored mail and events and under any settings."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.mail import add_letters, refold
from hermes_proactive.jobs import run_job
from hermes_proactive.model.observations import StoredLetter
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario
from hermes_proactive.replay.stage import Line, Stage
from hermes_proactive.replay.transcript import spoken
from hermes_proactive.rules.schedule import DAY, Schedule, minutes

HISTORY = 30 * DAY  # older threads would have expired before the rehearsal begins


def _arrive(stage: Stage, waiting: deque[StoredLetter]) -> None:
    letters = []
    while waiting and waiting[0].letter.envelope.sent_at <= stage.now:
        kept = waiting.popleft()
        letters += [(kept.letter, copy) for copy in kept.copies[:1]]
    if letters:
        with stage.runtime.changing():
            refold(stage.runtime, add_letters(stage.runtime.store, letters, stage.now))


def rehearse(runtime: Runtime, settings: Settings, days: int = 14) -> list[Line]:
    """As if the owner had never replied. Nothing is sent, and the real store is only read."""
    end = runtime.clock().replace(second=0, microsecond=0)
    start = Schedule(settings).at(Schedule(settings).day(end) - days * DAY)
    me = tuple(runtime.owner.addresses | set(settings.me))
    config = settings.model_dump(mode="json")
    waiting = deque(runtime.store.letters.since(start - HISTORY))
    with staged(
        Scenario(me=me, timezone=settings.timezone, start=start, end=end, config=config)
    ) as player:
        stage, virtual = player.stage, player.stage.runtime
        virtual.open_sources = lambda _: ()
        with virtual.store.transaction():
            for person in runtime.store.people.all():
                virtual.store.people.put(person.address.email, person)
            for booking in runtime.store.events.ending_after(start):
                virtual.store.events.put(booking)
        while stage.now <= end:
            if stage.now.minute % 5 == 0:
                _arrive(stage, waiting)
            if virtual.turns.is_due("gate", stage.now):
                run_job(virtual, "gate")
            stage.now += minutes(1)
        return stage.lines


def tally(lines: Sequence[Line]) -> str:
    count = Counter(line.type for line in lines)
    return f"digests: {count['digest']}, nudges: {count['nudge']}, urgent: {count['urgent']}"


def _unnumbered(line: Line) -> Line:
    """A rehearsal's numbers are not the real ones, so they go, and so does the last line, which says what to type."""
    return replace(
        line, text=re.sub(r"(?m)^\d+  ", "· ", line.text.rpartition("\n")[0] or line.text)
    )


def report(lines: Sequence[Line], settings: Settings) -> str:
    if not lines:
        return "I would have said nothing."
    return "\n".join([*spoken([*map(_unnumbered, lines)], settings), f"\nIn all, {tally(lines)}."])
