"""Looking after a profile: its health, its keys, its copies, and what it must forget."""
