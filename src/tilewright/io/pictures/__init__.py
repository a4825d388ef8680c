"""Pictures as maps."""
