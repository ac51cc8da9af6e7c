"""The edges: the store, sources, writers, Hermes, the desktop and secrets."""
