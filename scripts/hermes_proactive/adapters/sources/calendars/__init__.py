"""Calendars that are read whole: iCalendar, its addresses, and what changed in one."""
