"""Reads mail for what is asked, promised and due. Pure: no clock, no network, no store."""

from hermes_proactive.rules.reading.dates import find_due, find_when
from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.reader import analyze, read
from hermes_proactive.rules.reading.thread import fold

__all__ = ["analyze", "bare_subject", "find_due", "find_when", "fold", "read"]
