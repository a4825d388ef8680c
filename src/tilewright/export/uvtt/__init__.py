"""Writes Universal VTT: a new level with its picture, or the file that a board came from."""
