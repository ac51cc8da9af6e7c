"""The mailboxes and calendars that `sync` reads."""
