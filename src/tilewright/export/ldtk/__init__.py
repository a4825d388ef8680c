"""Writes LDtk projects. `writer` is the place to start.

A new project begins with empty levels, and is then edited just as one that a board came from.
"""
