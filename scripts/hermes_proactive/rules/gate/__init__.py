"""The gate: a pure function from the world and the time to what is said now.

It also gives a reason for everything that is not. Start at `decide.py`.
"""
