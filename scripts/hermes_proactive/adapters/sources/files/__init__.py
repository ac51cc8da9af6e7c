"""Mail and calendars on disk."""
