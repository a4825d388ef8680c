"""Volcanoes. A cone is a height field, as a peak is, with a crater cut into its top."""

import math
from collections.abc import Iterator

import numpy as np

from tilewright.drawing.atlas.art.catalog import AreaArt, register
from tilewright.drawing.atlas.art.context import (
    ArtContext,
    Placement,
    Points,
    Raster,
    distance_to,
)
from tilewright.drawing.atlas.art.decorations import INSIDE, Plot, upright_props
from tilewright.drawing.atlas.art.ground import BARE, GroundTexture
from tilewright.drawing.atlas.art.landforms import BOULDER
from tilewright.drawing.atlas.art.peaks import FOOTPRINT, oblique_view, sunlight
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, smoothstep
from tilewright.grid.hex_sides import EVERY_SIDE
from tilewright.scene.palette import rgb

SHAPES = 4
GREAT, LESSER, VENT = 37, 28, 13  # radii
# In radii: the crater's radius, the height of its rim, and how far its floor lies below that.
CRATER, RIM, CRATER_DEPTH = 0.22, 0.84, 0.07
HOLLOWNESS, RIBS = 1.55, 15
# By how squarely the light falls.
BASALT = ColorRamp(
    (-0.45, "#262434"), (-0.05, "#393444"), (0.25, "#594A4E"), (0.55, "#7E665E"), (0.9, "#A08674")
)
ASH_SLOPE = ColorRamp((-0.4, "#3A3644"), (0.45, "#686060"), (0.9, "#8C807A"))
# By heat.
LAVA = ColorRamp((0, "#9C2418"), (0.35, "#E8481C"), (0.7, "#FF9A2A"), (1, "#FFE680"))
GLOW = rgb("#E8481C")
# By the light on a puff.
SMOKE = ColorRamp((-0.9, "#6A6678"), (0, "#AAA4AA"), (0.8, "#EEEAE4"))
SMOKE_INK = rgb("#4A4658")
PUFFS = 16
LIT_CINDER, SHADED_CINDER, CINDER_INK = rgb("#857672"), rgb("#403B48"), rgb("#2A2632")


def cone(context: ArtContext, shape: int, radius: int, flows: int) -> Sprite:
    """With no flows of lava it is dormant, and its crater is dark."""
    rng, reach = SpriteRng("cone", shape, radius), radius * FOOTPRINT
    plan = context.raster((-reach, -reach, reach, reach))
    outward = np.hypot(plan.xs, plan.ys) / radius
    heights = radius * _heights(plan, outward, rng)
    light = sunlight(plan, heights)
    plan.paint(ASH_SLOPE(light))
    plan.paint(BASALT(light), smoothstep(1, 7, heights + plan.noise(rng, 4.5)))
    if flows:
        _paint_lava(plan, outward, radius, flows, rng)
    else:
        plan.paint(CINDER_INK, 0.8 * smoothstep(0.9 * CRATER, 0.5 * CRATER, outward))
    return oblique_view(context, plan, heights, radius).sprite()


def _heights(plan: Raster, outward: Floats, rng: SpriteRng) -> Floats:
    """In radii. Gullies run down from the rim, between ribs of uneven width."""
    bearings = np.arctan2(plan.ys, plan.xs) + 0.045 * plan.noise(rng, 9)
    knots = (np.arange(2 * RIBS) + rng.jitters(0.4, 2 * RIBS)) * math.pi / RIBS
    depths = np.arange(2 * RIBS) % 2 * (0.7 + rng.jitters(0.3, 2 * RIBS))
    gullies = np.interp(bearings, knots, depths, period=math.tau).astype(np.float32)
    down = np.clip((outward - CRATER) / (1.16 - CRATER), 0, 1)
    flank = RIM * np.maximum(1 - down * (1 + 0.2 * gullies), 0) ** HOLLOWNESS - 0.025 * gullies
    bowl = RIM - CRATER_DEPTH * smoothstep(CRATER, 0.62 * CRATER, outward)
    heights: Floats = np.maximum(np.minimum(flank, bowl), 0)
    return heights


def _paint_lava(plan: Raster, outward: Floats, radius: int, flows: int, rng: SpriteRng) -> None:
    streams = np.full(plan.shape, np.inf, np.float32)
    first = rng.jitter(0.3)
    for index, turn in enumerate((0, 0.85, -0.85)[:flows]):
        length = rng.uniform(0.5, 0.7) if index else rng.uniform(0.85, 1)
        path = radius * _downhill(first + turn * (-1 if first > 0 else 1), length, rng)
        widths = np.linspace(1.4, 0.45, len(path)) * radius / GREAT
        streams = np.minimum(streams, distance_to(path, plan.xs, plan.ys, widths))
    plan.paint(GLOW, 0.5 * smoothstep(1.9 * CRATER, 0.7 * CRATER, outward))
    plan.paint(GLOW, 0.4 * smoothstep(3, 0, streams))
    plan.paint(LAVA(0.62 - 0.5 * outward - 0.3 * streams), plan.inside(streams))
    lake = LAVA(1.25 - outward / CRATER + 0.08 * plan.noise(rng, 3))
    plan.paint(lake, smoothstep(0.9 * CRATER, 0.78 * CRATER, outward))


def _downhill(bearing: float, length: float, rng: SpriteRng) -> Points:
    """A winding path from the crater, in radii. A bearing of 0 is toward the viewer."""
    outward = np.linspace(0.6 * CRATER, length, 10)
    bearings = bearing + 0.06 * np.sin(15 * outward + rng.jitter(math.pi)) / (outward + 0.2)
    return np.stack([outward * np.sin(bearings), outward * np.cos(bearings)], axis=1)


def plume(context: ArtContext, shape: int, height: int) -> Sprite:
    """Puffs that swell and bend with the wind. Its foot is at the crater."""
    rng = SpriteRng("plume", shape)
    raster = context.raster((-0.4 * height, -1.1 * height, 1.3 * height, 3))
    puffs = []
    for step in range(PUFFS):
        rise = step / (PUFFS - 1)
        # Each puff is set off from the middle in a new direction, so that the plume billows.
        swirl, spread = 2.4 * step + shape, 0.17 * rise
        x = 0.62 * rise**2.2 + spread * math.cos(swirl)
        y = 0.12 + 1.05 * rise - 0.45 * rise**2 + 0.7 * spread * math.sin(swirl)
        size = 0.07 + 0.11 * math.sin(2.2 * rise) + rng.jitter(0.02)
        puffs.append((height * x, -height * y, height * size))
    grain = 0.3 * raster.noise(rng, 4)
    distances = [np.hypot(raster.xs - x, raster.ys - y) - size + grain for x, y, size in puffs]
    nearest = np.min(distances, axis=0)
    raster.paint(SMOKE_INK, 0.7 * raster.inside(nearest - 0.5))
    for (x, y, size), distance in reversed(list(zip(puffs, distances, strict=True))):
        light = -(0.45 * (raster.xs - x) + 0.65 * (raster.ys - y)) / size
        raster.paint(SMOKE(light - 0.45 - 0.8 * y / height), raster.inside(distance))
    raster.paint(GLOW, 0.6 * raster.inside(nearest) * smoothstep(-0.35 * height, 0, raster.ys))
    return raster.sprite()


def smoking_cone(context: ArtContext, shape: int, radius: int, flows: int, smoke: int) -> Sprite:
    body, cloud = context.prop(cone, shape, radius, flows), context.prop(plume, shape, smoke)
    lift = round((RIM * radius - 0.5) * context.zoom)
    canvas = Canvas.blank(Box(0, 0, 0, 0).grown(2 * GREAT * context.zoom))
    canvas.blit_each((body, cloud), (0, 1), (0, 0), (0, -lift))
    return canvas.sprite()


def cinder(context: ArtContext, shape: int) -> Sprite:
    pen = context.pen(8, 0.4 + 0.13 * shape)
    outline = BOULDER + SpriteRng("cinder", shape).jitters(0.8, len(BOULDER), 2)
    pen.polygon(outline, LIT_CINDER)
    pen.polygon([*outline[2:], (0.2, -2)], SHADED_CINDER)
    pen.loop(outline, 0.6, CINDER_INK)
    return pen.sprite()


def volcano(plot: Plot) -> Iterator[Placement]:
    rng = plot.rng
    for x, y in rng.shuffled(plot.spots(gap=9, inset=1, depth=INSIDE, clearance=7))[:8]:
        if plot.crossings or y < 0:  # any in front would seem to lie on the cone
            yield Placement(x, y, plot.any_of(cinder, SHAPES))
    if plot.crossings:
        vents = sorted(plot.spots(gap=17, inset=2, clearance=12)[:3], key=lambda spot: spot[1])
        for index, (x, y) in enumerate(vents):
            # Only the farthest smokes, so that no smoke hides the road.
            if index:
                body = plot.any_of(cone, SHAPES, VENT, 1)
            else:
                body = plot.any_of(smoking_cone, SHAPES, VENT + 6, 2, 17)
            yield Placement(x, y + 4, body, plot.shadow(0.8 * VENT, 0.24))
        return
    if plot.rivers:
        x, y = plot.off_the_rivers()
        body = plot.any_of(smoking_cone, SHAPES, VENT + 6, 2, 17)
        yield Placement(x, y + 4, body, plot.shadow(VENT, 0.3))
        return
    # A field of volcanoes that all erupted alike would look like wallpaper.
    neighbors = (plot.mask & EVERY_SIDE).bit_count()
    if neighbors < 2 or rng.chance(0.4):
        radius, body = GREAT, plot.any_of(smoking_cone, SHAPES, GREAT, 3, 30)
    else:
        radius, body = LESSER, plot.any_of(cone, SHAPES, LESSER, rng.choice((0, 1, 2, 2)))
    x, y = rng.jitter(2 + neighbors), 9 + rng.uniform(0, neighbors)
    yield Placement(x, y, body, plot.shadow(0.8 * radius, 0.3))


ASH = GroundTexture(
    "ash",
    ColorRamp(
        (BARE, "#77705A", 0),
        (0.42, "#77705A", 0.55),
        (0.56, "#6E6662", 0.95),
        (0.85, "#5C5558"),
        (1.15, "#6A6162"),
    ),
    (0.07, 0.06, 0.04),
    mottle=0.07,
).sheets()
register(
    "volcano",
    AreaArt(
        ground=(ASH,),
        decoration=upright_props(volcano, "tall"),
        grass="upland",
        classic_size=0.58,
        clutter=2,
    ),
)
