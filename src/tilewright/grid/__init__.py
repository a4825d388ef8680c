"""Cells, directions, masks and pixel geometry."""

from tilewright.grid.addresses import AddressBook, CellLike, CellsLike
from tilewright.grid.cell import Cell, Cells, a1_name
from tilewright.grid.cell_set import CellSet
from tilewright.grid.geometry import Geometry
from tilewright.grid.grid import MAX_CELLS, Grid, MaskLike, check_size
from tilewright.grid.layouts import LAYOUTS, Layout
from tilewright.grid.masks import Flags
from tilewright.grid.window import Window

__all__ = [
    "LAYOUTS",
    "MAX_CELLS",
    "AddressBook",
    "Cell",
    "CellLike",
    "CellSet",
    "Cells",
    "CellsLike",
    "Flags",
    "Geometry",
    "Grid",
    "Layout",
    "MaskLike",
    "Window",
    "a1_name",
    "check_size",
]
