"""After each sync: see approved writes through, and tell the owner each result that they have not heard."""

from dataclasses import replace

from ..runtime import Runtime
from ..schedule import DAY, minutes
from ..world.notices import notify
from .ledger import UNDER_WAY, Ledger


def after_sync(runtime: Runtime) -> None:
	ledger, now = Ledger(runtime.store), runtime.clock()
	for one in ledger.select(f"state IN {UNDER_WAY} OR at > ?", now - 3 * DAY):
		if one.state in UNDER_WAY:
			runtime.start_executor(runtime, one.id)
		# A fresh result is left to the `go` that is waiting for it.
		if one.approved and (one.state in UNDER_WAY or one.state != one.told) and abs(now - one.at) > minutes(2):
			with runtime.store.transaction():
				_tell(runtime, ledger, one.id)


def _tell(runtime: Runtime, ledger: Ledger, proposal_id: int) -> None:
	one, now = ledger.get(proposal_id), runtime.clock()
	if one and one.state == "unknown" and now - one.at > minutes(60):
		one = ledger.advance(one, "unproven", "executor", now)
	if one and one.state != one.told and one.state in ("sent", "not_sent", "unknown", "unproven"):
		notify(runtime.store, f"write:{one.id}:{one.state}", "actions.notice", one.result, now, until=now + 3 * DAY)
		ledger.put(replace(one, told=one.state))
		runtime.turns.rouse("gate")
