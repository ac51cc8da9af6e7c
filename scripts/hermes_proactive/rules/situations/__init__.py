"""From loops and events to items, and from an item to the times at which it is said. Pure."""
