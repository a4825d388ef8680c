"""Tells what a pen drew from what was colored in, and reads the pen's carets and handwriting."""

from itertools import permutations

import numpy as np

from tilewright.grid import Flags
from tilewright.io.sketches.raster import Floats, Numbers, Raster, share

# In units. A stroke is at most twice this wide.
STROKE_RADIUS = 5
# The letters of a word are at most twice this far apart.
LETTER_RADIUS = 6
SMALLEST_CARET, TALLEST_CARET = 6, 60
# In square units. A larger loop or mark is no letter.
LARGEST_LETTER = 1500
# In units.
WIDEST_DOT, TALLEST_WORD = 45, 70
# Half the width of a letter's strokes is at most this share of its size, and this many units.
BOLDEST_LETTER, BOLDEST_STROKE = 0.22, 10
# In units: the height of the largest letters, and how far they may stand from their baseline.
TALLEST_TITLE, BASELINE_SLACK = 140, 4
# A word has this many letters and square units of ink, and is wider for its height than a
# scribbled island is.
FEWEST_LETTERS, SMALLEST_WORD, FLATTEST_ISLAND = 3, 60, 2
# In units. In a key, the writing begins this near to its sample.
KEY_GAP = 25
# In square units: the least ink of a coast, once it is thickened.
SMALLEST_COAST = 600
# Hatching covers more of the paper than the first share, and solid color than the second.
HATCHING, SOLID = 0.3, 0.85
RANGE_COLORS = ("gray", "brown")


def take_ink(colors: dict[str, Flags], raster: Raster) -> Flags:
    """Black, thin gray and brown, and the color of an outline on paper. They leave `colors`."""
    solid = raster.opening(colors["black"], STROKE_RADIUS + 1)
    if not raster.erode(solid, 3 * STROKE_RADIUS).any():  # a fat marker's outline
        solid = solid & ~long_strokes(solid, raster, TALLEST_WORD)
    ink = colors["black"] & ~solid
    ink |= raster.dilate(ink, 1) & colors["gray"]
    near_paper = raster.dilate(raster.opening(colors["white"], STROKE_RADIUS), STROKE_RADIUS)
    sea = raster.opening(colors["blue"], STROKE_RADIUS)
    rock = _colored_in(colors["gray"] | colors["brown"], raster)  # warm light mottles gray
    strokes = {
        word: flags & ~ink & ~(rock if word in RANGE_COLORS else _colored_in(flags, raster))
        for word, flags in colors.items()
        if word in RANGE_COLORS
        or (word not in ("white", "black") and _may_be_outline(flags, near_paper, raster))
    }
    outline = _widest(np.logical_or.reduce([ink, *strokes.values()]) & near_paper, raster)
    # By length and not by area, as a river may be drawn thicker than the coast.
    shares = {
        word: share(raster.dilate(flags & outline, 3), raster.dilate(outline, 3))
        for word, flags in (strokes | {"black": ink}).items()
    }
    pen = max(shares, key=shares.__getitem__)
    radius = next((r for r in range(1, 5) if share(raster.opening(outline, r), outline) < 0.2), 5)
    near_sea = raster.dilate(sea, STROKE_RADIUS)
    for word, thin in strokes.items():
        if word in RANGE_COLORS:
            # In the pen's own color, only a stroke that is wider than the pen's is a range.
            firm = raster.opening(thin, radius + 1 if shares[word] > 0.25 else 1)
            ink |= thin & ~_thin_ranges(firm, near_sea, raster)
        elif word == pen and (word == "blue" or sea.mean() < 0.1):
            ink |= thin
    colors |= {word: flags & ~ink for word, flags in colors.items()}
    return ink


def _colored_in(flags: Flags, raster: Raster) -> Flags:
    """Patches that are solid and wider than a stroke, or hatched and taller than a word."""
    closed = raster.closing(flags, 3)
    core = raster.erode(closed, STROKE_RADIUS - 1)
    if not core.any():
        return core
    density = raster.density(flags, STROKE_RADIUS)
    core &= (density > SOLID) | (raster.erode(closed, 9) & (density > HATCHING))
    return raster.connected(raster.opening(closed, 3), core)


def _thin_ranges(strokes: Flags, near_sea: Flags, raster: Raster) -> Flags:
    """A stroke that is longer than a letter is a range, unless it runs along the coast."""
    ranges = [
        nodes
        for nodes in raster.components(strokes, least_area=100)
        if near_sea.ravel()[nodes].mean() < 0.5 and _box(nodes, raster).max() > 35
    ]
    return raster.dilate(raster.flags(*ranges), 1)


def _may_be_outline(flags: Flags, near_paper: Flags, raster: Raster) -> bool:
    """On bare paper, and not hatching, however loose."""
    if raster.area(flags) < 100 or share(near_paper, flags) < 0.5:
        return False
    hatched = raster.opening(raster.closing(flags, 16), 25)
    return share(hatched & ~raster.opening(flags, STROKE_RADIUS), flags) < 0.6


def _box(nodes: Numbers, raster: Raster) -> Floats:
    """Its height and width, in units."""
    return np.asarray(np.ptp(np.divmod(nodes, raster.size[0]), axis=1) / raster.unit)


def _bounds(nodes: Numbers, raster: Raster) -> tuple[int, int, int, int]:
    """Its top, left, bottom and right, in pixels and as for slices."""
    ys, xs = np.divmod(nodes, raster.size[0])
    return ys.min(), xs.min(), ys.max() + 1, xs.max() + 1


def _widest(flags: Flags, raster: Raster) -> Flags:
    """The stroke with the largest box around it, if that is large enough for a coast's."""
    strokes = list(raster.components(raster.dilate(flags, 2), SMALLEST_COAST))
    strokes = sorted(strokes, key=lambda nodes: _box(nodes, raster).prod())[-1:]
    return flags & raster.flags(*(nodes for nodes in strokes if _box(nodes, raster).min() > 50))


def find_dots(flags: Flags, raster: Raster, *, is_ink: bool) -> Flags:
    """Marks of any shape. In a color that also draws lines or writing, only solid ones."""
    marks = raster.components(raster.closing(flags, 2), least_area=100)
    long = raster.flags(*(nodes for nodes in marks if _box(nodes, raster).max() > WIDEST_DOT))
    if not is_ink and not long.any():
        return flags
    for radius in range(2, STROKE_RADIUS + 1):
        dots = raster.opening(flags, radius)
        if share(dots, long) < 0.2:
            break
    return flags & raster.dilate(dots, 1)


def find_boxes(ink: Flags, drawn: Flags, raster: Raster) -> Flags:
    """The upright rectangles with something `drawn` in them, such as a title or a key."""
    boxes, slack = np.zeros_like(ink), round(7 * raster.unit)
    for nodes in raster.components(raster.dilate(ink, 1), least_area=500):
        ys, xs = np.divmod(nodes, raster.size[0])
        top, left, bottom, right = _bounds(nodes, raster)
        rows = ys < top + slack, ys >= bottom - slack
        cols = xs < left + slack, xs >= right - slack
        has_corners = all((row & col).any() for row in rows for col in cols)
        is_box = has_corners and np.any([*rows, *cols], axis=0).mean() > 0.8
        is_label = (
            right - left > 8 * slack and (bottom - top) * (right - left) < 0.15 * raster.count
        )
        inside = drawn[top + slack : bottom - slack, left + slack : right - slack]
        if is_box and is_label and inside.any():
            boxes[top:bottom, left:right] = True
    return boxes


def find_swatches(colors: dict[str, Flags], ink: Flags, raster: Raster) -> Flags:
    """The samples of a key: equal blocks of several colors in line, each with writing after it."""
    swatches, blocks = np.zeros_like(ink), []
    if not ink.any():
        return swatches
    gap, slack = round(KEY_GAP * raster.unit), round(3 * raster.unit)
    for word in colors.keys() - {"white"}:
        for nodes in raster.components(raster.opening(colors[word], 2), least_area=50):
            top, left, bottom, right = bounds = _bounds(nodes, raster)
            is_block = len(nodes) > 0.7 * (bottom - top) * (right - left)  # a disk fills 0.79
            is_named = ink[top:bottom, right + slack : right + gap].any()
            if is_block and is_named and _box(nodes, raster).max() < TALLEST_WORD:
                blocks.append((word, bounds))
    for (word, first), (other, second) in permutations(blocks, 2):
        top, left, bottom, right = first
        shifts = np.subtract(second, first).reshape(2, 2)
        is_equal = np.abs(shifts[0] - shifts[1]).max() <= slack
        if word != other and is_equal and np.abs(shifts[0]).min() <= slack:
            swatches[top:bottom, left:right] = True
    return raster.dilate(swatches, STROKE_RADIUS)  # with any line around them


def find_white_writing(paper: Flags, ink: Flags, raster: Raster) -> Flags:
    """White strokes on paint that are no taller than a word, and stand in a line or alone."""
    apart = ink | raster.edge  # paper there is the inside of a loop, or ice
    within = paper & ~raster.connected(paper, raster.dilate(apart, 1))
    if not within.any():
        return within
    depths = raster.steps(~within).ravel() / raster.unit
    strokes = _letter_strokes(within, depths, raster)
    # Where the land is white, a stroke by itself may be a narrow island.
    is_land_white = (paper & ~strokes).mean() > 0.1
    letters = raster.label(strokes).ravel()
    words = [
        nodes
        for nodes in raster.components(raster.dilate(strokes, LETTER_RADIUS))
        if _box(nodes, raster)[0] < TALLEST_WORD + 2 * LETTER_RADIUS
        and (not is_land_white or np.count_nonzero(np.unique(letters[nodes])) > 1)
    ]
    # Dots, and letters that are too small and bold to be strokes, go with their words.
    is_wide = raster.connected(within, depths.reshape(raster.shape) >= BOLDEST_STROKE)
    return raster.connected(within & ~is_wide, raster.flags(*words)) | find_title(strokes, raster)


def find_colored_writing(paint: Flags, sea: Flags, raster: Raster) -> Flags:
    """Long, low rows of strokes in the sea, most of which stand on one baseline."""
    afloat = paint & ~raster.connected(paint, raster.erode(~sea, BOLDEST_STROKE))
    if raster.area(afloat) < SMALLEST_WORD:
        return np.zeros_like(paint)
    strokes = _letter_strokes(afloat, raster.steps(~afloat).ravel() / raster.unit, raster)
    letters, words = raster.label(strokes).ravel(), []
    for nodes in raster.components(raster.dilate(strokes, LETTER_RADIUS)):
        inked = nodes[letters[nodes] > 0]
        height, width = _box(inked, raster)
        ends = np.unique(letters[inked][::-1], return_index=True)[1]
        bottoms = inked[::-1][ends] // raster.size[0] / raster.unit
        on_baseline = np.abs(bottoms - np.median(bottoms)) < BASELINE_SLACK
        is_row = height < TALLEST_WORD and width > FLATTEST_ISLAND * height
        if is_row and on_baseline.sum() >= max(FEWEST_LETTERS, len(bottoms) / 2):
            words.append(nodes)
    return raster.connected(afloat, raster.flags(*words))


def _letter_strokes(flags: Flags, depths: Floats, raster: Raster) -> Flags:
    """The shapes that are thin for their size. `depths` are in units, into the flags."""
    return raster.flags(
        *(
            nodes
            for nodes in raster.components(flags, least_area=10)
            if depths[nodes].max() < min(BOLDEST_LETTER * _box(nodes, raster).max(), BOLDEST_STROKE)
        )
    )


def find_title(strokes: Flags, raster: Raster) -> Flags:
    """Letters as large as islands: three or more in a row on one baseline, and not all loops."""
    marks = list(raster.components(strokes, least_area=100))
    bounds = np.array([_bounds(nodes, raster) for nodes in marks]).reshape(-1, 4)
    tops, lefts, bottoms, rights = bounds.T / raster.unit
    heights, title = bottoms - tops, np.zeros_like(strokes)
    for first in np.flatnonzero((heights > TALLEST_CARET) & (heights < TALLEST_TITLE)):
        if title.ravel()[marks[first][0]]:
            continue
        height = heights[first]
        is_in_line = np.abs(bottoms - bottoms[first]) < BASELINE_SLACK
        is_in_line &= (heights > 0.5 * height) & (heights < 1.3 * height)  # lowercase is shorter
        row = [int(first)]
        for letter in row:
            gaps = np.maximum(lefts - rights[letter], lefts[letter] - rights)
            row += [int(n) for n in np.flatnonzero(is_in_line & (gaps < height)) if n not in row]
        if len(row) >= FEWEST_LETTERS:
            letters = raster.flags(*(marks[n] for n in row))
            holes = ~letters & ~raster.connected(~letters, raster.edge)
            if (letters & ~raster.connected(letters, raster.dilate(holes, 1))).any():
                title |= letters
    return title


def find_carets(ink: Flags, raster: Raster) -> Flags:
    """Marks like ^, ^^^ and △, other than the letters A and M in a word."""
    marks = raster.components(raster.dilate(ink, 1), least_area=30)
    carets = raster.flags(*(nodes for nodes in marks if _is_caret(nodes, raster))) & ink
    if not carets.any():
        return carets
    small = ink & ~raster.flags(*raster.components(raster.dilate(ink, 1), LARGEST_LETTER))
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
    rims = small
    for _ in range(STROKE_RADIUS + 1):
        rims = raster.dilate(rims, 1) & ink | small
    marks, loops = ink & ~long_strokes(ink, raster, TALLEST_WORD), loops.copy()
    for nodes in raster.components(raster.dilate(marks | small, LETTER_RADIUS)):
        own, loose = nodes[small.ravel()[nodes]], nodes[(marks & ~rims).ravel()[nodes]]
        if len(loose) < 0.15 * marks.ravel()[nodes].sum():
            continue
        # A letter stands in line with other ink of its height. An island's name need not.
        numbers, rows = loops.ravel()[own], own // raster.size[0]
        is_in_line = np.isin(rows, loose // raster.size[0])
        for number in np.unique(numbers):
            if is_in_line[numbers == number].mean() > 0.75:
                loops.ravel()[own[numbers == number]] = 0
    for nodes in raster.components(rims):
        own = nodes[small.ravel()[nodes]]
        if len(np.unique(loops.ravel()[own])) > 2:  # the quarters or the points of a compass
            loops.ravel()[own] = 0
    return loops


def long_strokes(ink: Flags, raster: Raster, least: int) -> Flags:
    """Those that are both taller and wider than `least` units."""
    strokes = raster.components(raster.dilate(ink, 2), least_area=500)
    return raster.flags(*(nodes for nodes in strokes if _box(nodes, raster).min() > least))


def ends_of(stroke: Numbers, raster: Raster) -> str:
    """Where the two pixels are that are the farthest apart along a stroke."""
    flags = raster.flags(stroke)
    first = int(raster.steps(raster.flags(stroke[:1]), flags).argmax())
    last = int(raster.steps(raster.flags(np.array([first])), flags).argmax())
    return f"{raster.place(first)}, and at {raster.place(last)}"
