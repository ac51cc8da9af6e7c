"""Plan a write from what the owner typed, and preview it. Nothing here makes one."""
