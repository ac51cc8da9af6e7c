"""Proposals, approvals and the one-shot executor."""
