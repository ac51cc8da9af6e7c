"""Reads mail for what is asked, promised and due. Pure: no clock, no network, no store."""

from .dates import find_due, find_when
from .origin import bare_subject
from .reader import analyze, read
from .thread import fold

__all__ = ["analyze", "bare_subject", "find_due", "find_when", "fold", "read"]
