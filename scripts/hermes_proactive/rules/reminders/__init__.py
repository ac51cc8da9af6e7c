"""The owner's own reminders: how one is typed, and when a repeating one has its turns."""
