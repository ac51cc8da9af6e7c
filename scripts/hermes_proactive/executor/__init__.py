"""The one-shot process that makes an approved write."""
