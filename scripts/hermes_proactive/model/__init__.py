"""Values, enums, settings, errors, and the ports that adapters implement."""
