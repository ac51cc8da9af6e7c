"""Keeps the stored world model in step with what sources show. Every function here runs inside a transaction."""
