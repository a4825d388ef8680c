"""Ground textures: grass, water, sand and the like.

A texture colors each pixel by its depth in the area, which is 0 far outside, 0.5 on the border
and 1 well inside. Noise moves the depth, so that borders wander.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.board.colors import code_of
from tilewright.drawing.atlas.art.catalog import (
    AREA,
    FRINGE,
    IGNORED,
    PATCH,
    AreaArt,
    Setting,
    SpriteSheet,
    Surroundings,
    TextureSheets,
    register,
)
from tilewright.drawing.atlas.art.context import PHASES, ArtContext, Raster, depth_of, distance_to
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, shade, smoothstep
from tilewright.grid.hex_sides import CENTER, EVERY_SIDE, SIDES, sides_of
from tilewright.scene.palette import Color, rgb

# Every texture is clear below this depth.
BARE = 0.2
# An area confined to its hex has this depth at an unflagged side, and is full this far in.
AT_BORDER, CONFINED_SLOPE, CORNER_ROUNDING = 0.33, 14, 3.5
# Wavelengths of noise. A coast needs broad lobes: fine ones look scratchy.
LOBES, COVES, RIPPLES, MOTTLE = 62, 25, 11, 34
# A shore comes over half way to the center of a hex that counts this little, but never reaches it.
YIELDING_WEIGHT = 0.17
GRID_INK, GRID_OPACITY, GRID_WIDTH = rgb("#1C3038"), 0.11, 0.5


class PaintedGround(NamedTuple):
    """One hex of a texture, after its ramps. Where `noisiness` is 0, no phase may show.

    `changed` is the depth in the hexes that the texture `changes_on`.
    """

    context: ArtContext
    raster: Raster
    depth: Floats
    phase: int
    noisiness: Floats | float
    changed: Floats


class GroundTexture(NamedTuple):
    """`ramp` gives the color at each depth.

    `wobble` is how far noise of three wavelengths (lobes, coves and ripples) moves the depth near
    a border, and `mottle` how far it does well inside. `under` is a first ramp whose edge wanders
    on its own, and `surf` a last one that fades in and out along the border. On the hexes that it
    `changes_on`, `changed_under` takes the place of `under`.
    """

    name: str
    ramp: ColorRamp
    wobble: tuple[float, float, float] = (0.09, 0.06, 0.015)
    mottle: float = 0
    under: ColorRamp | None = None
    changes_on: Surroundings | None = None
    changed_under: ColorRamp | None = None
    surf: ColorRamp | None = None
    is_opaque: bool = False
    # Seeds its noise, in place of its name.
    noise_name: str = ""
    # Paints what a ramp cannot, such as cracks.
    finish: Callable[[PaintedGround], None] | None = None

    def sheets(self, stands_for: tuple[str, ...] | None = None) -> TextureSheets:
        inner = SpriteSheet(
            self.name, self.inner, AREA, PHASES, "phase", is_ground=True, stands_for=stands_for
        )._replace(changes_on=self.changes_on)
        return TextureSheets(
            inner._replace(is_opaque=self.is_opaque),
            inner._replace(suffix="_fringe", paint=self.fringe, mask_meaning=FRINGE, stands_for=()),
            inner._replace(suffix="_patch", paint=self.patch, mask_meaning=PATCH),
            self.classic,
        )

    def inner(self, context: ArtContext, mask: int, setting: int) -> Sprite:
        """For a hex of the area."""
        return self._paint(
            context, _bent_depth(context, mask & EVERY_SIDE | CENTER, setting), setting
        )

    def fringe(self, context: ArtContext, mask: int, setting: int) -> Sprite:
        """For a hex outside the area, which lies beyond the flagged sides."""
        return self._paint(context, _bent_depth(context, mask & EVERY_SIDE, setting), setting)

    def patch(self, context: ArtContext, mask: int, setting: int) -> Sprite:
        """Rounded off inside the hex, for a mask that the neighbors' masks do not match."""
        lobes = 2 * depth_of(context.ground_weights, mask) - 1
        depth = np.minimum(_depth_within_hex(context, CENTER) - 0.04, BARE + lobes)
        return self._paint(context, depth, setting, 0.5 * smoothstep(0, 12, context.ground_inset))

    def classic(self, context: ArtContext, mask: int) -> Sprite:
        """The whole border lies inside the hex, so this needs no fringe and no phase."""
        calm_at_rim = smoothstep(0, 14, context.ground_inset)
        return self._paint(context, _depth_within_hex(context, mask), mask % PHASES, calm_at_rim)

    def _paint(
        self, context: ArtContext, depth: Floats, setting: int, noisiness: Floats | float = 1
    ) -> Sprite:
        phase, others, _, _ = Setting.unpack(setting)
        changed = depth_of(context.ground_weights, others, has_center=others >= CENTER)

        def noise(wavelength: float, suffix: str = "") -> Floats:
            name = (self.noise_name or self.name) + suffix
            return context.ground_noise(name, wavelength, phase) * noisiness

        lobes, coves, ripples = self.wobble
        wobble = lobes * noise(LOBES) + coves * noise(COVES) + ripples * noise(RIPPLES)
        inland = smoothstep(0.72, 1, depth)
        noisy_depth = depth + wobble * smoothstep(0, 0.35, depth) * (1 - inland)
        if self.mottle:
            noisy_depth += (noise(MOTTLE) + 0.6 * noise(RIPPLES / 2)) * self.mottle * inland
        raster = context.ground()
        if self.under:
            drift = 0.022 * noise(COVES, "under") * smoothstep(0, BARE, depth)
            colors = self.under(noisy_depth + drift)
            if self.changed_under and others:
                change = self.changed_under(noisy_depth + drift).astype(np.float32) - colors
                colors = (colors + change * smoothstep(0.1, 0.6, changed)[..., None]).astype(
                    np.uint8
                )
            raster.paint(colors)
        raster.paint(self.ramp(noisy_depth))
        if self.surf:
            raster.paint(self.surf(noisy_depth), smoothstep(-0.9, 0.6, noise(COVES, "surf")))
        if self.finish:
            self.finish(PaintedGround(context, raster, noisy_depth, phase, noisiness, changed))
        return raster.sprite(context.middle)


def _bent_depth(context: ArtContext, members: int, setting: int) -> Floats:
    """`members` has C if the hex is in the area. A border moves into the hexes that yield."""
    weights = context.ground_weights
    if yielding := Setting.unpack(setting).yielding:
        shares = [YIELDING_WEIGHT if yielding >> index & 1 else 1 for index in range(len(weights))]
        weights = weights * np.array(shares, np.float32)[:, None, None]
        weights /= weights.sum(axis=0)
    return depth_of(weights, members, has_center=members >= CENTER)


def _depth_within_hex(context: ArtContext, mask: int) -> Floats:
    """Depth by the distance from the unflagged sides, on which both hexes at a border agree."""
    raster = context.ground()
    closeness = np.full(raster.shape, 1e-9, np.float32)
    for side in sides_of(~mask):
        border = context.corners[[side, (side + 1) % SIDES]]
        closeness += np.exp(-distance_to(border, raster.xs, raster.ys) / CORNER_ROUNDING)
    distance = -CORNER_ROUNDING * np.log(closeness)
    depth: Floats = np.minimum(1, AT_BORDER + (1 - AT_BORDER) * distance / CONFINED_SLOPE)
    return depth


def tint_texture(
    name: str, color: str, opacity: float, start: float = BARE, end: float = 0.85
) -> TextureSheets:
    """One translucent color, which fades in between the depths `start` and `end`."""
    ramp = ColorRamp((start, color, 0), (end, color, opacity))
    return GroundTexture(name, ramp, (0.07, 0.04, 0.015)).sheets()


def plain_texture(name: str, color: Color) -> TextureSheets:
    """For a terrain that has no art of its own."""
    rim, body = code_of(shade(color, 0.62)), code_of(color)
    stops = (0.46, rim, 0), (0.48, rim), (0.51, rim), (0.54, body), (0.9, body)
    ramp = ColorRamp(*stops, (1.1, code_of(shade(color, 1.05))))
    return GroundTexture(name, ramp, (0.015, 0.015, 0.01), 0.03, noise_name=body).sheets()


# Open country

GRASS = GroundTexture(
    "grass", ColorRamp((0.7, "#98B65D"), (1, "#A4BE63"), (1.3, "#B1C66C")), mottle=0.06
)


def _paint_grass(context: ArtContext, mask: int, phase: int) -> Sprite:
    return GRASS.inner(context, EVERY_SIDE, phase)


def _paint_grid(context: ArtContext, mask: int, variant: int) -> Sprite:
    raster = context.ground()
    raster.paint(GRID_INK, GRID_OPACITY * raster.inside(context.ground_inset - GRID_WIDTH))
    return raster.sprite(context.middle)


OPEN_GROUND = SpriteSheet("open", _paint_grass, IGNORED, PHASES, "phase", is_ground=True)
GRID = SpriteSheet("grid", _paint_grid, IGNORED, 1, is_ground=True)
MEADOW = tint_texture("meadow", "#6FA352", 0.42, 0.05, 0.95)
STEPPE = tint_texture("steppe", "#D6CC7C", 0.55, 0.05, 0.95)
SNOW = GroundTexture(
    "snow",
    ColorRamp((BARE, "#D5E2D8", 0), (0.44, "#D5E2D8", 0.5), (0.52, "#E3ECF1"), (1.2, "#FAFCFD")),
    (0.08, 0.07, 0.04),
    mottle=0.06,
).sheets()
SAND = GroundTexture(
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
).sheets()
PAVING = GroundTexture(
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
).sheets()


# Water


def _deep_water(name: str, color: str) -> TextureSheets:
    ramp = ColorRamp((0.04, color, 0), (0.46, color, 0.33), (0.54, color, 0.62), (0.97, color))
    return GroundTexture(name, ramp, (0.06, 0.035, 0.008), is_opaque=True).sheets(("water",))


SHORE_WOBBLE = (0.07, 0.022, 0.003)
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
    wobble=SHORE_WOBBLE,
    mottle=0.008,
    under=ColorRamp(
        # The turf's edge is a faint shade, which suits sand as well as grass.
        (0.22, "#4A5A28", 0),
        (0.345, "#4A5A28", 0.15),
        (0.37, "#EFE0AC"),
        (0.45, "#E6D29A"),
        (0.5, "#BFAE80"),
    ),
    changes_on="cold",
    changed_under=ColorRamp(
        (0.22, "#DCE8EC", 0),
        (0.345, "#DCE8EC", 0.5),
        (0.37, "#EEF4F6"),
        (0.44, "#D5E0E6"),
        (0.5, "#8FA6B8"),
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
).sheets()
# It has the water's noise, so that it never spills onto the beach.
SHALLOWS = GroundTexture(
    "shallows",
    ColorRamp((0.55, "#8FD8CB", 0), (0.85, "#8AD3C6", 0.75)),
    SHORE_WOBBLE,
    noise_name="water",
).sheets()
DEEP, ABYSS = _deep_water("deep", "#3285AB"), _deep_water("abyss", "#296F9B")
register("water", AreaArt(ground=(WATER,)))
register("shallows", AreaArt(ground=(WATER, SHALLOWS)))

# What a dungeon has

LAVA = GroundTexture(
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
).sheets()
register("lava", AreaArt(ground=(LAVA,)))

CHASM = GroundTexture(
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
).sheets()
register("chasm", AreaArt(ground=(CHASM,)))

WALL = GroundTexture(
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
).sheets()
register("wall", AreaArt(ground=(WALL,)))
