"""Decisions as pure functions of their inputs and `now`."""
