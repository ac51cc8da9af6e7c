"""How one part of a profile is doing, as `status` and `doctor` report it."""

from enum import StrEnum, auto

from hermes_proactive.model.values import frozen


class PartState(StrEnum):
    HEALTHY = auto()
    DEGRADED = auto()  # it works, with a loss
    STALE = auto()  # it has not worked lately
    BLOCKED = auto()  # it cannot work until the owner acts
    UNKNOWN = auto()  # there is no evidence yet


@frozen
class Part:
    """A line of `status --json`. Only `name`, `detail` and a source's `fix` can be personal."""

    part: str
    state: PartState
    reason: str  # a code
    fix: str = ""
    required: bool = True
    name: str = ""  # of a source
    detail: str = ""

    @property
    def is_healthy(self) -> bool:
        return self.state == PartState.HEALTHY

    @property
    def failing(self) -> bool:
        return self.required and not self.is_healthy
