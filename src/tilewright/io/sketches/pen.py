"""Tells what a pen drew from what was colored in, and reads the pen's carets and handwriting."""

import numpy as np

from tilewright.grid import Flags
from tilewright.io.sketches.raster import Numbers, Raster, share

# In units. A stroke is at most twice this wide.
STROKE_RADIUS = 5
# The letters of a word are at most twice this far apart.
LETTER_RADIUS = 6
SMALLEST_CARET, TALLEST_CARET = 6, 60
# Hatching covers more of the paper than this, and handwriting less.
HATCHING = 0.5


def take_ink(colors: dict[str, Flags], raster: Raster) -> Flags:
    """Black, thin gray, and the color of an outline on bare paper. They leave `colors`."""
    paper, gray = colors["white"], colors["gray"]
    solid_black = raster.opening(colors["black"], STROKE_RADIUS + 1)
    ink = colors["black"] & ~solid_black
    near_paper = raster.dilate(raster.opening(paper, STROKE_RADIUS), STROKE_RADIUS)
    # On colored land, a gray stroke of any weight is a range, unless it is a black one's edge.
    is_range = raster.opening(gray & ~raster.dilate(ink, 1), 1) & ~near_paper
    is_range = raster.connected(is_range, raster.erode(is_range, 2))
    ink |= gray & ~raster.dilate(is_range, 1) & ~_colored_in(gray, raster)

    strokes = {
        word: flags & ~_colored_in(flags, raster)
        for word, flags in colors.items()
        if word not in ("white", "black", "gray") and _is_on_paper(flags, near_paper, raster)
    }
    longest = _widest_span(ink & near_paper, raster)
    pen = max(strokes, key=lambda word: _widest_span(strokes[word], raster), default=None)
    is_sea_blue = pen != "blue" and raster.opening(colors["blue"], STROKE_RADIUS).mean() > 0.1
    if pen and not is_sea_blue and _widest_span(strokes[pen], raster) > longest:
        ink |= strokes[pen]
    colors |= {word: flags & ~ink for word, flags in colors.items()}
    return ink


def _colored_in(flags: Flags, raster: Raster) -> Flags:
    """Solid or hatched patches that are wider than a stroke."""
    core = raster.erode(raster.closing(flags, 3), STROKE_RADIUS)
    if not core.any():
        return core
    core &= raster.density(flags, 8) > HATCHING
    return raster.dilate(core, 2 * STROKE_RADIUS) & raster.opening(raster.closing(flags, 3), 2)


def _is_on_paper(flags: Flags, near_paper: Flags, raster: Raster) -> bool:
    return raster.area(flags) > 100 and share(near_paper, flags) > 0.5


def _widest_span(flags: Flags, raster: Raster) -> int:
    """The area of the largest box around a stroke. A ruled line has next to none."""
    strokes = raster.components(raster.dilate(flags, 2), least_area=300)
    boxes = (np.ptp(np.divmod(nodes, raster.size[0]), axis=1) for nodes in strokes)
    return max((int(box.prod()) for box in boxes), default=0)


def find_carets(ink: Flags, raster: Raster) -> Flags:
    """Marks like ^, ^^^ and △, other than the letters A and M in a word."""
    marks = raster.components(raster.dilate(ink, 1), least_area=30)
    carets = raster.flags(*(nodes for nodes in marks if _is_caret(nodes, raster))) & ink
    if not carets.any():
        return carets
    small = ink & ~raster.flags(*raster.components(raster.dilate(ink, 1), least_area=1500))
    for nodes in raster.components(raster.dilate(small, LETTER_RADIUS)):
        if carets.ravel()[nodes].sum() < 0.5 * small.ravel()[nodes].sum():
            carets.ravel()[nodes] = False
    return carets


def _is_caret(nodes: Numbers, raster: Raster) -> bool:
    """Seen from above, it starts and ends low, and has steep, straight slopes."""
    ys, xs = np.divmod(nodes, raster.size[0])
    height, width = np.ptp(ys), np.ptp(xs)
    if not SMALLEST_CARET <= height / raster.unit <= TALLEST_CARET or width < 0.5 * height:
        return False
    skyline = np.zeros(width + 1)
    np.maximum.at(skyline, xs - xs.min(), (ys.max() - ys) / height)
    slopes = np.abs(skyline[2:] - skyline[:-2]) * height / 2
    ends = sorted((skyline[0], skyline[-1]))
    is_peaked = ends[0] < 0.35 and ends[1] < 0.55 and 0.4 < skyline.mean() < 0.72
    return bool(is_peaked and np.mean(slopes >= 0.5) > 0.7)


def without_writing(loops: Numbers, ink: Flags, is_large: Flags, raster: Raster) -> Numbers:
    """Takes out the small `loops` of letters and compasses, which have more ink than their rims.

    The coasts of what `is_large` do not count as theirs.
    """
    small = (loops > 0) & ~is_large
    if not small.any():
        return loops
    rims = raster.dilate(small, 1)
    for _ in range(STROKE_RADIUS):
        rims = raster.dilate(rims, 1) & ink
        rims |= raster.dilate(small, 1) & ink
    strokes = raster.dilate(ink, 1)
    coasts = raster.flags(*(n for n in raster.components(strokes, 400) if _is_long(n, raster)))
    marks, loops = ink & ~coasts, loops.copy()
    for nodes in raster.components(raster.dilate(marks | small, LETTER_RADIUS)):
        own = nodes[small.ravel()[nodes]]
        drawn = nodes[marks.ravel()[nodes]]
        if len(own) and len(drawn) and np.mean(rims.ravel()[drawn]) < 0.8:
            loops.ravel()[own] = 0
    return loops


def _is_long(nodes: Numbers, raster: Raster) -> bool:
    return bool(np.ptp(np.divmod(nodes, raster.size[0]), axis=1).min() > 90 * raster.unit)
