"""Writes scenes and tile sets for Godot 4. `scene` is the place to start."""
