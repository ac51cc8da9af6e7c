"""Looking at the owner's desktop and notes."""
