"""Decides what bare paper is: sea, land, a lake, a snowcap or polar ice."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError
from tilewright.grid import Flags
from tilewright.io.sketches.legend import ALPINE, ICE, LAND, WATER
from tilewright.io.sketches.pen import LARGEST_LETTER, ends_of, long_strokes, without_writing
from tilewright.io.sketches.raster import Numbers, Raster, share
from tilewright.log import log

# In units. A gap in an outline is closed if it is at most twice this wide.
GAP_RADIUS = 4
# In units. A smaller open loop could be the letter C.
SMALLEST_OUTLINE = 40
# Ice lies within this share of the picture's height from its top or bottom.
POLAR = 0.2
# In square units. Less white than this near a pole is a mark, and not ice.
SMALLEST_FLOE = 250
# A snowcap that the picture's edge cuts through has less than this share of that edge.
SNOW_ON_EDGE = 0.1
# Shares of a border. It runs along something from the first, and lies within it from the second.
ALONG, WITHIN = 0.15, 0.85
# Shares of the picture: the least polar cap, side of a coast, and land within an open outline.
SMALLEST_CAP, SMALLEST_SIDE, SMALLEST_OPEN_LAND = 0.003, 0.02, 0.04
# A coast from edge to edge is this share of each side's border. The side that has more of the
# picture's edge than the second share surrounds the other, and is the sea.
COAST_SHARE, SURROUNDING_SHARE = 0.3, 0.62
# Beyond a gap, an outline is wider than the gap by this ratio and this many units more.
BASIN_RATIO, BASIN_MARGIN = 1.4, 10
# Paint is numbered like a region, so that it can be a region's neighbor.
BLUE, PEAKS, GROUND, FIRST_REGION = 1, 2, 3, 4


class Page(NamedTuple):
    """What covers each pixel. `streak` is half the width of the gaps in the coloring, or 0."""

    sheet: Flags
    paper: Flags
    ink: Flags
    carets: Flags
    water: Flags
    peaks: Flags
    ground: Flags
    streak: int


@dataclass
class Region:
    """A connected piece of bare paper. Its borders are counted by the neighbor's number."""

    area: int
    rim: float  # its share of the sheet's edge
    is_polar: bool
    is_deep: bool  # reaches well in from the sheet's edge
    is_central: bool  # lies across the middle, and is not just a corner
    has_carets: bool
    inked: Counter[int] = field(default_factory=Counter)
    touching: Counter[int] = field(default_factory=Counter)

    def border(self, numbers: set[int], *, inked_only: bool = False) -> float:
        """The share of its border that it has with these."""
        counts = self.inked if inked_only else self.inked + self.touching
        return sum(counts[n] for n in numbers) / max(1, self.inked.total() + self.touching.total())


def read_paper(page: Page, raster: Raster) -> dict[str, Flags]:
    """The paper of each meaning. What is left out, such as a streak, is like its surroundings."""
    if not page.paper.any():
        return {}
    labels = _label_regions(page, raster)
    regions = _describe(labels, page, raster)
    meanings = _outer_meanings(regions, labels, page, raster)
    _add_inner_meanings(meanings, regions, page, raster)
    found = {}
    for meaning in dict.fromkeys(filter(None, meanings.values())):
        numbers = [number for number, each in meanings.items() if each == meaning]
        found[meaning] = np.isin(labels, numbers, kind="table")
    _check_outlines(found, page, raster)
    return found


def _label_regions(page: Page, raster: Raster) -> Numbers:
    """Thickened ink parts the regions. They then grow back, so that straits stay open."""
    labels = raster.label(page.paper & ~raster.dilate(page.ink, GAP_RADIUS))
    # Paper that is nowhere far from paint is a gap in the coloring.
    painted = np.zeros_like(page.paper)
    for paint, least in ((page.water | page.peaks, 2), (page.ground, 6)):
        if paint.any():
            steps = raster.steps(raster.rim(paint), page.paper)
            painted |= (steps >= 0) & (steps <= max(least, 2.5 * page.streak) * raster.unit)
    is_kept = np.zeros(labels.max() + 1, bool)
    is_kept[labels[~painted]] = True
    is_kept[0] = False
    labels = (is_kept.cumsum() + FIRST_REGION - 1).astype(np.int32)[labels] * is_kept[labels]
    labels = raster.spread(labels, page.paper & (labels == 0))
    is_large = np.bincount(labels.ravel()) > LARGEST_LETTER * raster.unit**2
    is_large[0] = False
    return without_writing(labels, page.ink, is_large[labels], raster)


def _describe(labels: Numbers, page: Page, raster: Raster) -> dict[int, Region]:
    def counts(flags: Flags) -> Numbers:
        return np.bincount(labels[flags], minlength=labels.max() + 1)

    rim, ys = raster.rim(page.sheet), np.flatnonzero(page.sheet.any(axis=1))
    temperate = page.sheet.copy()
    cap = round(POLAR * len(ys))
    temperate[: ys[0] + cap] = temperate[ys[-1] - cap :] = False
    areas, rims, middles = counts(page.sheet), counts(rim) / rim.sum(), counts(temperate)
    deeps = counts(raster.steps(rim) > min(raster.shape) / 7)
    xs = np.arange(raster.size[0]) / raster.size[0] - 0.5
    centrals, carets = counts(page.sheet & (np.abs(xs) < 0.1)), counts(page.carets)
    lefts = counts(page.sheet & (xs < 0))
    regions = {
        n: Region(
            area=areas[n],
            rim=rims[n],
            is_polar=middles[n] < 0.1 * areas[n],
            is_deep=deeps[n] > 0,
            is_central=centrals[n] > 0 and 0.15 < lefts[n] / areas[n] < 0.85,
            has_carets=carets[n] > 0,
        )
        for n in np.flatnonzero(areas).tolist()
        if n
    }
    owners = labels.copy()
    owners[page.water], owners[page.peaks], owners[page.ground] = BLUE, PEAKS, GROUND
    owners = raster.spread(owners, page.sheet & (owners == 0))
    base = int(owners.max()) + 1
    for plane, ink in ((owners, page.ink), (owners.T, page.ink.T)):
        differs = plane[1:] != plane[:-1]
        pairs = plane[1:][differs].astype(np.int64) * base + plane[:-1][differs]
        keys, lengths = np.unique(2 * pairs + (ink[1:] | ink[:-1])[differs], return_counts=True)
        for key, length in zip(keys.tolist(), lengths.tolist(), strict=True):
            first, second = divmod(key // 2, base)
            for own, other in ((first, second), (second, first)):
                if own in regions and other:
                    (regions[own].inked if key % 2 else regions[own].touching)[other] += length
    return regions


def _outer_meanings(
    regions: dict[int, Region], labels: Numbers, page: Page, raster: Raster
) -> dict[int, str]:
    """Of the regions on the sheet's edge."""
    outer = {number: region for number, region in regions.items() if region.rim}
    is_sea_blue = share(page.water, raster.dilate(raster.rim(page.sheet), 12) & page.sheet) > ALONG
    # Where colored land has a coast on the blue, the paper is sea that was not colored in.
    is_land_white = page.ground.sum() < 0.5 * sum(each.area for each in regions.values())
    is_land_white &= share(raster.dilate(page.water, 8), raster.rim(page.ground)) < 0.2
    # With bare paper only at the top and bottom, the rest was all painted, so white is a color.
    is_painted_over = all(each.is_polar for each in outer.values()) and not page.streak
    inland = page.ground.sum() + sum(each.area for each in regions.values() if not each.rim)
    meanings = dict.fromkeys(outer, WATER)
    for number, region in outer.items():
        # Paper on the edge is the sea, unless the sea is blue and this is a small gap in a range.
        if is_sea_blue and region.rim < SNOW_ON_EDGE and _is_snowcap(region, page):
            meanings[number] = ALPINE
        elif is_painted_over and not (is_land_white and region.is_deep):
            is_ice = region.is_central and region.area > SMALLEST_CAP * raster.count
            meanings[number] = ICE if is_ice else WATER
        elif is_sea_blue and is_land_white and region.is_deep:
            is_outside = region.rim > 0.5 and region.area < 4 * inland
            meanings[number] = WATER if is_outside else LAND
    if not is_sea_blue:
        meanings |= dict.fromkeys(_lands_off_the_paper(outer, labels, page, raster), LAND)
    return meanings


def _lands_off_the_paper(
    outer: dict[int, Region], labels: Numbers, page: Page, raster: Raster
) -> set[int]:
    """A coast from edge to edge has land on the side with signs of it, or on a peninsula's."""
    sides = {
        number: region
        for number, region in outer.items()
        if region.area > SMALLEST_SIDE * raster.count
        and region.border(set(outer), inked_only=True) > COAST_SHARE
    }
    if len(sides) < 2:
        return set()
    lands = {n for n, each in sides.items() if each.has_carets or each.border({PEAKS, GROUND}) > 0}
    seas = {n for n, each in sides.items() if each.touching[BLUE]} - lands
    if not lands or lands == sides.keys():
        seas = seas or {n for n, each in sides.items() if each.rim > SURROUNDING_SHARE}
        lands = {n for n, each in sides.items() if each.border(seas) > COAST_SHARE} - seas
    if not lands:
        first, second = (raster.dilate(labels == number, 6) for number in list(sides)[:2])
        coast = np.flatnonzero(first & second if (first & second).any() else page.ink)
        raise InputError(
            f"The sketch has a coast that runs off the paper, through "
            f"{raster.place(raster.middle(coast))}, and either side of it could be the land. "
            "Put a dab of green on the land, or of blue in the sea, or close the outline."
        )
    return lands


def _is_snowcap(region: Region, page: Page) -> bool:
    return region.border({PEAKS}) > 0.6 and region.area < int(page.peaks.sum())


def _add_inner_meanings(
    meanings: dict[int, str], regions: dict[int, Region], page: Page, raster: Raster
) -> None:
    """From the outside in: within the sea a loop is land, and within land it is a lake.

    A gap in the coloring gets the meaning "".
    """
    is_paper_sea = sum(regions[n].area for n in meanings if meanings[n] == WATER) > page.water.sum()
    left = {number: region for number, region in regions.items() if number not in meanings}
    is_land_green = page.ground.sum() > sum(
        region.area for number, region in regions.items() if meanings.get(number, LAND) == LAND
    )
    while left:
        seas = {BLUE, *(number for number in meanings if meanings[number] == WATER)}
        lands = {PEAKS, GROUND, *(number for number in meanings if meanings[number] != WATER)}
        found = {}
        for number, region in left.items():
            coast = region.border(seas, inked_only=True)
            shores = [region.border({each}, inked_only=True) for each in lands]
            if _is_snowcap(region, page):
                found[number] = ALPINE
            elif is_land_green and region.is_polar and not region.inked and not is_paper_sea:
                found[number] = (
                    "" if page.streak or region.area < SMALLEST_FLOE * raster.unit**2 else ICE
                )
            elif coast > ALONG:
                found[number] = LAND
            elif region.border({BLUE}) > ALONG:
                is_missed = page.streak or region.border({GROUND}) > ALONG
                found[number] = "" if is_land_green and is_missed else LAND
            elif any(region.touching[each] for each in seas - {BLUE}):
                found[number] = WATER  # a bay with a narrow mouth
            elif max(shores) > max(0.55, WITHIN * sum(shores)):
                # A country has several neighbors. A lake has one, and is not far larger than it,
                # as land is within a coast that was drawn twice.
                around = regions.get(region.inked.most_common(1)[0][0])
                is_land = region.has_carets or (around and region.area > 2 * around.area)
                found[number] = LAND if is_land else WATER
            elif region.border({PEAKS, GROUND}) > WITHIN:
                is_lake = is_paper_sea and is_land_green and page.streak <= 2
                found[number] = WATER if is_lake else LAND
        meanings |= found or dict.fromkeys(left, LAND)
        left = {number: region for number, region in left.items() if number not in meanings}


def _check_outlines(found: dict[str, Flags], page: Page, raster: Raster) -> None:
    """A long line with the same thing on both sides may be an outline that does not close."""
    for meaning in (WATER, LAND):
        if meaning not in found or not page.ink.any():
            continue
        paper = found[meaning]
        others = page.sheet & ~raster.closing(paper, 6)
        loose = long_strokes(page.ink & ~raster.dilate(others, 6), raster, least=SMALLEST_OUTLINE)
        if not loose.any():
            continue
        gap = _find_gap(loose, paper, page.sheet, raster)
        if meaning == LAND:
            if gap:
                log.warning(f"A loop in the sketch has a gap near {gap}, so it is not a lake.")
            continue
        fix = "Join the line there, or color the land green."
        if gap:
            raise InputError(f"The sketch's outline does not close: it has a gap near {gap}. {fix}")
        stroke = next(raster.components(loose))
        margin = raster.dilate(raster.rim(page.sheet), 25)  # which may have part of a frame
        within = raster.hull(raster.flags(stroke) & ~margin)[0]
        if (within & paper).sum() > max(SMALLEST_OPEN_LAND * raster.count, page.ground.sum()):
            ends = ends_of(stroke, raster)
            raise InputError(f"The sketch's outline does not close: it ends at {ends}. {fix}")


def _find_gap(strokes: Flags, paper: Flags, sheet: Flags, raster: Raster) -> str | None:
    """The place of the narrow way into a wide basin that the strokes all but surround."""
    # Flooding from the edge by the widest way finds the narrowest place on the way to each pixel.
    room = raster.steps(strokes).ravel()
    top, rim = int(room.max()), np.flatnonzero(raster.rim(sheet))
    levels, parents = raster.flood(rim, top - room, np.zeros_like(room), top + 1)
    excess = (room - BASIN_RATIO * (top - levels)) * paper.ravel()
    node = int(excess.argmax())
    if excess[node] <= BASIN_MARGIN * raster.unit:
        return None
    while parents[node] >= 0 and levels[parents[node]] == levels[node]:
        node = int(parents[node])
    return raster.place(node)
