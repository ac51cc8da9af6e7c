"""Use cases, which apply the rules to what the adapters hold."""
