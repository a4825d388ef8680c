"""Bytes to boards and back, with no drawing. `api/formats.py` lists the formats."""
