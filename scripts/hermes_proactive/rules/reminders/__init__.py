"""How a reminder that the owner typed is read."""
