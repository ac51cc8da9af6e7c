"""Take a write from its proposal, through the owner's approval, to its one execution."""
