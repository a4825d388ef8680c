"""Races Tilewright against other libraries in one run. Run `python -m benchmarks --help`."""
