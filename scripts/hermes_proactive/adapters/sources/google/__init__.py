"""Gmail and Google Calendar as sources, and their logins."""
