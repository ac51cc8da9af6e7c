"""Keeps the stored world model in step with what the sources show.

Whatever writes here runs inside a transaction.
"""
