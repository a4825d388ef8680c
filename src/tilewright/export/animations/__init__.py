"""The frames of each kind of GIF."""
