"""Gather what a message needs from the store, and have it worded."""
