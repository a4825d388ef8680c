"""A picture that follows the edits of its board, at a cost that does not grow with the map.

Each box that is wanted gets a layout of its own, with the focus on its cells. What depends on the
whole map, such as where names lie, is kept from before the edit until `settle` has worked it out
again, in small steps.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.board.excerpt import Excerpt
from tilewright.board.markers import COUNTRY
from tilewright.drawing.canvas import Box, Feature
from tilewright.drawing.layout import lay_out, scale_for
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.picture import Picture, box_in_picture, cell_spacing, cells_in_window
from tilewright.drawing.registry import STYLES
from tilewright.grid import Window
from tilewright.scene import Scene
from tilewright.scene.changes import Changes
from tilewright.scene.focus import Focus, SpriteCaches
from tilewright.scene.geography import REGION_ATTRIBUTES, has_same_regions, regions_on
from tilewright.scene.palette import Color
from tilewright.scene.source_art import find_art_source

# In pixels. Pins and icons do not shrink with the cells, so they may show this far from theirs.
SPRITE_REACH = 48
# An edit of more cells than this is not looked into, and is left to `settle`.
LARGEST_SMALL_EDIT = 128**2


class Contents(NamedTuple):
    """All that shows in a box and may change without an edit near it."""

    features: list[Feature]
    facts: Mapping[Hashable, object]

    def differences(self, other: "Contents", whole: Box) -> list[Box]:
        """A fact that only one of them needed came or went with an edit nearby."""
        if any(other.facts.get(key, value) != value for key, value in self.facts.items()):
            return [whole]
        ours, theirs = set(self.features), set(other.features)
        before = [each for each in self.features if each in theirs]
        after = [each for each in other.features if each in ours]
        return [each.box for each in ours ^ theirs] + _restacked(before, after)


def _restacked(before: list[Feature], after: list[Feature]) -> list[Box]:
    """Of the same features in another order, those that now cover one that covered them."""
    if before == after:
        return []
    positions = {each: position for position, each in enumerate(after)}
    order = np.array([positions[each] for each in before])
    left, top, right, bottom = np.transpose([each.box for each in before])
    overlaps = (left[:, None] < right) & (top[:, None] < bottom)
    has_risen = np.triu(overlaps & overlaps.T & (order[:, None] > order)).any(axis=1)
    return [before[index].box for index in np.flatnonzero(has_risen)]


class LivePicture:
    """Of a scene that is under its fog. `options` name a style, and ask for no frame.

    `outline` has the picture's size and places its cells, but is not to be drawn. `revision` grows
    whenever the `Contents` of any box may have changed.
    """

    def __init__(self, scene: Scene, options: PictureOptions, cell_size: float) -> None:
        self._scene, self._art = scene, find_art_source(scene.board)
        self._regions = regions_on(scene.board)
        self._stale_regions: set[str] = set()
        self._sprite_caches: SpriteCaches = {}
        trial = replace(scene, focus=Focus(None, None, {}, {}))
        self._options = replace(options, scale=scale_for(trial, options, cell_size))
        self._kept: Picture | None = None
        self._basis = self._new_basis()
        self.outline = self._lay_out(self._basis)
        self._labels = self.outline._painter.labels
        self._steps: Iterator[None] = iter(())
        self.box, self.revision = Box(0, 0, *self.outline.size), 0

    def picture_of(self, box: Box) -> Picture:
        """One that is right within this box. It serves until the next call."""
        window = cells_in_window(self.outline, box.grown(self._sprite_reach))
        picture = self._lay_out(self._focused_on(window))
        picture._painter.labels = self._labels
        return picture

    @property
    def _sprite_reach(self) -> int:
        return math.ceil(SPRITE_REACH * self.outline._factor)

    def contents_of(self, picture: Picture, box: Box) -> Contents:
        painter, factor = picture._painter, picture._factor
        _ = painter.scene.countries  # whose colors are among the facts, even before it is painted
        painted = Box(*(math.floor(edge / factor) for edge in box)).grown(1)
        near = (each for each in painter.features(painted) if each.box.touches(painted))
        return Contents(
            [Feature(self._resampled(at), what) for at, what in near], painter.scene.facts
        )

    def _resampled(self, box: Box) -> Box:
        return box_in_picture(self.outline, box).grown(1)

    def update(self, scene: Scene, changes: Changes) -> tuple[list[Box], list[Box]]:
        """Returns the boxes of the names that came and went, and those that the edits may reach."""
        self._scene, board, windows = scene, scene.board, changes.windows
        art, self._art = self._art, find_art_source(board)
        if art is not self._art and STYLES[str(self._options.style)].needs_source_art:
            windows = [board.grid.window]
        if not changes.are_in_planes:
            self._kept = None
        self._steps, renamed = self._settling(), list[Box]()
        self.revision += 1
        if not windows:
            return [], []
        if sum(window.area for window in windows) > LARGEST_SMALL_EDIT:
            self._stale_regions.update(REGION_ATTRIBUTES)
        else:
            joined = reduce(Window.joined, windows)
            for window in [joined] if joined.area <= LARGEST_SMALL_EDIT else windows:
                renamed += self._read_names(Excerpt(board, window))
        # How far an edit shows is the style's to say, whatever part it was laid out for.
        top, left, *_ = windows[0]
        painter = self._lay_out(self._focused_on(Window(top, left, top + 1, left + 1)))._painter
        reached = (
            self.box_around(part)
            for window in windows
            for part in board.grid._surroundings(window, painter.edit_reach(window))
        )
        return list(map(self._resampled, renamed)), list(reached)

    def _read_names(self, part: Excerpt) -> list[Box]:
        for name in REGION_ATTRIBUTES:
            if not has_same_regions(part, name, self._regions.get(name)):
                self._stale_regions.add(name)
        return self._labels.rename(part)

    def box_around(self, window: Window) -> Box:
        """It covers these cells, and at the map's edge the notches beside them."""
        (across, down), (x, y) = cell_spacing(self.outline), self.outline.center((0, 0))
        corners = (
            x + (window.left - 1) * across,
            y + (window.top - 1) * down,
            x + window.right * across,
            y + window.bottom * down,
        )
        return Box(*map(math.floor, corners)).grown(1).within(self.box)

    @property
    def has_names(self) -> bool:
        """If so, `settle` has many steps, and some of them take a pass over the whole map."""
        return bool(self._regions or self._stale_regions or self._labels.placed)

    def settle(self) -> bool:
        """Take one step toward the picture of a fresh layout. False if there was none to take."""
        return next(self._steps, False) is None

    def _settling(self) -> Iterator[None]:
        for name in sorted(self._stale_regions):
            others = {key: each for key, each in self._regions.items() if key != name}
            self._regions = others | regions_on(self._scene.board, [name])
            self._stale_regions.remove(name)
            yield
        basis = self._new_basis()
        for question in list(self._basis.answers):
            basis.fact(*question)
            yield
        # Asked here, so that the next edit does not have to wait for them.
        facts = basis.is_dungeon, basis.answers, _country_colors(basis)
        old, self._basis = self._basis, basis
        self.revision += facts != (old.is_dungeon, old.answers, _country_colors(old))
        yield
        labels = yield from self._lay_out(basis)._painter.place_labels()
        self.revision += not labels.lie_as(self._labels)
        self._labels = labels
        yield

    def _new_basis(self) -> Scene:
        regions = {name: self._regions[name] for name in REGION_ATTRIBUTES if name in self._regions}
        return replace(self._scene, focus=Focus(None, None, regions, self._sprite_caches))

    def _focused_on(self, window: Window) -> Scene:
        focus = Focus(window, self._basis, self._basis.regions, self._sprite_caches)
        return replace(self._scene, focus=focus)

    def _lay_out(self, scene: Scene) -> Picture:
        """A painter that follows edits is laid out once, and then only given the new scene."""
        if self._kept is None:
            if not getattr(STYLES[str(self._options.style)].painter_class, "follows_edits", False):
                return lay_out(scene, self._options)
            self._kept = lay_out(self._new_basis(), self._options)
        picture = self._kept
        if scene.basis is scene:  # it places names while the kept one goes on painting
            picture = copy(picture)
            picture._painter = copy(picture._painter)
        picture._painter.take_scene(scene)
        return picture


def _country_colors(scene: Scene) -> Mapping[str, Color]:
    return scene.regions[COUNTRY].colors if scene.countries else {}
