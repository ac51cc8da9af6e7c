"""How a reply is read. Pure, and on the standard library only."""
