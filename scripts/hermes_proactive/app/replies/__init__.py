"""What each verb of a reply does."""
