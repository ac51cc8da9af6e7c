"""The sync job as its launcher runs it: while no source has changed, a quick check will do."""

from datetime import UTC, datetime

from hermes_proactive.app.confirmed import confirm_sources
from hermes_proactive.jobs import run_job
from hermes_proactive.jobs.resting import Terms, terms_for_sync
from hermes_proactive.replay.stage import Stage


class RestingSync:
    """It rests on the same terms as in a real profile, and keeps its marks in memory."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._terms: Terms | None = None
        self._sign: object = None
        self._began = stage.now  # the last whole run
        self._last_look = stage.now
        self._is_store_behind = False

    def run(self) -> None:
        now = self._stage.now
        if self._may_rest(now):
            self._last_look = now
            self._is_store_behind = True
            self.run_if_due("gate")
            return
        self.take_up_confirmations()
        self._began = now
        self._last_look = now
        self._sign = self._sign_now()
        run_job(self._stage.runtime, "sync")
        self._terms = terms_for_sync(self._stage.runtime, now)

    def run_if_due(self, job: str) -> None:
        """Run another job, which is to see how fresh the sources are."""
        runtime = self._stage.runtime
        if runtime.turns.is_due(job, self._stage.now):
            self.take_up_confirmations()
            run_job(runtime, job)

    def end_rest(self) -> None:
        """Bring the store up to date, and make the next run a whole one."""
        self.take_up_confirmations()
        self._terms = None

    def take_up_confirmations(self) -> None:
        """Do what a process does when it opens the store."""
        if self._is_store_behind:
            confirm_sources(self._stage.runtime.store, (self._began, self._last_look))
            self._is_store_behind = False

    def _may_rest(self, now: datetime) -> bool:
        terms = self._terms
        if terms is None or self._sign != self._sign_now():
            return False
        return self._last_look <= now < min(terms.until, self._last_look + terms.longest_gap)

    def _sign_now(self) -> object:
        """Changes when a source has something new to give. A calendar has, every day."""
        stage = self._stage
        mailboxes = [(len(mailbox.mails), mailbox.up) for mailbox in stage.mailboxes.values()]
        calendars = [calendar.version for calendar in stage.calendars.values()]
        return mailboxes, calendars, stage.now.astimezone(UTC).date()
