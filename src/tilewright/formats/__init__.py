"""Reading and writing files: one module for each format, and one registry."""

from tilewright.formats.ambiguity import AmbiguousMap
from tilewright.formats.format import Format, ReadOptions, WriteOptions
from tilewright.formats.moving_ai import load_scenarios
from tilewright.formats.registry import FORMATS, check_outputs, load, save, save_levels, writer_of

__all__ = [
    "FORMATS",
    "AmbiguousMap",
    "Format",
    "ReadOptions",
    "WriteOptions",
    "check_outputs",
    "load",
    "load_scenarios",
    "save",
    "save_levels",
    "writer_of",
]
