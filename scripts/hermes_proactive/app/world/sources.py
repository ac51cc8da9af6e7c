"""Track how each source is doing, and whether what we know of it is fresh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.world import notices
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.observations import Health
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Source
from hermes_proactive.rules.schedule import minutes

LONGEST_GAP = minutes(10)  # between two tries; anything longer was our own downtime
LONGEST_BACKOFF = timedelta(hours=6)  # for which a source may ask to be left alone


@dataclass(frozen=True, kw_only=True)
class Failure:
    """Why a source could not be read, in the owner's language."""

    code: str
    cause: str
    fix: str
    needs_login: bool = False
    backoff: timedelta = timedelta(0)  # for how long it must be left alone
    label: str = ""  # what has failed, where that is more than this source


def failure_of(problem: Problem, language: str) -> Failure:
    explanation = problem.explain(language)
    failure = Failure(code=problem.code, cause=explanation.cause, fix=explanation.fix)
    if not isinstance(problem, SourceProblem):
        return failure
    seconds = min(problem.retry_after, LONGEST_BACKOFF.total_seconds())
    return replace(
        failure,
        needs_login=problem.needs_login,
        backoff=timedelta(seconds=seconds),
        label=problem.label,
    )


def standing_failure(health: Health, now: datetime) -> Failure | None:
    """The last failure, for as long as the source has asked to be left alone."""
    if health.retry_at is None or not now < health.retry_at <= now + LONGEST_BACKOFF:
        return None
    return Failure(
        code=health.code,
        cause=health.cause,
        fix=health.fix,
        needs_login=health.needs_login,
        backoff=health.retry_at - now,
    )


def after_pass(
    store: Store,
    before: Health,
    label: str,
    now: datetime,
    *,
    complete: bool,
) -> Health:
    """The health of a source that answered. It has recovered only if it was read to the end."""
    if not complete:
        return replace(before, tried_at=now, complete=False, has_more=True, retry_at=None)
    if before.failing_since:
        notices.source_recovered(store, before, label, now)
    return Health(
        key=before.key,
        first_at=before.first_at,
        cursor=before.cursor,
        tried_at=now,
        read_at=now,
        complete=True,
    )


def after_failure(
    store: Store,
    before: Health,
    failure: Failure,
    label: str,
    settings: Settings,
    now: datetime,
) -> Health:
    """The health of a source that failed. The owner is told once it has failed for long enough."""
    retry_at = None
    if failure.backoff:
        retry_at = now + failure.backoff
    health = replace(
        before,
        tried_at=now,
        complete=False,
        has_more=False,
        coverage=None,
        failing_since=before.failing_since or now,
        failed_seconds=before.failed_seconds + _seconds_failing_since_last_try(before, now),
        retry_at=retry_at,
        code=failure.code,
        cause=failure.cause,
        fix=failure.fix,
        needs_login=failure.needs_login,
    )
    patience = minutes(settings.holds.failure_minutes)
    if health.needs_login or health.failed_seconds >= patience.total_seconds():
        notices.source_failing(store, health, failure.label or label, now)
    return health


def _seconds_failing_since_last_try(before: Health, now: datetime) -> float:
    if before.failing_since is None or before.tried_at is None:
        return 0
    gap = now - before.tried_at
    if timedelta(0) < gap <= LONGEST_GAP:
        return gap.total_seconds()
    return 0


def is_fresh(health: Health | None, settings: Settings, now: datetime) -> bool:
    """Whether a source was read to the end at the last try, and that was not long ago."""
    if health is None or health.read_at is None or not health.complete:
        return False
    return abs(now - health.read_at) < minutes(settings.holds.stale_minutes)


def _health_by_key(store: Store) -> dict[str, Health]:
    return {health.key: health for health in store.health.all()}


def partly_read(store: Store, sources: Sequence[Source]) -> list[Source]:
    """The sources in which some mail, event or file could not be read."""
    return [source for source in sources if store.unreadable(source.key).count()]


def untried_sources(
    store: Store, sources: Sequence[Source], settings: Settings, now: datetime
) -> list[Source]:
    """The sources that have not even been tried lately, as after downtime."""
    limit = minutes(settings.holds.stale_minutes)
    healths = _health_by_key(store)
    untried = []
    for source in sources:
        health = healths.get(source.key)
        if health is None or health.tried_at is None or abs(now - health.tried_at) >= limit:
            untried.append(source)
    return untried


def stale_sources(
    store: Store,
    sources: Sequence[Source],
    settings: Settings,
    now: datetime,
) -> frozenset[str]:
    """The keys of the sources that cannot be relied on.

    An account's mail is fresh only as a whole: the answer to its inbox lies in its sent folder.
    """
    healths = _health_by_key(store)
    stale = set()
    stale_accounts = set()
    for source in sources:
        if not is_fresh(healths.get(source.key), settings, now):
            stale.add(source.key)
            if source.medium == "mail":
                stale_accounts.add(source.account)
    for source in sources:
        if source.medium == "mail" and source.account in stale_accounts:
            stale.add(source.key)
    return frozenset(stale)


def whole_since(
    store: Store,
    sources: Sequence[Source],
    settings: Settings,
    now: datetime,
) -> dict[str, datetime]:
    """For each mailbox that is stale only for its older mail: since when all mail has been read."""
    limit = minutes(settings.holds.stale_minutes)
    mailboxes = [source for source in sources if source.medium == "mail"]
    by_account: dict[str, datetime] = {}
    blind_accounts = set()
    healths = _health_by_key(store)
    for source in mailboxes:
        health = healths.get(source.key)
        if health and health.coverage and abs(now - health.coverage.until) < limit:
            since = health.coverage.since
            by_account[source.account] = max(since, by_account.get(source.account, since))
        elif not is_fresh(health, settings, now):
            blind_accounts.add(source.account)
    usable = by_account.keys() - blind_accounts
    return {one.key: by_account[one.account] for one in mailboxes if one.account in usable}
