"""Undo what a clock that was ahead has spent, once it has come back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import said
from hermes_proactive.app.world.items import settle
from hermes_proactive.model.clock import Leap, StepBack
from hermes_proactive.model.items import Actor, Item, ItemState, Revision
from hermes_proactive.model.kinds import COMPANION_KINDS, Kind
from hermes_proactive.model.log import log
from hermes_proactive.model.outbox import Message, Outcome, Posting
from hermes_proactive.model.steps import Step
from hermes_proactive.rules import clock
from hermes_proactive.rules.schedule import DAY, Schedule
from hermes_proactive.rules.situations.mentions import mentions_left

LOOKED_AT_ANEW = 30 * DAY  # of mail, whose loops may have seemed too old to keep
_MADE_BY_THE_CLOCK = (Kind.WEEK, *COMPANION_KINDS)


def follow_clock(runtime: Runtime, now: datetime) -> None:
    """Note the time, and act on what it shows about the clock. Call it inside a transaction."""
    store = runtime.store
    before = store.clock_log.get()
    if before is None:
        store.clock_log.put("", clock.first_log(now))
        return
    after = clock.after_reading(before, now)

    leap = clock.leap_returned_to(before, now)
    if leap and _may_be_right(store, leap, now):
        log.warning("the clock has come back by %s", before.last - now)
        _rewind_world(store, runtime.schedule, now)
        is_certain = after.step_back is None
        messages = _rewind_messages(runtime, now, before.last - now, is_certain=is_certain)
        if after.step_back:
            after = replace(after, step_back=replace(after.step_back, messages=messages))
    cancelled = clock.step_back_cancelled(before, now)
    if cancelled:
        _count_again(runtime, cancelled)

    if after != before:
        store.clock_log.put("", after)


def _may_be_right(store: Store, leap: Leap, now: datetime) -> bool:
    """A time before the first reading may be right, unless there is mail from after it."""
    return leap.start is not None or not store.letters.threads_since(now + DAY)


def _rewind_world(store: Store, schedule: Schedule, now: datetime) -> None:
    """Bring back every record that lies after `now`, except the messages."""
    # Imported here, since the reader is slow to load and an ordinary pass does not need it.
    from hermes_proactive.app.world.loops import refold

    threads = _rewind_items(store, now)
    threads.update(store.letters.threads_since(now - LOOKED_AT_ANEW))
    _rewind_first_syncs(store, now)
    refold(store, schedule.settings, threads, now)

    mode = store.mode
    if mode.empty_digest and now < schedule.digest_time(mode.empty_digest):
        store.mode = replace(mode, empty_digest=None)
    store.decisions.delete_after(now)
    store.answers.clear_after(now)
    store.model_calls.clear_after(now)
    tidied_at = store.tidied_at.get()
    if tidied_at:
        store.tidied_at.put("", min(tidied_at, now))


def _rewind_items(store: Store, now: datetime) -> set[int]:
    """Take back what time alone did to items. Returns the threads of those that changed."""
    threads = set()
    for item_id in {revision.item.id for revision in store.items.revisions_after(now)}:
        revisions = store.items.revisions(item_id)
        latest = revisions[-1].item
        if latest.kind in _MADE_BY_THE_CLOCK and revisions[0].at > now:
            settle(store, latest, Step.GONE, now)
            continue
        item = replace(_before_time_passed(revisions, now), key=latest.key, thread=latest.thread)
        item = _dated_no_later(item, now)
        if item != latest:
            store.items.save(item, Actor.DREAM, "clock", now)
            if item.thread:
                threads.add(item.thread)
    return threads


def _before_time_passed(revisions: Sequence[Revision], now: datetime) -> Item:
    """An item as the owner or its source last left it, or as it was before `now`."""
    for revision in reversed(revisions):
        by_time = revision.actor == Actor.DREAM or revision.item.state == ItemState.EXPIRED
        if revision.at <= now or not by_time:
            return revision.item
    return revisions[0].item


def _dated_no_later(item: Item, now: datetime) -> Item:
    if item.found_at:
        item = replace(item, found_at=min(item.found_at, now))
    if item.closed_at and item.closed_at > now:
        item = replace(item, closed_at=max(now, item.last_at or now))
    if item.thread is None:  # mail brings its own date
        item = replace(item, opened_at=min(item.opened_at, now))
    return item


def _rewind_first_syncs(store: Store, now: datetime) -> None:
    """A source that was first read in the future would make all its mail look old."""
    for health in store.health.all():
        if health.first_at > now:
            store.health.put(health.key, replace(health, first_at=now))


def _rewind_messages(
    runtime: Runtime, now: datetime, by: timedelta, *, is_certain: bool
) -> tuple[int, ...]:
    """Give each message its true time, and give back its budget and what it said too early.

    Returns the ids of those that may have reached the owner.
    """
    store = runtime.store
    schedule = runtime.schedule
    gone_out = []
    for posting in store.outbox.since(now + clock.PRECISION):
        if posting.mistimed:  # it has its true time already
            continue
        if posting.state == Outcome.QUEUED:
            store.outbox.advance(replace(posting, at=now), Outcome.WITHDRAWN)
            continue
        redated = replace(posting, at=min(posting.at - by, now), mistimed=True)
        store.outbox.unmark(redated)
        if posting.state in said.GONE_OUT:
            wrong_day = is_certain and schedule.day(posting.at) != schedule.day(now)
            message = _part_that_was_due(store, posting.message, schedule, now, wrong_day=wrong_day)
            _count_as_said(runtime, replace(redated, message=message), in_place_of=posting)
            gone_out.append(posting.id)
    return tuple(gone_out)


def _part_that_was_due(
    store: Store, message: Message, schedule: Schedule, now: datetime, *, wrong_day: bool
) -> Message:
    """What is due by now stays said, unless it is about a coming time and misled with "today"."""
    marks = store.outbox.marks()
    entries = []
    for entry in message.entries:
        item = store.items.get(entry.item)
        if item is None:
            continue
        left = mentions_left(item, store.person_of(item), marks.get(item.id, ()), schedule, now)
        if wrong_day:
            left = [mention for mention in left if mention.until is None]
        due = {mention.name for mention in left if mention.ready <= now}
        entries.append(replace(entry, beats=tuple(due.intersection(entry.beats))))
    return replace(message, entries=tuple(entries), counted=False)


def _count_again(runtime: Runtime, step_back: StepBack) -> None:
    """The messages that were given back had the right time after all."""
    outbox = runtime.store.outbox
    for message_id in step_back.messages:
        posting = outbox.get(message_id)
        if posting:
            as_it_was = replace(posting, at=posting.at + step_back.length, mistimed=False)
            outbox.unmark(as_it_was)
            _count_as_said(runtime, as_it_was, in_place_of=posting)


def _count_as_said(runtime: Runtime, posting: Posting, *, in_place_of: Posting) -> None:
    """Mark a message's mentions, and correct the record that a restore would go by."""
    runtime.store.outbox.mark_again(posting)
    said.note(runtime.home, runtime.store, in_place_of, Outcome.WITHDRAWN)
    said.note(runtime.home, runtime.store, posting, posting.state)
