"""The code that changes a mailbox or calendar. Only the executor imports it."""
