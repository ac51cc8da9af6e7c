"""From loops and events to items, and from an item to the occasions on which it is said. Pure."""
