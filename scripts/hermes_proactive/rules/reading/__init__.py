"""Reads one mail for what it asks, promises and names as due. `reader` is the way in."""
