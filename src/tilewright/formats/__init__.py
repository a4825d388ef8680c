"""Reading and writing files: one module for each format, and one registry."""

from tilewright.formats.ambiguity import AmbiguousMap
from tilewright.formats.format import Format, ReadOptions, WriteOptions
from tilewright.formats.registry import FORMATS, load, writer_of
from tilewright.formats.saving import check_outputs, save, save_levels
from tilewright.formats.scenarios import load_scenarios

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
