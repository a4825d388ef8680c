"""Reading and writing files: one module for each format, and one registry."""

from tilewright.io.ambiguity import AmbiguousMap
from tilewright.io.format import Format, ReadOptions, WriteOptions
from tilewright.io.registry import FORMATS, load, writer_of
from tilewright.io.saving import check_outputs, save, save_levels
from tilewright.io.scenarios import load_scenarios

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
