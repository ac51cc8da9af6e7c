"""What snapshots of the desktop, and a good night, say about the owner."""
