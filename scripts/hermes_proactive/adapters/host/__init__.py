"""Every call to Hermes Agent."""
