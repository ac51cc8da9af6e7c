"""What the owner is doing at their desk, as far as it matters for timing."""
