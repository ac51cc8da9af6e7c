"""What may be inferred about the owner's world."""
