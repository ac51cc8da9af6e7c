"""From items to text. Nothing here can reach a key, a token or a write."""
