"""Feeds damaged input to every parser. Only success and `tilewright.InputError` are allowed."""
