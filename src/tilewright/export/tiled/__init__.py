"""Writes Tiled maps, in our own tiles or back into the map that a board came from."""
