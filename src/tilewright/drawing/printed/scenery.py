"""Arranges the motifs of one cell, so that they make room for its lines and for each other."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.ink.contours import Points
from tilewright.drawing.overlays import COORDINATES_HEIGHT
from tilewright.drawing.printed.layers import COLD_MOTIFS, Scenery, Spot
from tilewright.drawing.printed.motifs import Motif
from tilewright.drawing.printed.own import TracedPicture
from tilewright.drawing.printed.pens import HAIR, Pens
from tilewright.drawing.procedural import SpriteRng

VARIANTS = 8
# A cell fewer hairlines wide than this has one motif for each terrain, enlarged toward this radius.
SMALLEST_WITH_GROUPS, LONE_RADIUS = 20, 0.3
# Shares of a cell.
JITTER, FARTHEST = 0.045, 0.52
# A motif that does not fit is tried at each of these sizes.
SHRINKINGS = (1, 0.8, 0.62, 0.48)
SMALLEST_RADIUS = 0.11
# Motifs do not fill their circles, so they keep only this share of their radius clear.
BODY = 0.88
# The share of a cell's height that its number leaves free, and circles that cover the number.
UNDER_NUMBER, LARGEST_RADIUS = 0.77, 0.5
NUMBER_CIRCLES = np.array([(x, -COORDINATES_HEIGHT, 0.07) for x in (-0.14, 0, 0.14)])
_STEPS = np.linspace(-0.4, 0.4, 17)
PLACES = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
FROM_MIDDLE = np.hypot(*PLACES.T)


class SceneryPainter:
    def __init__(self, pens: Pens, *, is_numbered: bool = False) -> None:
        """If cells are numbered, their scenery keeps below the number."""
        self._pens, self._is_numbered = pens, is_numbered
        self.motif_sprite = pens.shape.cached("motif", self._draw_motif)

    def sprite(
        self, groups: Sequence[Scenery], obstacles: Points, variant: int, coldness: int
    ) -> Sprite:
        """For a cell's corner. Woods are mixed at a `coldness` of 1, and all pines at 2."""
        shape, rng = self._pens.shape, SpriteRng("scenery", variant)
        if shape.size < SMALLEST_WITH_GROUPS * self._pens.hairline:
            groups = [(_alone(group[0]),) for group in groups]
        groups = [_varied(group, variant, rng) for group in groups]
        if self._is_numbered:
            groups = [tuple(map(_lowered, group)) for group in groups]
            if len(obstacles) or len(groups) > 1:
                obstacles = np.concatenate([obstacles, NUMBER_CIRCLES])
        placed = _arrange(groups, obstacles)
        canvas = Canvas.blank(
            Box(0, 0, shape.geometry.width, shape.geometry.height).grown(shape.size // 2)
        )
        for index, (motif, x, y, radius) in enumerate(sorted(placed, key=_foot)):
            if coldness > (index + variant) % 2:
                motif = COLD_MOTIFS.get(motif, motif)
            sprite = self.motif_sprite(motif, round(radius, 2), (variant + index) % VARIANTS)
            canvas.blit(sprite, *np.rint(np.multiply((x, y), shape.size) + shape.middle))
        return canvas.sprite()

    def _draw_motif(self, motif: Motif | TracedPicture, radius: float, variant: int) -> Sprite:
        """To be blitted at its middle."""
        if isinstance(motif, TracedPicture):
            if variant:
                return self.motif_sprite(motif, radius, 0)
            return motif.line_art(2 * radius * self._pens.shape.size, self._pens.pixels(HAIR))
        sketch = self._pens.figure(radius)
        motif(sketch, SpriteRng("motif", variant))
        return sketch.pen.sprite()


def _foot(spot: Spot) -> float:
    return spot.y + 0.65 * spot.radius


def _alone(spot: Spot) -> Spot:
    return Spot(spot.motif, 0, 0, max(spot.radius, min(2 * spot.radius, LONE_RADIUS)))


def _lowered(spot: Spot) -> Spot:
    """Shrunk toward the cell's lower side."""
    y = 0.5 + (spot.y - 0.5) * UNDER_NUMBER
    return spot._replace(y=y, radius=spot.radius * UNDER_NUMBER ** (spot.radius / LARGEST_RADIUS))


def _varied(group: Scenery, variant: int, rng: SpriteRng) -> Scenery:
    """Mirrored in every other variant, and nudged, so that no lattice shows."""
    if isinstance(group[0].motif, TracedPicture):
        return group
    sign = -1 if variant % 2 else 1
    return tuple(
        spot._replace(x=sign * spot.x + x, y=spot.y + y)
        for spot, (x, y) in zip(group, rng.jitters(JITTER, len(group), 2).tolist(), strict=True)
    )


def _arrange(groups: Sequence[Scenery], obstacles: Points) -> list[Spot]:
    """The groups take turns, so that each terrain shows. Within a group, spots may overlap."""
    if len(groups) == 1 and not len(obstacles):
        return list(groups[0])
    # How far each place is from the lines, and from the motifs of each group.
    from_lines = _clearance(obstacles)
    from_groups = np.full((len(groups), len(PLACES)), np.inf)
    placed = []
    for turn, spots in enumerate(zip_longest(*groups)):
        for index, spot in enumerate(spots):
            if spot is None:
                continue
            is_own = (np.arange(len(groups)) == index)[:, None]
            room = np.minimum(from_lines, (from_groups + is_own * 0.3 * spot.radius).min(axis=0))
            # A large motif leaves some of the cell to the other terrains.
            shrinkings = SHRINKINGS[len(groups) > 1 and spot.radius > 0.25 :]
            if found := _nearest_fit(spot, room, shrinkings, is_needed=turn == 0):
                placed.append(found)
                body = np.array([(found.x, found.y, found.radius * BODY)])
                from_groups[index] = np.minimum(from_groups[index], _clearance(body))
    return placed


def _clearance(circles: Points) -> Points:
    gaps = np.hypot(PLACES[:, :1] - circles[:, 0], PLACES[:, 1:] - circles[:, 1]) - circles[:, 2]
    clearance: Points = gaps.min(axis=1, initial=np.inf)
    return clearance


def _nearest_fit(
    spot: Spot, room: Points, shrinkings: Sequence[float], *, is_needed: bool
) -> Spot | None:
    """One that `is_needed` and fits nowhere takes the roomiest place, at its smallest."""
    least = min(spot.radius, SMALLEST_RADIUS)
    for radius in dict.fromkeys(max(least, spot.radius * share) for share in shrinkings):
        slack = np.minimum(room, FARTHEST - FROM_MIDDLE) - radius * BODY
        if (slack >= 0).any():
            distances = np.hypot(*(PLACES - (spot.x, spot.y)).T)
            x, y = PLACES[np.where(slack >= 0, distances, np.inf).argmin()]
            return Spot(spot.motif, x, y, radius)
    x, y = PLACES[slack.argmax()]
    return Spot(spot.motif, x, y, radius) if is_needed else None
