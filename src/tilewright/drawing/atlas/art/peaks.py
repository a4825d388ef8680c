"""Mountains. A peak is three ridged cones as a height field, seen from the south and above."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art.catalog import AreaArt, Soil, register
from tilewright.drawing.atlas.art.context import ArtContext, Placement, Raster
from tilewright.drawing.atlas.art.decorations import Plot, upright_props
from tilewright.drawing.atlas.art.ground import tint_texture
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.procedural import ColorRamp, Floats, SpriteRng, smoothstep
from tilewright.grid.hex_sides import SIDES, sides_of
from tilewright.scene.palette import rgb

PEAK_SHAPES = 4
SPURS = 6
STEEPNESS = 1.12  # height for each unit of radius
# The slope along a spur, what each radian away from one adds, and how concave the flanks are.
ON_SPUR, GULLY, HOLLOWNESS = 0.86, 0.55, 1.15
SUN_WEST, SUN_NORTH, SUN_UP = 0.8, 0.12, 0.5
FOOTPRINT = 1.2  # in radii
FORESHORTENING = 0.66
# By how squarely the light falls.
TURF = ColorRamp((-0.4, "#4A6450"), (0.45, "#97A466"), (0.9, "#BCC07C"))
ROCK = ColorRamp(
    (-0.45, "#4C5068"), (-0.05, "#666A7E"), (0.25, "#948A82"), (0.55, "#BDAE96"), (0.85, "#DCCDB0")
)
SNOW = ColorRamp((-0.4, "#93A8CC"), (0.05, "#B9CBE4"), (0.35, "#F2F5F8"), (0.7, "#FFFFFF"))
# The foot of a peak on each soil, and the highest that its snow may begin, in radii.
FEET: dict[Soil, tuple[ColorRamp, float]] = {
    "grass": (TURF, math.inf),
    "sand": (ColorRamp((-0.4, "#94765A"), (0.45, "#D2B67E"), (0.9, "#EEDCA4")), math.inf),
    "tundra": (ColorRamp((-0.4, "#5E6C6C"), (0.45, "#A5AF94"), (0.9, "#CED6C3")), 0.62),
    "snow": (SNOW, 0.34),
}
RIDGE_INK = rgb("#34354A")
RIDGE_WIDTH = 0.7


def peak(context: ArtContext, shape: int, radius: int, snowline: float, soil: Soil) -> Sprite:
    """Snow lies above `snowline` radii. At 0 there is none."""
    rng, reach = SpriteRng("peak", shape, radius), radius * FOOTPRINT
    plan = context.raster((-reach, -reach, reach, reach))
    heights = _heights(plan, radius, rng)
    foot, highest = FEET[soil]
    _paint_slopes(plan, heights, foot, radius * min(snowline or math.inf, highest), rng)
    return oblique_view(context, plan, heights, radius).sprite()


def oblique_view(context: ArtContext, plan: Raster, heights: Floats, radius: int) -> Raster:
    """A painted plan, raised to its heights and outlined."""
    reach = radius * FOOTPRINT
    view = context.raster((-reach, -1.3 * radius, reach, reach * FORESHORTENING))
    rows, is_hit = _rows_seen(plan, heights, view)
    cols = np.arange(rows.shape[1])
    seen_heights = heights[rows, cols] * is_hit
    view.paint(plan.pixels()[rows, cols], smoothstep(0.05, 2.2, seen_heights))
    # Ink goes where the eye passes from near rock to something far behind it.
    nearness = np.where(is_hit, plan.ys.ravel()[rows], -2 * reach)
    width = max(1, round(RIDGE_WIDTH * view.density))
    behind = [
        np.roll(nearness, shift, axis) for shift, axis in ((width, 0), (width, 1), (-width, 1))
    ]
    jump = nearness - np.min(behind, axis=0)
    view.paint(RIDGE_INK, 0.8 * smoothstep(3.5, 7, jump) * smoothstep(1.5, 6, seen_heights))
    return view


def _heights(plan: Raster, radius: float, rng: SpriteRng) -> Floats:
    xs, ys = plan.xs + 0.9 * plan.noise(rng, 12), plan.ys + 0.9 * plan.noise(rng, 12)
    cones = [(rng.jitter(1), 0.0, radius)]
    cones += [
        (sign * 0.42 * radius, rng.jitter(4.5), radius * rng.uniform(0.45, 0.68))
        for sign in (-1, 1)
    ]
    heights = np.max([_cone(xs - x, ys - y, size, rng) for x, y, size in cones], axis=0)
    gullies = 0.55 * np.abs(plan.noise(rng, 7)) * smoothstep(0, 6, heights)
    carved: Floats = np.maximum(heights - gullies, 0)
    return carved


def _cone(xs: Floats, ys: Floats, radius: float, rng: SpriteRng) -> Floats:
    """One spur always runs toward the viewer, and parts the lit face from the shaded."""
    spurs = (np.arange(SPURS) + rng.jitters(0.25, SPURS)) * math.tau / SPURS + math.pi / 2
    bearings = np.linspace(-math.pi, math.pi, 721)
    gaps = np.abs((bearings[:, None] - spurs + math.pi) % math.tau - math.pi).min(axis=1)
    off_spur = np.interp(np.arctan2(ys, xs), bearings, gaps).astype(np.float32)
    rise = np.maximum(1 - np.hypot(xs, ys) / radius * (ON_SPUR + GULLY * off_spur), 0)
    cone: Floats = radius * STEEPNESS * rise**HOLLOWNESS
    return cone


def sunlight(plan: Raster, heights: Floats) -> Floats:
    """How squarely the light falls on each sample."""
    southward, eastward = np.gradient(heights, 1 / plan.density)
    light = SUN_WEST * eastward + SUN_NORTH * southward + SUN_UP
    light /= np.sqrt(eastward**2 + southward**2 + 1)
    return np.asarray(light)


def _paint_slopes(
    plan: Raster, heights: Floats, foot: ColorRamp, snow_height: float, rng: SpriteRng
) -> None:
    light, ragged = sunlight(plan, heights), plan.noise(rng, 4.5)
    plan.paint(foot(light))
    plan.paint(ROCK(light), smoothstep(1.5, 7, heights + ragged))
    if snow_height < math.inf:
        plan.paint(SNOW(light), smoothstep(-0.4, 0.4, heights + 1.3 * ragged - snow_height))


def _rows_seen(
    plan: Raster, heights: Floats, view: Raster
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """For each sample of the view, the row of the plan that it shows, and whether it shows any."""
    count = len(heights)
    on_screen = plan.ys * FORESHORTENING - heights
    # From the front to the back, how far up the view all the ground so far reaches.
    skyline = np.maximum.accumulate(-on_screen[::-1], axis=0)
    ups = -view.ys.ravel()
    from_front = np.stack([np.searchsorted(column, ups) for column in skyline.T], axis=1)
    return count - 1 - np.minimum(from_front, count - 1), from_front < count


class Peak(NamedTuple):
    """Snow lies above `snowline` radii. At 0 there is none."""

    radius: int
    snowline: float = 0

    def at(self, plot: Plot, x: float, y: float) -> Placement:
        body = plot.any_of(peak, PEAK_SHAPES, self.radius, self.snowline, plot.soil)
        return Placement(x, y, body, plot.shadow(0.8 * self.radius, opacity=0.24))


CRAG, SHOULDER, SNOWY_SHOULDER = Peak(13), Peak(19), Peak(25, snowline=0.62)
MOUNTAINS = (Peak(25), Peak(25), Peak(30), Peak(30, snowline=0.85))
ALPS = (Peak(30, snowline=0.55), Peak(34, snowline=0.5), Peak(40, snowline=0.5))
# A lesser peak on every flagged side would make a carpet.
LINK_CHANCE = 0.55
BY_A_RIVER = 23  # the radius of a main peak


def _massif(plot: Plot, main: Peak, shoulder: Peak) -> Iterator[Placement]:
    """Shoulders stand behind the main peak. In front, only low crags do, and to one side."""
    rng = plot.rng
    if plot.crossings:
        for x, y in plot.spots(gap=17, inset=2, clearance=11)[:4]:
            yield CRAG.at(plot, x, y + 4)
        return
    if plot.rivers:  # a full peak would hide the valley
        x, y = plot.off_the_rivers()
        yield main._replace(radius=BY_A_RIVER).at(plot, x + rng.jitter(2), y + 5)
    else:
        yield main.at(plot, rng.jitter(10), rng.uniform(1, 14))
    near_rivers = [(side + step) % SIDES for side in sides_of(plot.rivers) for step in (-1, 0, 1)]
    for side in sides_of(plot.mask):
        if side in near_rivers:
            continue
        x, y = (plot.context.spokes[side] / 2 + rng.jitters(3, 2)).tolist()
        if y < 0 and rng.chance(LINK_CHANCE):
            yield shoulder.at(plot, 0.9 * x, 0.9 * y + 5)
        elif y > 0 and abs(x) > 8 and rng.chance(LINK_CHANCE):
            yield CRAG.at(plot, 0.7 * x, 0.7 * y + 7)


def mountains(plot: Plot) -> Iterator[Placement]:
    return _massif(plot, plot.rng.choice(MOUNTAINS), SHOULDER)


SCREE = tint_texture("scree", "#7C8668", 0.72, 0.3)
register(
    "mountains",
    AreaArt(
        ground=(SCREE,),
        decoration=upright_props(mountains, "tall", matches_soil=True),
        runs_into=("alpine",),
        grass="upland",
        classic_size=0.72,
        clutter=1,
    ),
)


def alpine(plot: Plot) -> Iterator[Placement]:
    return _massif(plot, plot.rng.choice(ALPS), SNOWY_SHOULDER)


register(
    "alpine",
    AreaArt(
        ground=(SCREE,),
        decoration=upright_props(alpine, "tall", matches_soil=True),
        runs_into=("mountains",),
        grass="upland",
        classic_size=0.6,
        clutter=1,
    ),
)
