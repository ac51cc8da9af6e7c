"""Failures that the owner can act on."""


class Problem(Exception):
	"""Something the owner must hear about: what happened, and what to do next.

	`code` is stable and impersonal, so it may be logged; `cause` and `fix` are for the owner's eyes.
	"""

	def __init__(self, code: str, cause: str, fix: str = "") -> None:
		super().__init__(f"{cause} {fix}".strip())
		self.code, self.cause, self.fix = code, cause, fix


class SourceProblem(Problem):
	"""A source could not be read to the end. It is stale, never empty."""

	def __init__(
		self,
		code: str,
		cause: str,
		fix: str = "",
		*,
		needs_login: bool = False,
		retry_after: float = 0,
		label: str = "",
	) -> None:
		super().__init__(code, cause, fix)
		self.needs_login = needs_login
		self.retry_after = retry_after  # seconds in which the source must be left alone
		self.label = label  # what has failed, where that is more than this source
