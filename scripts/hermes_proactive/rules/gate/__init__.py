"""The gate: a pure function from the world and the time to what is said now, and why everything else is not."""

from hermes_proactive.rules.gate.decide import decide
from hermes_proactive.rules.gate.view import Attention, Plan, View

__all__ = ["Attention", "Plan", "View", "decide"]
