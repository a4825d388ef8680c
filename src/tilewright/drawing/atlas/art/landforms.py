"""Small features of the ground: hills, boulders, dunes, pools, reeds, tufts and ripples."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.catalog import IGNORED, AreaArt, Decoration, Soil, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Raster
from tilewright.drawing.atlas.art.decorations import (
    INSIDE,
    WELL_INSIDE,
    Plot,
    prop_sheet,
    upright_props,
)
from tilewright.drawing.atlas.art.ground import SAND, tint_texture
from tilewright.drawing.atlas.art.trees import light_woods
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, smoothstep
from tilewright.scene.palette import Color, rgb


class HillColors(NamedTuple):
    """The ramps run from the crest down to the foot."""

    lit: ColorRamp
    shaded: ColorRamp
    hatching: Color
    crest: Color


SHAPES = 10
HILL_COLORS: dict[Soil, HillColors] = {
    "grass": HillColors(
        lit=ColorRamp((0, "#E0DE92"), (0.4, "#C6CA76"), (1, "#A9B562")),
        shaded=ColorRamp((0, "#6E864A"), (1, "#879E55")),
        hatching=rgb("#5F7440"),
        crest=rgb("#55602F"),
    ),
    "sand": HillColors(
        lit=ColorRamp((0, "#FAEBBE"), (0.4, "#EDD69E"), (1, "#E2C88C")),
        shaded=ColorRamp((0, "#B0875A"), (1, "#CBA872")),
        hatching=rgb("#96704A"),
        crest=rgb("#84603C"),
    ),
    "tundra": HillColors(
        lit=ColorRamp((0, "#E6E8D2"), (0.4, "#CFD5B8"), (1, "#B9C3A4")),
        shaded=ColorRamp((0, "#7C8C7C"), (1, "#9AA88F")),
        hatching=rgb("#66766C"),
        crest=rgb("#56625A"),
    ),
    "snow": HillColors(
        lit=ColorRamp((0, "#FFFFFF"), (0.4, "#F8FBFE"), (1, "#EAF3F9")),
        shaded=ColorRamp((0, "#9DB8D8"), (1, "#C4D9EC")),
        hatching=rgb("#7F9FC6"),
        crest=rgb("#6484AE"),
    ),
}
HATCH_GAP = 2.6
LIT_STONE, SHADED_STONE, STONE_INK = rgb("#CFC4AE"), rgb("#85828A"), rgb("#55505A")
DUNE_SHADE, DUNE_CREST = rgb("#C79F62"), rgb("#FBF0C8")
REED, CATTAIL = rgb("#3F5F38"), rgb("#7A4E2C")
FLOWER, BLADE, FOAM = rgb("#F5EFC0"), rgb("#5F8A42"), rgb("#BFE6EE")
BOULDER = ((-4, 0), (-3.3, -3.5), (-0.4, -5.4), (2.8, -3.8), (4, 0), (0.6, 1.2))
# By the share of the way from a pool's middle to its edge.
POOL = ColorRamp((0.3, "#93CCC4"), (0.92, "#6FAFA8"), (1.02, "#4C7157", 0.85), (1.3, "#4C7157", 0))


def hill(context: ArtContext, shape: int, radius: int, soil: Soil) -> Sprite:
    """One hump, or two. They are outlined and hatched, as smooth shading looks like bubbles."""
    rng = SpriteRng("hill", shape, radius)
    raster, sign = context.raster((-1.5 * radius, -radius, 1.5 * radius, 10)), rng.choice((-1, 1))
    hump = partial(_hump, raster, HILL_COLORS[soil], rng)
    if shape % 2:
        hump(sign * radius / 2, -2.5, 0.8 * radius, radius * rng.uniform(0.42, 0.55))
    hump(-sign * radius / 7, 2, 1.15 * radius, radius * rng.uniform(0.58, 0.72))
    return raster.sprite()


def _hump(
    raster: Raster,
    colors: HillColors,
    rng: SpriteRng,
    x: float,
    y: float,
    half_width: float,
    height: float,
) -> None:
    """`across` runs from -1 to 1 over the hump, and `down` from 0 at its crest to 1 at its foot."""
    across = (raster.xs - x) / half_width
    across = across + rng.jitter(0.15) * _arch(across)
    arch = _arch(across)
    rise = height * arch**1.25
    below_crest = raster.ys - (y - rise)
    down = below_crest / (rise + 5 * arch + 0.01)
    # The foot and the tips fade, so that the hill grows out of the ground.
    body = raster.inside(-below_crest) * smoothstep(1.15, 0.7, down) * smoothstep(0, 0.3, arch)
    grain = raster.noise(rng, 5)
    # The shade begins near the summit, bellies out to the left, and sweeps back to the right.
    into_shade = across - 0.05 + 0.42 * down * (1 - 2.1 * down) + 0.025 * grain
    strokes = raster.inside(
        np.abs((raster.xs - 0.75 * raster.ys) % HATCH_GAP - HATCH_GAP / 2) - 0.28
    )
    raster.paint(colors.lit(down), body)
    raster.paint(colors.shaded(down), body * smoothstep(-0.04, 0.12, into_shade))
    hatched = smoothstep(0.1, 0.25, into_shade) * smoothstep(0.75, 0.2, down + 0.12 * grain)
    raster.paint(colors.hatching, 0.5 * body * strokes * hatched)
    raster.paint(
        colors.crest,
        0.95 * smoothstep(0.7, 0.35, np.abs(below_crest)) * smoothstep(0.03, 0.35, arch),
    )


def _arch(across: Floats) -> Floats:
    return np.maximum(1 - across * across, 0)


def hills(plot: Plot) -> Iterator[Placement]:
    spots = plot.spots(gap=21, inset=5, depth=INSIDE, clearance=11)[:3]
    radii: tuple[int, ...] = (10, 12) if plot.crossings else (16, 19, 22)
    if plot.rivers and not plot.crossings:
        spots, radii = plot.spots(gap=15, inset=5, depth=INSIDE, clearance=16)[:3], (12, 16)
    for x, y in spots or ([] if plot.crossings else [[0, 0]]):
        body = plot.any_of(hill, SHAPES, plot.rng.choice(radii), plot.soil)
        yield Placement(x, y + 4, body)


def wooded_hills(plot: Plot) -> Iterator[Placement]:
    yield from hills(plot)
    yield from light_woods(plot)


UPLAND = tint_texture("upland", "#9DAA5C", 0.7)
register(
    "hills",
    AreaArt(
        ground=(UPLAND,),
        decoration=upright_props(hills, "low", carries_roads=True, matches_soil=True),
        wooded=upright_props(
            wooded_hills,
            "low",
            "woods",
            matches_soil=True,
            stands_for=("hills", "forest", "light_woods"),
        ),
        runs_into=("mountains", "alpine", "volcano"),
        grass="upland",
        classic_size=0.8,
    ),
)


def boulder(context: ArtContext, shape: int) -> Sprite:
    rng = SpriteRng("boulder", shape)
    pen = context.pen(8, 0.55 + 0.9 * shape / SHAPES)
    outline = np.array(BOULDER) + rng.jitters(0.6, len(BOULDER), 2)
    pen.polygon(outline, LIT_STONE)
    pen.polygon([*outline[2:], (0.2, -2)], SHADED_STONE)
    pen.loop(outline, 0.5, STONE_INK)
    return pen.sprite()


def rocky(plot: Plot) -> Iterator[Placement]:
    spots = plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE, clearance=7))
    for x, y in spots[: plot.rng.between(6, 10)]:
        yield Placement(x, y, plot.any_of(boulder, SHAPES), plot.shadow(4, 0.25))


STONY = tint_texture("stony", "#B5AC8E", 0.75, 0.3)
register(
    "rocky", AreaArt(ground=(STONY,), decoration=upright_props(rocky, "low"), classic_size=0.9)
)


def dune(context: ArtContext, shape: int) -> Sprite:
    rng = SpriteRng("dune", shape)
    half_length = rng.uniform(10, 20)
    raster = context.raster((-half_length, -10, half_length, 12))
    along = raster.xs / half_length
    arch = _arch(along)
    below_crest = raster.ys + 3 * arch - rng.uniform(0.8, 2.8) * np.sin(3.2 * along) - 2
    lee = raster.inside(-below_crest) * smoothstep(1, 0, below_crest / (8 * arch + 0.01))
    raster.paint(DUNE_SHADE, 0.85 * lee * np.sqrt(arch))
    raster.paint(
        DUNE_CREST, 0.8 * raster.inside(below_crest) * smoothstep(-3, 0, below_crest) * arch
    )
    return raster.sprite()


def dunes(plot: Plot) -> Iterator[Placement]:
    spots = plot.spots(gap=16, inset=7, depth=WELL_INSIDE)
    # The count varies, as evenly spaced dunes would look like wallpaper.
    for x, y in spots[: plot.rng.choice((0, 1, 1, 2, 2, 3))]:
        yield Placement(x, y, plot.any_of(dune, SHAPES))


register(
    "sand",
    AreaArt(
        ground=(SAND,),
        decoration=Decoration(prop_sheet(dunes), "on sand"),
        grass="dry",
        soil="sand",
        classic_size=0.85,
    ),
)


def pool(context: ArtContext, shape: int) -> Sprite:
    rng = SpriteRng("pool", shape)
    half_width = 4.5 + shape * 0.85
    raster = context.raster((-2 * half_width, -half_width, 2 * half_width, half_width))
    outward = np.hypot(raster.xs / half_width, raster.ys / (0.42 * half_width))
    raster.paint(POOL(outward * (1 + 0.2 * np.tanh(raster.noise(rng, 9)))))
    return raster.sprite()


def reeds(context: ArtContext, shape: int) -> Sprite:
    rng, pen = SpriteRng("reeds", shape), context.pen(7)
    for lean in (-1, 0, 1):
        tip = (lean * 1.9 + rng.jitter(0.5), abs(lean) - 4 + rng.jitter(0.6))
        pen.line([(lean * 0.6, 0), tip], 0.6, REED)
    if shape % 2:
        pen.oval((0, -3.9), 0.6, 1.1, CATTAIL)
    return pen.sprite()


def pools(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=13, inset=3, depth=WELL_INSIDE)[: plot.rng.between(3, 6)]:
        # A pool lies flat, so it goes down with the shadows, under every reed.
        water = plot.any_of(pool, SHAPES)
        yield Placement(x, y, plot.any_of(reeds, SHAPES), water)
    for x, y in plot.rng.shuffled(plot.spots(gap=8, inset=2, depth=INSIDE))[:11]:
        yield Placement(x, y, plot.any_of(reeds, SHAPES))


MARSH = tint_texture("marsh", "#689A72", 0.9, 0.3, 0.7)
register(
    "marsh",
    AreaArt(
        ground=(MARSH,),
        decoration=Decoration(prop_sheet(pools), "on marsh"),
        grass="lush",
        classic_size=0.82,
    ),
)


def tuft(context: ArtContext, shape: int) -> Sprite:
    """Blades of grass, or now and then some flowers."""
    rng, pen = SpriteRng("tuft", shape), context.pen(5)
    for lean in (-1, 0, 1):
        if shape < 2:
            pen.dot(rng.jitters(2.2, 2), 0.45, FLOWER)
        else:
            tip = (lean * 1.5 + rng.jitter(0.4), 0.6 * abs(lean) - 2.3)
            pen.line([(lean * 0.6, 0), tip], 0.55, (*BLADE, 150))
    return pen.sprite()


def tufts(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=13, inset=3)[: plot.rng.between(1, 6)]:
        yield Placement(x, y, plot.any_of(tuft, SHAPES))


TUFTS = prop_sheet(tufts, IGNORED)


def ripple(context: ArtContext, shape: int) -> Sprite:
    pen = context.pen(7, 0.8 + 0.04 * shape)
    xs = np.linspace(-5, 5, 21)
    crests = np.stack([xs, 1.5 * np.abs(np.sin(xs * np.pi / 5)) - 1.5], axis=1)
    pen.line(crests, 0.7, (*FOAM, 120))
    return pen.sprite()


def ripples(plot: Plot) -> Iterator[Placement]:
    for x, y in plot.spots(gap=20, inset=7)[:1]:
        yield Placement(x, y, plot.any_of(ripple, SHAPES))


RIPPLES = prop_sheet(ripples, IGNORED)
