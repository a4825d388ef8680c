"""Draws the fog: blank paper over what was never seen, and a veil over what is out of sight."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tilewright.board.queries import has_tag
from tilewright.drawing.canvas import Box, Canvas, Coordinates, Sprite
from tilewright.drawing.overlay_theme import OverlayTheme
from tilewright.drawing.shape import CellShape
from tilewright.grid import Flags
from tilewright.scene import Scene
from tilewright.scene.palette import FOG, FOG_OPACITY

# What was explored must still be read, so its veil is thinner than that around a sight.
EXPLORED_OPACITY = 0.5


class FogPainter:
    def __init__(self, scene: Scene, theme: OverlayTheme) -> None:
        self._scene, self._theme, self._shape = scene, theme, theme.shape

    @cached_property
    def known_box(self) -> Box | None:
        """Under fog, the box outside which the map need not be painted."""
        if not self._scene.is_under_fog:
            return None
        window = self._scene.part.window
        if not (is_known := self._scene.is_known[window.slices]).any():
            return Box(0, 0, 0, 0)
        xs, ys = self._shape.corners_where(is_known, window)
        corners = Box(int(xs.min()), int(ys.min()), int(xs.max()), int(ys.max()))
        return corners.grown(2 * max(self._shape.is_owned.shape))

    def cover_unknown(self, canvas: Canvas, paint_paper: Callable[[Canvas], None]) -> None:
        if not self._scene.is_under_fog:
            return
        corners = self._corners(canvas, self._scene.is_known, has_notches=True)
        is_kept = canvas.coverage([(self._shape.tile(FOG), *corners)])
        paper = Canvas(canvas.box, np.empty_like(canvas.pixels))
        paint_paper(paper)
        np.copyto(canvas.words, paper.words, where=is_kept == 0)

    def dim(self, canvas: Canvas) -> None:
        if self._is_dim is not None:
            corners = self._corners(canvas, self._is_dim, has_notches=self._theme.fogs_notches)
            canvas.blit(self._veil, *corners)

    @cached_property
    def _is_dim(self) -> Flags | None:
        scene, is_dim = self._scene, self._scene.dim_mask
        if is_dim is None or scene.fog is None or self._theme.dims_explored_rock:
            return is_dim
        is_rock: Flags = scene.part.plane(has_tag, "wall")
        return is_dim & ~is_rock

    @cached_property
    def _veil(self) -> Sprite:
        return self.veil(self._shape)

    def veil(self, shape: CellShape) -> Sprite:
        return self._theme.veil(shape, FOG_OPACITY if self._scene.fog is None else EXPLORED_OPACITY)

    def _corners(
        self, canvas: Canvas, flags: Flags, *, has_notches: bool
    ) -> tuple[Coordinates, Coordinates]:
        """Of the flagged cells. A notch in the map's edge follows the cell beside it."""
        shape = self._shape
        window = shape.cells_around(canvas.box) if has_notches else shape.cells_under(canvas.box)
        rows, cols = np.ogrid[window.slices]
        near = flags[rows.clip(0, len(flags) - 1), cols.clip(0, flags.shape[1] - 1)]
        return shape.corners_where(near, window)
