"""The user's own terrains without color: a mark for each name, and their pictures as line art."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from tilewright.board import Terrain
from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.ink.sketch import MIDDLE, Sketch
from tilewright.drawing.pen import Point, circle_points
from tilewright.drawing.printed.pens import HAIR, LINE
from tilewright.drawing.procedural import SpriteRng
from tilewright.drawing.user_art import fitted, picture_of, trimmed
from tilewright.grid import Flags
from tilewright.scene.palette import BLACK, WHITE, slots_by_hash

_TRIANGLE = [(x, y + 0.2) for x, y in circle_points(3, 1.2)]
OUTLINES: list[list[Point]] = [
    circle_points(16, 0.85),
    _TRIANGLE,
    [(x, -y) for x, y in _TRIANGLE],
    circle_points(8, 1.1)[1::2],
    [(0.8 * x, y) for x, y in circle_points(4, 1.2)],
    [(-0.8, -1), (0.8, -1), (-0.8, 1), (0.8, 1)],
]
STROKES: list[list[list[Point]]] = [
    [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]],
    [[(-0.8, -0.8), (0.8, 0.8)], [(-0.8, 0.8), (0.8, -0.8)]],
    [[(-1, 0.8), (-0.1, -0.8)], [(0.1, 0.8), (1, -0.8)]],
    [[(-1, 0.5), (-0.4, -0.5), (0.4, 0.5), (1, -0.5)]],
    [[(-0.9, -0.8), (0.9, -0.8)], [(0, -0.8), (0, 0.9)]],
]
# Each outline is used both hollow and solid. Further marks are numbers.
SHAPED_MARKS = 2 * len(OUTLINES) + len(STROKES)
NUMBER_SIZE = 0.22  # of a cell

# Line art is worked out at this many samples to a pixel, or fewer if it is large.
SUPERSAMPLING, MOST_SAMPLES = 3, 512
# An edge is inked if it is this much darker than its surroundings, out of 255.
FAINTEST_EDGE = 6
# Shares of a picture: the most that its edges may blacken, and that its dark parts may.
MOST_EDGES, MOST_SOLID = 0.25, 0.25
DARK = 70


@dataclass(frozen=True)
class TerrainMark:
    """A motif that tells a terrain from the others."""

    number: int

    def __call__(self, sketch: Sketch, rng: SpriteRng) -> None:
        outline, is_solid = divmod(self.number, 2)
        if outline < len(OUTLINES):
            sketch.shape(OUTLINES[outline], BLACK if is_solid else WHITE, HAIR)
        elif self.number < SHAPED_MARKS:
            for stroke in STROKES[self.number - 2 * len(OUTLINES)]:
                sketch.line(*stroke, width=LINE)
        else:
            text = str(self.number - SHAPED_MARKS + 1)
            sketch.pen.text(MIDDLE, text, NUMBER_SIZE, BLACK, "sans bold")


@dataclass(frozen=True)
class Badge:
    """A mark in a ring, to stand beside the art of the terrain that its own is like."""

    mark: TerrainMark

    def __call__(self, sketch: Sketch, rng: SpriteRng) -> None:
        sketch.shape(circle_points(24, 1.9), WHITE, HAIR)
        self.mark(sketch, rng)


def marks_for(names: Iterable[str]) -> dict[str, TerrainMark]:
    """A name decides its mark, unless an earlier one in the alphabet has taken that."""
    ordered = sorted(names)
    slots = slots_by_hash((name.encode() for name in ordered), SHAPED_MARKS)
    return {
        name: TerrainMark(slot if is_free else position)
        for position, (name, (slot, is_free)) in enumerate(zip(ordered, slots, strict=True))
    }


@dataclass(frozen=True)
class TracedPicture:
    """A terrain's sprite, or from its sheet that of a lone cell."""

    terrain: Terrain

    def image(self) -> Image.Image:
        picture = picture_of(self.terrain)
        assert picture is not None
        return trimmed(picture)

    def line_art(self, side: float, stroke: float) -> Sprite:
        """Its silhouette and its edges, `side` pixels across, to be blitted at its middle."""
        zoom = max(1, min(SUPERSAMPLING, int(MOST_SAMPLES / side)))
        image, radius = self.image(), stroke * zoom
        image = fitted(image, side * zoom, side * zoom)
        image = ImageOps.expand(image, zoom * (int(stroke) + 2))
        opacity = np.asarray(image.getchannel("A"))
        is_inside = opacity > opacity.max() // 2
        is_ink = _dark_detail(image, is_inside, radius)
        # The rim is where a blur of the silhouette has begun to fade.
        blurred = Image.fromarray(is_inside * np.uint8(255)).filter(ImageFilter.BoxBlur(radius))
        is_ink |= np.asarray(blurred) < 240
        pixels = np.dstack([~is_ink] * 3 + [is_inside]) * np.uint8(255)
        drawn = Image.fromarray(pixels).reduce(zoom)
        return sprite_of(drawn, -(drawn.width // 2), -(drawn.height // 2))


def _dark_detail(image: Image.Image, is_inside: Flags, radius: float) -> Flags:
    """The dark side of each edge, by a difference of Gaussians, and small dark parts whole."""
    # Blurred by opacity, so that the silhouette itself makes no edge.
    blurs = (ImageFilter.GaussianBlur(radius * share) for share in (0.4, 1.3))
    sharp, soft = (
        np.asarray(image.convert("RGBa").filter(blur).convert("RGBA"), np.int16)[..., :3]
        for blur in blurs
    )
    # In any channel, as two colors may be equally light.
    edges = (soft - sharp).max(axis=2)
    is_ink: Flags = edges > max(FAINTEST_EDGE, np.quantile(edges[is_inside], 1 - MOST_EDGES))
    is_dark = sharp.max(axis=2) < DARK
    return is_ink | is_dark if is_dark[is_inside].mean() < MOST_SOLID else is_ink
