"""What each of the five jobs does."""
