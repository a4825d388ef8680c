"""Gives every pixel of a sketch its meaning."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.errors import InputError, Option
from tilewright.grid import Flags
from tilewright.io.sketches import coasts, pen
from tilewright.io.sketches.colors import name_colors
from tilewright.io.sketches.legend import (
    AREAS,
    FOREST,
    LAND,
    LINES,
    MOUNTAINS,
    NATURAL_MEANINGS,
    TOWN,
    WATER,
    Legend,
    check_unknown,
    take_named,
    words_with_meaning,
)
from tilewright.io.sketches.paper import Scan, even_paper, within_border
from tilewright.io.sketches.raster import Raster, share
from tilewright.log import log

# In units: the gaps between the strokes of a coloring are tried at twice these widths.
STREAK_RADII = (1, 2, 4, 7, 11, 16)
# Paint with more holes than this was scribbled.
MOST_HOLES = 40
# Gaps are streaks if filling them adds this share to a color, for each unit of their radius.
STREAK_GAIN = 0.007
# A color that covers less than this share of the pixels near one is noise there.
NOISE_DENSITY = 0.18
# A place is mixed if this share of it is borders, and a picture if this share of it is mixed.
MIXED_PLACE, MIXED_PICTURE = 0.25, 0.2
# A border that covers less of the picture than this is under a hex wide, and is only a frame.
WIDE_BORDER = 0.1
# A sheet on a white table shows only by its shadow, along about this share of its outline.
THREE_SIDES = 0.68
# The only green is forest if it covers less of the land than this. Where all the rest is painted
# too, the forest would leave no plain land, so the second limit holds.
MOST_FOREST, MOST_FOREST_IN_PAINT = 0.45, 0.25
PAPER = "paper"
NUMBERS = {name: number for number, name in enumerate((*AREAS, PAPER), start=1)}


class Drawing(NamedTuple):
    """Each pixel's area, by its number in `NUMBERS`, and what is drawn over the areas."""

    areas: NDArray[np.uint8]
    streams: Flags  # thin strokes of water, which may be rivers or straits
    marks: dict[str, Flags]  # the legend's rivers, roads and towns


class Layers(NamedTuple):
    """A sketch taken apart. `paint` has the pixels of each area, and `streak` is as on a `Page`."""

    sheet: Flags
    paper: Flags
    ink: Flags
    paint: dict[str, Flags]
    marks: dict[str, Flags]
    streak: int


def read_drawing(image: Image.Image, legend: Legend, raster: Raster) -> Drawing:
    scan = even_paper(image, raster)
    colors = name_colors(scan, raster)
    if scan.is_flat and _is_terrain(~scan.sheet, colors, legend):
        scan = scan._replace(sheet=np.ones_like(scan.sheet))
    colors = {word: flags & scan.sheet for word, flags in colors.items()}
    seen = {word: share(flags, scan.sheet) for word, flags in colors.items()}
    layers = _separate(colors, legend, scan, raster)
    if (border := 1 - layers.sheet.mean()) > WIDE_BORDER:
        log.info(
            f"The sketch's border, {border:.0%} of the picture, is passed over as a table or a "
            "frame. What lies next to it is carried on to the map's edge."
        )
    areas, streams, page = _lay_paint(layers, raster)

    # What still has no meaning takes the nearest one, and if it can, not from across a line.
    green = areas == NUMBERS[LAND]
    for name, flags in coasts.read_paper(page, raster).items():
        areas[flags] = NUMBERS[name]
    areas = raster.spread(areas, page.sheet & ~page.ink & (areas == 0))
    areas = raster.spread(areas, areas == 0)

    land = (areas != NUMBERS[WATER]) & (areas != 0)
    _refuse_speckles(areas, streams, raster)
    if scan.is_photo and MOUNTAINS not in legend.values():
        _refuse_gray_rim(areas, raster)
    if not land.any():
        raise _no_land(seen, page.ink, raster)
    is_only_green = not layers.paint[FOREST].any() and LAND not in legend.values()
    if is_only_green and _is_patches(green, land, page.paper, raster):
        areas[green] = NUMBERS[FOREST]
    ranges = raster.closing(raster.dilate(page.carets & land, 4), 10)
    areas[ranges & land] = NUMBERS[MOUNTAINS]
    return Drawing(areas, streams, layers.marks)


def _is_terrain(border: Flags, colors: dict[str, Flags], legend: Legend) -> bool:
    """Whether a digital picture's border is wide, and mostly in colors that have a meaning."""
    meant = sum(share(colors[word], border) for word in words_with_meaning(legend))
    return bool(border.mean() > WIDE_BORDER and meant > 0.5)


def _separate(colors: dict[str, Flags], legend: Legend, scan: Scan, raster: Raster) -> Layers:
    named = take_named(legend, colors, scan, raster)
    dark = colors.pop("dark green")
    colors["green"] |= dark  # one pen may have both shades
    for word, flags in colors.items():
        if word not in ("white", "black", "gray") and flags.any():  # stray pixels are noise
            colors[word] = flags & (raster.density(flags, 2) > NOISE_DENSITY)
    ink = pen.take_ink(colors, raster)
    colors |= {"green": colors["green"] & ~dark, "dark green": colors["green"] & dark}
    sheet = _within_frames(ink, colors["white"], scan.sheet, raster)
    shown = sheet & ~pen.find_boxes(ink, ~colors["white"], raster)
    shown &= ~pen.find_swatches(colors, ink, raster)
    paper, ink = colors.pop("white") & shown, ink & shown
    ink &= ~pen.find_title(ink, raster)
    if (letters := pen.find_white_writing(paper, ink, raster)).any():
        paper &= ~letters
        # The streaks in a scribbled lake look like white letters. Either way, that is water.
        colors["blue"] |= letters & raster.closing(colors["blue"], 7)
    land_colors = [word for word, meaning in NATURAL_MEANINGS.items() if meaning != WATER]
    painted = np.logical_or.reduce([colors[word] for word in land_colors])
    writing = pen.find_colored_writing(painted, colors["blue"] | paper, raster)
    colors |= {word: colors[word] & ~writing for word in land_colors}
    for word in colors.keys() - {*NATURAL_MEANINGS, "black"}:
        colors[word] = colors[word] & ~raster.dilate(ink, 2)  # JPEG tints the edges of ink

    # Many holes in the paint show that it was scribbled, even if they are too small to add up.
    holes = raster.label(paper)[raster.dilate(colors["blue"] | colors["green"], 1)]
    streak = 2 if np.count_nonzero(np.bincount(holes)) > MOST_HOLES else 0
    paint = {name: flags for name, flags in named.items() if name in AREAS}
    for planes in (paint, colors):
        for name in sorted(planes, key=lambda name: -np.count_nonzero(planes[name])):
            planes[name], radius = _without_streaks(planes[name] & shown, paper, ink, raster)
            paper = paper & ~planes[name]
            if share(planes[name], sheet) > 0.05:
                streak = max(streak, radius)
    for word, meaning in NATURAL_MEANINGS.items():
        paint[meaning] = paint.get(meaning, False) | colors.pop(word)
    land = np.logical_or.reduce([flags for name, flags in paint.items() if name != WATER])
    check_unknown(colors, land, paper, scan.pixels, raster)
    marks = {name: named.get(name, False) & shown for name in (*LINES, TOWN)}
    return Layers(sheet, paper, ink, paint, marks, streak)


def _lay_paint(layers: Layers, raster: Raster) -> tuple[NDArray[np.uint8], Flags, coasts.Page]:
    """The painted areas, the thin strokes of water, and the page with what is left to decide."""
    sheet, paper, ink, paint = layers.sheet, layers.paper, layers.ink, layers.paint
    blue = raster.closing(paint[WATER], 1)
    water = blue | raster.closing(paint[WATER], 4) & ink
    # Writing across a river widens it, but makes no lake.
    sea = raster.connected(raster.opening(water, pen.STROKE_RADIUS), raster.erode(blue, 4))
    sea = water & raster.dilate(sea, 2)
    streams = raster.flags(*raster.components(water & ~sea, least_area=10))
    areas = paper.astype(np.uint8) * np.uint8(NUMBERS[PAPER])
    for name, flags in paint.items():
        areas[sea if name == WATER else raster.opening(flags, 1)] = NUMBERS[name]
    carets = pen.find_carets(ink, raster)
    # An outline goes on beneath a river or a road that crosses it.
    ink = raster.dilate(ink & ~carets & (areas == 0), 2) & (areas == 0)
    areas = raster.spread(areas, sheet & ~ink & (areas == 0))
    paper, sea, peaks = (areas == NUMBERS[name] for name in (PAPER, WATER, MOUNTAINS))
    areas[paper] = 0
    ground = (areas != 0) & ~sea & ~peaks
    return areas, streams, coasts.Page(sheet, paper, ink, carets, sea, peaks, ground, layers.streak)


def _within_frames(ink: Flags, paper: Flags, sheet: Flags, raster: Raster) -> Flags:
    """The part of the sheet that lies within any frames. An empty one is a square island."""
    for nodes in list(raster.components(raster.dilate(ink, 2), least_area=3000))[:3]:
        line = raster.flags(nodes)
        inside = within_border(line, raster, THREE_SIDES)
        if inside is not None and inside.mean() > 0.55 and share(paper, inside & ~line) < 0.998:
            sheet = sheet & inside
    return sheet


def _without_streaks(flags: Flags, paper: Flags, ink: Flags, raster: Raster) -> tuple[Flags, int]:
    """Closes ever wider gaps in a color while that adds much. Solid paint keeps its narrows."""
    filled, streak = flags, 0
    if raster.area(flags) < 100 or not paper.any():
        return filled, streak
    is_solid = share(raster.opening(flags, 5), flags) > pen.SOLID
    is_solid &= share(paper, raster.closing(flags, 2)) < 0.006
    if is_solid:
        return filled, streak
    for radius in STREAK_RADII:
        wider = flags | raster.closing(flags, radius) & paper
        if np.count_nonzero(wider) > (1 + STREAK_GAIN * radius) * np.count_nonzero(filled):
            filled, streak = wider, radius
        elif radius >= 7:
            break
    if streak:  # the widest streaks are too few to add much, and none is on the far side of a line
        wider = flags | raster.closing(flags, 1.5 * streak + 2) & paper
        filled = raster.connected(wider, flags) if ink.any() else wider
    return filled, streak


def _is_patches(green: Flags, land: Flags, paper: Flags, raster: Raster) -> bool:
    """Whether the only green covers the lesser part of the land, away from its coasts."""
    inland = raster.erode(land, 6)
    most = MOST_FOREST if share(paper, land) > 0.05 else MOST_FOREST_IN_PAINT
    return share(green, land) < most and share(inland, raster.rim(green)) > 0.6


def _refuse_speckles(areas: NDArray[np.uint8], streams: Flags, raster: Raster) -> None:
    """Nobody draws a map that is nearly all borders, so its colors were not told apart."""
    is_mixed = raster.local_range(areas, 1) > 0
    mixed = raster.density(is_mixed | streams, 20)
    if np.mean(mixed > MIXED_PLACE) > MIXED_PICTURE:
        raise InputError(
            "The sketch's colors are too faint or too mixed to tell apart, most of all near "
            f"{raster.place(int(mixed.argmax()))}. Color it more firmly, or photograph it in "
            "daylight with some bare paper showing."
        )


def _refuse_gray_rim(areas: NDArray[np.uint8], raster: Raster) -> None:
    peaks, sand = (share(areas == NUMBERS[name], raster.edge) for name in (MOUNTAINS, "sand"))
    # Under a lamp, paper is brown where it is dim and yellow where it is well lit.
    if peaks > 0.5 or (peaks > 0.1 and peaks + sand > 0.9):
        raise InputError(
            "The sketch is gray or brown along most of its edge, as a table or dim paper is. "
            "Crop it, or photograph it in daylight. If those are mountains, add ",
            Option("legend", "gray=mountains"),
            ".",
        )


def _no_land(seen: dict[str, float], ink: Flags, raster: Raster) -> InputError:
    words = sorted((word for word in seen if seen[word] >= 0.005), key=lambda word: -seen[word])
    text = ", ".join(f"{seen[word]:.0%} {word}" for word in words)
    line = next(raster.components(raster.dilate(ink, 2), pen.SMALLEST_COAST), None)
    if line is not None:
        return InputError(
            "The sketch has no land, as its outline does not close: the longest line ends at "
            f"{pen.ends_of(line, raster)}. Join the ends, or color the land green."
        )
    return InputError(
        f"The sketch has no land: it is {text}. Color the land green, draw a closed outline around "
        "it, or say which color it is, as in ",
        Option("legend", f"{words[:2][-1]}=land"),  # the commonest color is probably the sea
        ".",
    )
