"""Which items have a write that is not finished."""

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.writes import UNDER_WAY, WriteState


def pending(runtime: Runtime) -> dict[int, str]:
    """The inbox section of each item with an unfinished write, by the item's id."""
    sections = {}
    for proposal in runtime.store.proposals.in_state(WriteState.PROPOSED, *UNDER_WAY):
        if proposal.state == WriteState.PROPOSED:
            sections[proposal.item] = "draft"
        else:
            sections[proposal.item] = "in_progress"
    return sections
