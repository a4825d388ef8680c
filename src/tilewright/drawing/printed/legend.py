"""The legend's swatches of terrain, each painted as a map of one cell."""

from collections.abc import Iterator

import numpy as np

from tilewright.board import Board, Terrain, markers
from tilewright.board.excerpt import Excerpt
from tilewright.drawing.atlas.autotiling import SNOW_LIES
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.ink import layers as ink_layers
from tilewright.drawing.ink.symbols import Symbol, SymbolArt
from tilewright.drawing.printed.land import numbers_of, town_kinds
from tilewright.drawing.printed.layers import LOOKS, TOWNS, Look
from tilewright.drawing.printed.marks import mark_sprite
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.printed.terrain import TerrainPainter
from tilewright.drawing.shape import CellShape
from tilewright.grid import Grid

# A sample lies amid empty cells, so that its shore is drawn.
SAMPLE_SHAPE, SAMPLE = (3, 3), (1, 1)


def terrain_entries(
    board: Board, looks: dict[Terrain, Look], size: float, *, is_dungeon: bool
) -> Iterator[tuple[Sprite, str]]:
    grid = Grid(*SAMPLE_SHAPE, board.grid.layout)
    pens = Pens(CellShape.of_size(grid, size), max(1, size / 36))
    for name, terrain, attributes in _samples(board, looks, is_dungeon=is_dungeon):
        sample = Board(grid, terrains=[terrain] if terrain else [])
        with sample.edit() as edit:
            if terrain is not None:
                edit.set_mask(terrain.name, SAMPLE, _sample_mask(pens.shape, terrain))
            for attribute, value in attributes.items():
                edit.set_attribute(attribute, SAMPLE, value)
        own = {terrain: looks[terrain]} if terrain else {}
        geometry, margin = pens.shape.geometry, pens.shape.size // 5
        box = Box(0, 0, geometry.width, geometry.height).moved(*geometry.corner(SAMPLE))
        canvas = Canvas.blank(box.grown(margin))
        if terrain is not None and isinstance(art := ink_layers.art_of(terrain), SymbolArt):
            canvas.blit(mark_sprite(pens, Symbol(art), is_clipped=True), box.left, box.top)
        painter = TerrainPainter(Excerpt(sample), own, pens, is_dungeon=is_dungeon, has_grid=False)
        painter.paint(canvas)
        yield _without_paper(canvas), name.replace("_", " ")


def _without_paper(canvas: Canvas) -> Sprite:
    """So that the swatch is cropped to its ink."""
    canvas.pixels[..., 3] -= canvas.pixels[..., 0]
    canvas.pixels[..., :3] = 0
    return sprite_of(canvas.image())


def _sample_mask(shape: CellShape, terrain: Terrain) -> int:
    """A line runs from left to right, and a side lies at the bottom."""
    grid, (xs, ys) = shape.geometry.grid, np.transpose(shape.spokes)
    if terrain.kind == "area":
        return 1  # not a lone patch, which would make houses a town
    if terrain.kind == "side":
        return 1 << int(np.argmax(ys - np.abs(xs) / 4))
    side = int(np.argmax(xs - np.abs(ys) / 4))
    return 1 << side | 1 << grid._opposite_side(side)


def _samples(
    board: Board, looks: dict[Terrain, Look], *, is_dungeon: bool
) -> Iterator[tuple[str, Terrain | None, dict[str, int]]]:
    """Each entry's name, and the terrain and attributes of its cell."""
    is_bare = np.ones(board.shape, bool)
    for name, masks in board.layers().items():
        terrain = board.terrains[name]
        look = looks[terrain]
        if look.scenery:
            is_bare &= masks == 0
        if look.scenery == LOOKS["urban"].scenery and look.badge is None:
            kinds = town_kinds(numbers_of(board, markers.FORTIFICATION, -1), masks, board)
            for rank, kind in enumerate(TOWNS, start=1):
                if kinds[kind].any():
                    yield kind, terrain, {markers.FORTIFICATION: rank}
            if np.any(list(kinds.values())):
                continue
        is_plain = look.has_symbol or look == Look() or (look.is_wall and is_dungeon)
        if look.badge is not None or not is_plain:
            yield name, terrain, {}
    if (is_bare & (numbers_of(board, markers.TEMPERATURE, np.inf) <= SNOW_LIES)).any():
        yield "snow", None, {markers.TEMPERATURE: SNOW_LIES}
    if (is_bare & (numbers_of(board, markers.PAVED, 0) != 0)).any():
        yield markers.PAVED, None, {markers.PAVED: 1}
