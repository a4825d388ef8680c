"""Ground laid flat: grass, water, sand and the like. Its colors are bands of an area's depth."""

from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.curves import distance_to
from tilewright.drawing.atlas.art.easel import PHASES, ArtContext, depth_of
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, shade, smoothstep
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, SIDES, sides_of
from tilewright.scene.palette import Color, code_of, rgb

# Every wash is clear below this depth.
BARE = 0.2
# An area confined to its hex has this depth at an unflagged side, and is full this far in.
AT_BORDER, CONFINED_SLOPE, CORNER_ROUNDING = 0.33, 14, 3.5
# Wavelengths of noise. A coast needs broad lobes: fine ones look scratchy.
LOBES, COVES, RIPPLES, MOTTLE = 62, 25, 11, 34
GRID_INK, GRID_OPACITY, GRID_WIDTH = rgb("#1C3038"), 0.11, 0.5


class GroundTexture(NamedTuple):
    """`sways` are how far lobes, coves and ripples of noise move the depth near a border.

    Well inside, `mottle` moves it around 1. `under` is a first coat whose edge wanders on its
    own, and `surf` a last one that comes and goes.
    """

    name: str
    coat: ColorRamp
    sways: tuple[float, float, float] = (0.09, 0.06, 0.015)
    mottle: float = 0
    under: ColorRamp | None = None
    surf: ColorRamp | None = None
    is_opaque: bool = False
    sways_as: str = ""

    def inner(self, context: ArtContext, mask: int, phase: int) -> Sprite:
        """For a hex of the area."""
        return self._painted(context, depth_of(context.ground_weights, mask), phase)

    def fringe(self, context: ArtContext, mask: int, phase: int) -> Sprite:
        """For a hex outside the area, which lies beyond the flagged sides."""
        return self._painted(
            context, depth_of(context.ground_weights, mask, has_center=False), phase
        )

    def patch(self, context: ArtContext, mask: int, phase: int) -> Sprite:
        """Rounded off inside the hex, for a mask that the neighbors do not answer."""
        lobes = 2 * depth_of(context.ground_weights, mask) - 1
        depth = np.minimum(_confined(context, CENTER) - 0.04, BARE + lobes)
        return self._painted(context, depth, phase, 0.5 * smoothstep(0, 12, context.ground_inset))

    def flush(self, context: ArtContext, mask: int) -> Sprite:
        """Needs no fringe and no phase: the whole border lies inside the hex."""
        calm_at_rim = smoothstep(0, 14, context.ground_inset)
        return self._painted(context, _confined(context, mask), mask % PHASES, calm_at_rim)

    def _painted(
        self, context: ArtContext, depth: Floats, phase: int, unrest: Floats | float = 1
    ) -> Sprite:
        def noise(wavelength: float, name: str = "") -> Floats:
            return (
                context.ground_noise((self.sways_as or self.name) + name, wavelength, phase)
                * unrest
            )

        lobes, coves, ripples = self.sways
        sway = lobes * noise(LOBES) + coves * noise(COVES) + ripples * noise(RIPPLES)
        inland = smoothstep(0.72, 1, depth)
        swayed = depth + sway * smoothstep(0, 0.35, depth) * (1 - inland)
        if self.mottle:
            swayed += (noise(MOTTLE) + 0.6 * noise(RIPPLES / 2)) * self.mottle * inland
        raster = context.ground()
        if self.under:
            raster.paint(
                self.under(swayed + 0.022 * noise(COVES, "under") * smoothstep(0, BARE, depth))
            )
        raster.paint(self.coat(swayed))
        if self.surf:
            raster.paint(self.surf(swayed), smoothstep(-0.9, 0.6, noise(COVES, "surf")))
        return raster.sprite(context.middle)


def _confined(context: ArtContext, mask: int) -> Floats:
    """Depth by the distance from the unflagged sides, on which both hexes at a border agree."""
    raster = context.ground()
    closeness = np.full(raster.shape, 1e-9, np.float32)
    for side in sides_of(~mask):
        border = context.corners[[side, (side + 1) % SIDES]]
        closeness += np.exp(-distance_to(border, raster.xs, raster.ys) / CORNER_ROUNDING)
    confined: Floats = np.minimum(1, _from_border(-CORNER_ROUNDING * np.log(closeness)))
    return confined


def _from_border(distance: Floats) -> Floats:
    return AT_BORDER + (1 - AT_BORDER) * distance / CONFINED_SLOPE


def _tint(
    name: str, code: str, opacity: float, start: float = BARE, end: float = 0.85
) -> GroundTexture:
    return GroundTexture(
        name, ColorRamp((start, code, 0), (end, code, opacity)), (0.07, 0.04, 0.015)
    )


def plain_wash(color: Color) -> GroundTexture:
    """For a terrain that has no art of its own."""
    rim, body = code_of(shade(color, 0.62)), code_of(color)
    stops = (0.46, rim, 0), (0.48, rim), (0.51, rim), (0.54, body), (0.9, body)
    return GroundTexture(body, ColorRamp(*stops, (1.1, code_of(shade(color, 1.05)))), mottle=0.03)


GRASS = GroundTexture(
    "grass",
    ColorRamp((0.7, "#98B65D"), (1, "#A4BE63"), (1.3, "#B1C66C")),
    mottle=0.06,
    is_opaque=True,
)
WATER = GroundTexture(
    "water",
    ColorRamp(
        (0.49, "#FFFFFF", 0),
        (0.503, "#F6FDFA"),
        (0.522, "#F6FDFA"),
        (0.54, "#A2DFCF"),
        (0.63, "#7ACDC6"),
        (0.82, "#58B5C0"),
        (1, "#49A5BA"),
        (1.1, "#46A1B8"),
    ),
    sways=(0.07, 0.022, 0.003),
    mottle=0.008,
    under=ColorRamp(
        (0.22, "#7F9A50", 0),
        (0.345, "#7F9A50", 0.4),
        (0.37, "#EFE0AC"),
        (0.45, "#E6D29A"),
        (0.5, "#BFAE80"),
    ),
    surf=ColorRamp(
        (0.615, "#F0FCF8", 0),
        (0.635, "#F0FCF8", 0.62),
        (0.655, "#F0FCF8", 0),
        (0.755, "#F0FCF8", 0),
        (0.77, "#F0FCF8", 0.25),
        (0.785, "#F0FCF8", 0),
    ),
    is_opaque=True,
)
# It sways as the water does, so that it never spills onto the beach.
SHALLOWS = GroundTexture(
    "shallows",
    ColorRamp((0.55, "#8FD8CB", 0), (0.85, "#8AD3C6", 0.75)),
    WATER.sways,
    sways_as="water",
)


def _deep(name: str, code: str) -> GroundTexture:
    stops = (0.04, code, 0), (0.46, code, 0.33), (0.54, code, 0.62), (0.97, code)
    return GroundTexture(name, ColorRamp(*stops), (0.06, 0.035, 0.008), is_opaque=True)


WASHES = {
    wash.name: wash
    for wash in (
        WATER,
        SHALLOWS,
        _deep("deep", "#3285AB"),
        _deep("abyss", "#296F9B"),
        _tint("meadow", "#6FA352", 0.42, 0.05, 0.95),
        _tint("steppe", "#D6CC7C", 0.55, 0.05, 0.95),
        _tint("upland", "#9DAA5C", 0.7),
        _tint("scree", "#7C8668", 0.72, 0.3),
        _tint("stony", "#B5AC8E", 0.75, 0.3),
        _tint("undergrowth", "#35603C", 0.85, 0.45),
        _tint("streets", "#D3C195", 0.8, 0.55, 0.9),
        _tint("marsh", "#689A72", 0.9, 0.3, 0.7),
        GroundTexture(
            "snow",
            ColorRamp(
                (BARE, "#D5E2D8", 0), (0.44, "#D5E2D8", 0.5), (0.52, "#E3ECF1"), (1.2, "#FAFCFD")
            ),
            (0.08, 0.07, 0.04),
            mottle=0.06,
        ),
        GroundTexture(
            "sand",
            ColorRamp(
                (BARE, "#D6CC7C", 0),
                (0.43, "#D6CC7C", 0.7),
                (0.54, "#E7D197"),
                (0.85, "#E5CD91"),
                (1.15, "#EEDCA4"),
            ),
            (0.08, 0.06, 0.035),
            mottle=0.05,
        ),
        GroundTexture(
            "paving",
            ColorRamp(
                (0.42, "#7C5E3A", 0),
                (0.47, "#8E7249", 0.8),
                (0.52, "#C9B795"),
                (0.85, "#BDAC8D"),
                (1.15, "#CDBD9E"),
            ),
            (0.04, 0.03, 0.015),
            mottle=0.06,
        ),
        GroundTexture(
            "lava",
            ColorRamp(
                (0.3, "#3A2E2A", 0),
                (0.44, "#3A2E2A"),
                (0.51, "#5A2A22"),
                (0.55, "#C8401E"),
                (0.85, "#E8621F"),
                (1.02, "#F58F2A"),
                (1.2, "#FFD867"),
            ),
            mottle=0.09,
        ),
        GroundTexture(
            "chasm",
            ColorRamp(
                (0.42, "#E9DDBB", 0),
                (0.48, "#E9DDBB", 0.9),
                (0.5, "#8A6D52"),
                (0.64, "#55463F"),
                (0.66, "#3C3540"),
                (0.97, "#191A28"),
            ),
            (0.06, 0.05, 0.035),
        ),
        GroundTexture(
            "wall",
            ColorRamp(
                (0.3, "#22242F", 0),
                (0.48, "#22242F", 0.4),
                (0.5, "#2A2B38"),
                (0.53, "#2A2B38"),
                (0.56, "#8D8785"),
                (0.7, "#686673"),
                (0.73, "#50516A"),
                (0.9, "#44465A"),
                (1.15, "#393B4D"),
            ),
            (0.04, 0.04, 0.03),
            mottle=0.04,
        ),
    )
}


def paint_grass(context: ArtContext, mask: int, phase: int) -> Sprite:
    return GRASS.inner(context, EVERY_SIDE, phase)


def paint_grid(context: ArtContext, mask: int, variant: int) -> Sprite:
    raster = context.ground()
    raster.paint(GRID_INK, GRID_OPACITY * raster.inside(context.ground_inset - GRID_WIDTH))
    return raster.sprite(context.middle)
