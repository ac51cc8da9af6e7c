"""The digest: one message a day, with everything due today and the best of the rest."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum, auto

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.rules.gate.planner import Planner, Ready
from hermes_proactive.rules.gate.standing import days_ahead
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import DAY, minutes


class _Queue(IntEnum):
    """Who gets the room in a digest first. News beats repetition, so a busy spell starves none."""

    WEEK_REPORT = auto()
    NEWS = auto()
    OTHERS = auto()


def say_digest(planner: Planner) -> None:
    """Decide today's digest, if its time has come and it has not been decided yet."""
    opens = planner.schedule.digest_time(planner.today)
    if planner.now < opens:
        planner.wake_times.append(opens)
        return
    planner.wake_times.append(planner.schedule.digest_time(planner.today + DAY))
    if _is_decided(planner) or planner.view.catching_up:
        return

    fitting = _fit_for_digest(planner.ready)
    candidates = [ready for ready in fitting if not _went_ahead(ready, planner)]
    if planner.rest:
        planner.hold(candidates, planner.rest)
        planner.wake_times.append(planner.rest.until or planner.now)
        return
    # The day's digest is not spent on afterthoughts while its real items wait for their source.
    only_afterthoughts = all(ready.item.kind.traits.afterthought for ready in candidates)
    if only_afterthoughts and _fit_for_digest(planner.blocked):
        return
    planner.empty_digest = not candidates
    _fill(planner, _within_limits(candidates))


def carried_over(view: View) -> tuple[int, ...]:
    """The ids of the items that did not fit the latest digest."""
    for posting in reversed(view.recent):
        if posting.message.lane == Lane.DIGEST:
            return posting.message.more
    return ()


def _is_decided(planner: Planner) -> bool:
    if planner.view.mode.empty_digest == planner.today and not _was_blind(planner):
        return True
    return planner.budget.hold(Lane.DIGEST, per_day=1) is not None


def _was_blind(planner: Planner) -> bool:
    """Whether mail that belonged in today's digest could be read only after its time."""
    opens = planner.schedule.digest_time(planner.today)
    long_before = opens - minutes(planner.settings.holds.stale_minutes)
    for ready in planner.in_lane(Lane.DIGEST):
        item = ready.item
        if item.last_at and item.found_at and item.last_at < long_before and item.found_at > opens:
            return True
    return False


def _fit_for_digest(candidates: Sequence[Ready]) -> list[Ready]:
    """A digest also takes the nudges that are ready."""
    return [
        ready
        for ready in candidates
        if ready.mention_in(Lane.DIGEST) or ready.mention_in(Lane.NUDGE)
    ]


def _went_ahead(ready: Ready, planner: Planner) -> bool:
    """Whether a nudge has said the item while today's digest was waiting for a source."""
    if ready.mention_in(Lane.NUDGE):
        return False
    opens = planner.schedule.digest_time(planner.today)
    marks = planner.view.marks_of(ready.item)
    return any(opens <= mark.at <= planner.now and not mark.unknown for mark in marks)


def _within_limits(candidates: Sequence[Ready]) -> list[Ready]:
    """Leave out the items beyond what one digest may hold of their kind."""
    seen: Counter[Kind] = Counter()
    allowed = []
    for ready in candidates:
        kind = ready.item.kind
        seen[kind] += 1
        limit = kind.traits.most_in_a_digest
        if limit is None or seen[kind] <= limit:
            allowed.append(ready)
    return allowed


def _fill(planner: Planner, candidates: Sequence[Ready]) -> None:
    """Say all that cannot wait and as much else as fits. The rest is counted and carried over."""
    pressing = []
    others = []
    for ready in candidates:
        if _cannot_wait(ready, planner):
            pressing.append(ready)
        else:
            others.append(ready)
    others.sort(key=lambda ready: _queue(ready, planner.view))

    room = max(0, planner.settings.digest.items - len(pressing))
    shown = others[:room]
    left_out = others[room:]
    shown.sort(key=_is_week_report)  # it gets its room first, but is read last
    planner.hold(left_out, Decision(Reason.DIGEST_FULL))
    planner.say(Lane.DIGEST, pressing + shown, more=left_out)


def _cannot_wait(ready: Ready, planner: Planner) -> bool:
    if ready.mention_in(Lane.NUDGE):
        return True
    return days_ahead(ready.item, planner.schedule, planner.now) == 0


def _queue(ready: Ready, view: View) -> _Queue:
    if _is_week_report(ready):
        return _Queue.WEEK_REPORT
    was_heard = any(not mark.unknown for mark in view.marks_of(ready.item))
    if was_heard or ready.item.kind.traits.afterthought:
        return _Queue.OTHERS
    return _Queue.NEWS


def _is_week_report(ready: Ready) -> bool:
    return ready.item.kind == Kind.WEEK
