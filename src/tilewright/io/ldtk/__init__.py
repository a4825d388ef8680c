"""Reads a level of an LDtk project. `reader` is the place to start."""
