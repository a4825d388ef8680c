"""The cold lands: tundra, and ice that breaks into floes along its edge."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tilewright.drawing.atlas.art.catalog import AreaArt, Decoration, register
from tilewright.drawing.atlas.art.context import LENGTH, PHASES, ArtContext, Placement
from tilewright.drawing.atlas.art.decorations import INSIDE, WELL_INSIDE, Plot, prop_sheet
from tilewright.drawing.atlas.art.ground import BARE, LOBES, RIPPLES, GroundTexture, PaintedGround
from tilewright.drawing.atlas.art.landforms import boulder
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, shade, smoothstep
from tilewright.scene.palette import rgb

SHAPES = 10

# Tundra

# Rusty heath, yellow lichen and two mosses.
MOSSES = tuple(map(rgb, ("#B89C74", "#D4CE8C", "#8AA67E", "#93AC94")))
SHRUBS = tuple(map(rgb, ("#A8744C", "#62846A", "#6E8A5C", "#62846A", "#A09450")))
FROST, FROST_SHADE = rgb("#F6FAFA"), rgb("#93A8BC")
SEDGE, COTTON = rgb("#747C52"), rgb("#FFFFFF")
SMALL_BOULDERS = 4


def moss(context: ArtContext, shape: int, kind: int) -> Sprite:
    """A flat patch, which crumbles into specks at its edge."""
    rng, half_width = SpriteRng("moss", shape), 7 + shape
    raster = context.raster((-1.6 * half_width, -half_width, 1.6 * half_width, half_width))
    outward = np.hypot(raster.xs / half_width, raster.ys / (0.5 * half_width))
    outward = outward + 0.2 * np.tanh(raster.noise(rng, 10))
    specks = outward + 0.3 * np.tanh(raster.noise(rng, 2.2))
    raster.paint(MOSSES[kind], 0.3 * smoothstep(1.35, 0.4, outward))
    raster.paint(MOSSES[kind], 0.5 * smoothstep(0.85, 0.65, specks))
    return raster.sprite()


def frost(context: ArtContext, shape: int) -> Sprite:
    """Old snow, which the wind has drawn out into streaks."""
    rng, half_width = SpriteRng("frost", shape), 6 + 1.1 * shape
    raster = context.raster((-1.7 * half_width, -half_width, 1.7 * half_width, half_width))
    across, down = raster.xs / half_width, (raster.ys + 0.12 * raster.xs) / (0.3 * half_width)
    streaks = 0.25 * np.sin(3.4 * down + rng.jitter(math.pi))
    outward = np.hypot(across + streaks, down) + 0.25 * np.tanh(raster.noise(rng, 6))
    snow = smoothstep(1.02, 0.88, outward)
    raster.paint(FROST, 0.3 * smoothstep(1.45, 0.8, outward))
    raster.paint(FROST_SHADE, 0.7 * np.roll(snow, round(0.7 * raster.density), axis=0))
    raster.paint(FROST, snow)
    return raster.sprite()


def shrub(context: ArtContext, shape: int) -> Sprite:
    rng, color = SpriteRng("shrub", shape), SHRUBS[shape % len(SHRUBS)]
    pen = context.pen(6, rng.uniform(0.8, 1.15))
    clumps = [(x + rng.jitter(0.4), y + rng.jitter(0.3)) for x, y in ((-2, -1), (0, -1.8), (2, -1))]
    for light, radius, shift in ((0.6, 1.9, 0), (1, 1.45, -0.1), (1.3, 0.7, -0.55)):
        for x, y in clumps:
            pen.oval((x + shift, y + shift), radius, 0.8 * radius, shade(color, light))
    return pen.sprite()


def sedge(context: ArtContext, shape: int) -> Sprite:
    """Blades that lean with the wind. Some are cotton grass."""
    rng, pen = SpriteRng("sedge", shape), context.pen(6)
    for place in (-1, 0, 1):
        tip = (1.4 * place + 0.8 + rng.jitter(0.4), 0.6 * abs(place) - 2.7)
        pen.line([(0.7 * place, 0), tip], 0.5, SEDGE)
        if shape % 3 == 0:
            pen.dot(tip, 0.55, COTTON)
    return pen.sprite()


def heath(plot: Plot) -> Iterator[Placement]:
    rng = plot.rng
    # Patches lie flat, so they go down with the shadows, under all that stands.
    for x, y in plot.spots(gap=15, inset=3, depth=WELL_INSIDE)[: rng.between(3, 6)]:
        if rng.chance(0.24):
            patch = plot.any_of(frost, SHAPES)
        else:
            patch = plot.any_of(moss, SHAPES, rng.below(len(MOSSES)))
        yield Placement(x, y, plot.any_of(sedge, SHAPES), patch)
    for x, y in rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE))[: rng.between(3, 7)]:
        if rng.chance(0.3):
            yield Placement(x, y, plot.any_of(boulder, SMALL_BOULDERS), plot.shadow(3, 0.2))
        elif rng.chance(0.6):
            yield Placement(x, y, plot.any_of(shrub, SHAPES), plot.shadow(3, 0.2))
        else:
            yield Placement(x, y, plot.any_of(sedge, SHAPES))


TUNDRA = GroundTexture(
    "tundra",
    ColorRamp(
        (BARE, "#B2BF8E", 0),
        (0.45, "#B2BF8E", 0.7),
        (0.6, "#B7C29E"),
        (0.85, "#B3BFA2"),
        (1, "#BDC7AC"),
        (1.2, "#CED6C3"),
    ),
    (0.08, 0.06, 0.035),
    mottle=0.06,
).sheets()
register(
    "tundra",
    AreaArt(
        ground=(TUNDRA,),
        decoration=Decoration(prop_sheet(heath), "on sand"),
        soil="tundra",
        classic_size=0.8,
    ),
)

# Ice

# The least distance between the sites of two floes, and how many are tried in a hex.
FLOE_GAP, FLOE_DARTS = 6, 26
# Floes are seen from the south and above, and so look this much wider than they are deep.
FLOE_WIDENING = 1.35
# Half the width of the gap between two floes, at some depths in the area.
GAP_DEPTHS, GAP_WIDTHS = (0.22, 0.3, 0.38, 0.48, 0.56, 0.68), (12, 3.4, 1.7, 0.9, 0.2, -1.2)
THICKNESS = 1.8
# Ice with no floes is painted as if it lay this far inside one.
WHOLE = 1.5
# By the depth in the land.
FROZEN_SEA = ColorRamp(
    (0.15, "#8CC4E4", 0.26),
    (0.45, "#7FB8DE", 0.45),
    (0.49, "#5E92C0", 0.8),
    (0.515, "#FFFFFF", 0.9),
    (0.75, "#FFFFFF", 0),
)
ICE_TOP = ColorRamp((-2.4, "#C4E2F0"), (-0.6, "#DDEFF7"), (0.6, "#EEF7FB"), (2, "#FCFEFF"))
ICE_SIDE, ICE_INK, CRACK = rgb("#8FC2E0"), rgb("#4F86B0"), rgb("#8DBFDE")
SNOW, SNOW_SHADE = rgb("#FFFFFF"), rgb("#A9CBE6")
# From the far lip down to the near one.
CREVASSE = ColorRamp((-1, "#A5DCEE"), (-0.1, "#56A6D2"), (0.8, "#27588E"))
SERAC = ((-5, 0), (-3.6, -4.6), (-0.8, -8), (2.6, -5.4), (5, 0), (0.8, 1.4))


@lru_cache(maxsize=PHASES)
def _floes(context: ArtContext, phase: int) -> tuple[Floats, Floats]:
    """How far each sample lies inside its Voronoi cell, and how far south that nearest edge faces.

    Each phase has its own sites, so the cells run on unbroken into the neighbors.
    """
    centers = [*context.spokes.tolist(), (0, 0)]
    phases = [*context.neighbor_phases(phase), phase]
    sites = np.vstack(
        [_sites(context, each) + at for each, at in zip(phases, centers, strict=True)]
    )
    sites = (sites[np.hypot(*sites.T) < LENGTH] * (1, FLOE_WIDENING)).astype(np.float32)
    raster = context.ground()
    squares = (raster.xs[..., None] - sites[:, 0]) ** 2
    squares = squares + (FLOE_WIDENING * raster.ys[..., None] - sites[:, 1]) ** 2
    nearest = squares.argmin(axis=-1)
    apart = np.linalg.norm(sites[:, None] - sites, axis=-1) + 1e-6
    to_edges = (squares - squares.min(axis=-1, keepdims=True)) / (2 * apart[nearest])
    np.put_along_axis(to_edges, nearest[..., None], np.inf, axis=-1)
    beyond = to_edges.argmin(axis=-1)
    return to_edges.min(axis=-1), (sites[beyond, 1] - sites[nearest, 1]) / apart[nearest, beyond]


def _sites(context: ArtContext, phase: int) -> Floats:
    darts = SpriteRng("floes", phase).jitters(LENGTH / 2, FLOE_DARTS, 2)
    darts, kept = darts[context.inset(*darts.T) > 1], []
    while len(darts):
        kept.append(darts[0])
        darts = darts[np.hypot(*(darts - darts[0]).T) > FLOE_GAP]
    return np.array(kept)


def _paint_floes(ground: PaintedGround) -> None:
    """The gaps between the cells close toward the inside, where only cracks are left.

    On land the ice is whole and white, and a line of shadow shows where the frozen sea begins.
    """
    context, raster, depth, phase, noisiness, inland = ground

    def noise(wavelength: float) -> Floats:
        return context.ground_noise("floes", wavelength, phase) * noisiness

    to_edge, southward = _floes(context, phase)
    inland = inland + (0.06 * noise(LOBES) + 0.03 * noise(2 * RIPPLES)) * smoothstep(0, 0.3, inland)
    afloat = smoothstep(0.52, 0.48, inland)
    phased = np.minimum(1, 3 * noisiness) * smoothstep(0.75, 0.45, inland)
    to_edge = WHOLE + (to_edge - WHOLE) * phased
    inside = to_edge - np.interp(depth, GAP_DEPTHS, GAP_WIDTHS).astype(np.float32)
    side = THICKNESS * np.maximum(southward * phased, 0) * smoothstep(0.7, 0.55, depth)
    top = raster.inside(side - inside)
    raster.paint(ICE_INK, 0.75 * raster.inside(-inside - 0.55))
    raster.paint(ICE_SIDE, raster.inside(-inside))
    raster.paint(ICE_TOP(0.55 * noise(LOBES) + 0.2 * noise(2 * RIPPLES)), top)
    cracked = smoothstep(1, 0.62, depth + 0.1 * noise(2 * RIPPLES))
    raster.paint(FROZEN_SEA(inland), top * smoothstep(0.5, 0.7, depth))
    raster.paint(CRACK, (0.3 + 0.55 * cracked) * afloat * top * raster.inside(to_edge - 0.4))


def crevasse(context: ArtContext, shape: int) -> Sprite:
    """One to three splits side by side. They all run the same way, as the ice is pulled one way."""
    rng, raster = SpriteRng("crevasse", shape), context.raster((-26, -18, 26, 18))
    count, slope = 1 + shape % 3, rng.uniform(-0.4, -0.05)
    for index in range(count):
        half_length = rng.uniform(9, 17) - 2 * index
        xs = raster.xs - rng.jitter(5)
        knots = np.linspace(-half_length, half_length, 8)
        middle = slope * xs + np.interp(xs, knots, rng.jitters(1.1, 8)) + 5.5 * (index - count // 2)
        taper = np.maximum(1 - (xs / half_length) ** 2, 0)
        half_width, below = 0.12 * half_length * taper + 1e-3, raster.ys - middle
        raster.paint(SNOW_SHADE, 0.45 * taper * smoothstep(4.5, 0, np.abs(below + 1)))
        raster.paint(SNOW, taper * raster.inside(np.abs(below - 0.9) - half_width))
        opening = raster.inside(np.abs(below) - half_width) * smoothstep(0, 0.15, taper)
        raster.paint(CREVASSE(below / half_width), opening)
    return raster.sprite()


def seracs(context: ArtContext, shape: int) -> Sprite:
    """A short ridge of ice blocks."""
    rng, pen = SpriteRng("seracs", shape), context.pen(16)
    blocks = ((rng.jitter(2), -1, 1.1), (-5.5, 0.5, 0.7), (5.5, 1.5, 0.6))[: 2 + shape % 2]
    pen.oval((4, 1), 9, 2.6, (*SNOW_SHADE, 130))
    for x, y, size in blocks:
        outline = (SERAC + rng.jitters(0.9, len(SERAC), 2)) * size * rng.uniform(0.8, 1.2) + (x, y)
        pen.polygon(outline, SNOW)
        pen.polygon([*outline[2:], (x - 0.4, y - 3 * size)], ICE_SIDE)
        pen.line(outline[:-1], 0.5, ICE_INK)
    return pen.sprite()


def drift(context: ArtContext, shape: int) -> Sprite:
    rng, half_length = SpriteRng("drift", shape), 9 + shape
    raster = context.raster((-half_length, -10, half_length, 12))
    along = raster.xs / half_length
    taper = np.maximum(1 - along**2, 0)
    below = raster.ys + 2 * taper + 0.2 * raster.xs - rng.uniform(0.5, 2) * np.sin(3.2 * along)
    lee = raster.inside(-below) * smoothstep(1, 0, below / (7 * taper + 0.01))
    raster.paint(SNOW_SHADE, 0.65 * lee * np.sqrt(taper))
    raster.paint(SNOW, raster.inside(below) * smoothstep(-4, 0, below) * taper)
    return raster.sprite()


def crevasses(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=21, inset=6, depth=0.9)[: plot.rng.between(1, 3)]:
        paint = plot.rng.choice((crevasse, crevasse, drift, drift, drift, drift, seracs))
        yield Placement(x, y, plot.any_of(paint, SHAPES))


# The ramp is the slush between the floes.
ICE = (
    GroundTexture(
        "ice",
        ColorRamp((BARE, "#BFE6EE", 0), (0.42, "#A9DAEA", 0.45), (0.56, "#7FBEDC", 0.95)),
        (0.06, 0.04, 0.01),
        changes_on="land",
        finish=_paint_floes,
    )
    .sheets()
    ._replace(covers_shore=True)
)
register(
    "ice",
    AreaArt(
        ground=(ICE,),
        decoration=Decoration(prop_sheet(crevasses), "fields"),
        soil="snow",
        classic_size=0.8,
    ),
)
