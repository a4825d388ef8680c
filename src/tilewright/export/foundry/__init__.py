"""Writes scenes for Foundry VTT. `scene` is the place to start."""
