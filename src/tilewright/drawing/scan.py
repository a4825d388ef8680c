"""Cells as they lie on a screenshot or a scan: anywhere, at a fractional size, a little askew."""

import math
from typing import Any

import numpy as np
from PIL import Image

from tilewright.drawing.canvas import Box
from tilewright.drawing.shape import CellShape
from tilewright.grid import Geometry, Grid, Window
from tilewright.scene.source_art import Placement, Scan


class ScanGeometry(Geometry):
    """The picture is the whole scan. A sprite has a whole size, and is centered on its cell."""

    _placement: Placement
    _scan_size: tuple[int, int]

    def __init__(self, grid: Grid, scan: Scan, zoom: int) -> None:
        placement = scan.placement.scaled(zoom)
        super().__init__(grid, *(max(1, round(length)) for length in placement.cell_size))
        object.__setattr__(self, "_placement", placement)
        object.__setattr__(self, "_scan_size", tuple(zoom * side for side in scan.image.size))

    @property
    def size(self) -> tuple[int, int]:
        return self._scan_size

    def corners(self, row: Any, col: Any) -> tuple[Any, Any]:
        x, y = self._placement.place(row + 0.5, col + 0.5)
        return _floor(x - self.width / 2 + 0.5), _floor(y - self.height / 2 + 0.5)

    def _owner(self, x: Any, y: Any) -> tuple[Any, Any]:
        (left, top), *steps = self._placement
        (a, b), (c, d) = np.linalg.inv(np.transpose(steps)).tolist()
        x, y = x + (0.5 - left), y + (0.5 - top)
        return _floor(c * x + d * y), _floor(a * x + b * y)


def _floor(value: Any) -> Any:
    return np.floor(value).astype(np.int64) if isinstance(value, np.ndarray) else math.floor(value)


class ScanShape(CellShape):
    def __init__(self, geometry: ScanGeometry) -> None:
        super().__init__(geometry)
        self.is_owned = np.ones((geometry.height, geometry.width), bool)

    def cells_around(self, box: Box, reach: int = 0) -> Window:
        left, top, right, bottom = box.grown(reach)
        rows, cols = self.geometry._cells_at(np.array([left, right]), np.array([[top], [bottom]]))
        return Window(int(rows.min()), int(cols.min()), int(rows.max()), int(cols.max())).grown(2)


def straightened(scan: Scan, geometry: Geometry) -> Image.Image:
    """Only the map, with its cells where the `geometry` has them."""
    (left, top), across, down = scan.placement
    (a, d), (b, e) = np.divide(across, geometry.width), np.divide(down, geometry.height)
    mapping, resampling = (a, b, left, d, e, top), Image.Resampling.BILINEAR
    return scan.image.transform(geometry.size, Image.Transform.AFFINE, mapping, resampling)
