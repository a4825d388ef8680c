"""The files that need a picture: images, GIF, PDF, tabletops, tilesets and lessons."""
