"""The few colors that a picture was drawn in, whatever soft edges, noise and JPEG have added."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.board.colors import code_of
from tilewright.errors import InputError
from tilewright.io.drawn.geometry import rim_sides
from tilewright.io.drawn.sheet import LIGHTEST_DARK_GRAY, WIDEST_GRAY, is_dark
from tilewright.scene.palette import WHITE, Color

# Colors are counted in bins of this many levels a channel.
BIN, BINS = 8, 32
# Colors that lie this near are one, and so is a chain of them, such as unevenly lit paper.
SAME_COLOR = 16
MAX_BINS_CLUSTERED = 2000
# Noise leaves a pixel within this distance of its color, or of a blend of two.
NOISE = 40
DARKEST_WHITE = 224
# Scanned paper may be as dark as this, and as tinted.
DARKEST_PAPER, PAPER_TINT = 150, 40
# Robots' maps have this gray where the robot has not been.
UNEXPLORED: Color = (205, 205, 205)
# A picture with more colors than this is soft: it was scaled, blurred or compressed.
MAX_SHARP_COLORS = 256
# So is one with this many colors that have a near twin, unless all are plainly dark or white.
TWINS_OF_A_SOFT_PICTURE = 6
# A soft picture with more flat colors than this is a photograph.
MAX_SOFT_COLORS = 12
# So is one in which less than this share of the pixels lies near a flat color.
PLAIN_SHARE = 0.4
# A color on less than this share of the pixels is noise.
RARE_SHARE = 0.001
PIXELS_SAMPLED = 2**15


class Palette(NamedTuple):
    """Each pixel or cell is an index into `colors`."""

    indices: NDArray[Any]
    colors: list[Color]


def is_white(color: Color) -> bool:
    return min(color) >= DARKEST_WHITE


def distance(first: Color, second: Color) -> int:
    return max(abs(a - b) for a, b in zip(first, second, strict=True))


def cluster(colors: NDArray[Any], least: int = 1) -> Palette | None:
    """Single-linkage clustering, the commonest first. None if they are all over the spectrum.

    A bin with fewer than `least` of them is left out, and its colors get the index -1.
    """
    flat = colors.reshape(-1, 3).round().astype(np.uint8)
    bins = _bins_of(flat)
    counts = np.bincount(bins, minlength=BINS**3)
    used = np.flatnonzero(counts >= least)
    if len(used) > MAX_BINS_CLUSTERED:
        return None
    places = np.stack(np.unravel_index(used, (BINS,) * 3)).astype(np.int8)
    is_near = (np.abs(places[:, :, None] - places[:, None]) <= SAME_COLOR // BIN).all(axis=0)
    groups, is_left = [], np.ones(len(used), bool)
    while is_left.any():
        reached = newest = np.arange(len(used)) == is_left.argmax()
        while newest.any():
            newest = is_near[newest].any(axis=0) & ~reached
            reached = reached | newest
        groups.append(used[reached])
        is_left &= ~reached
    table = np.full(BINS**3, -1, np.int32)
    for index, group in enumerate(sorted(groups, key=lambda group: -counts[group].sum())):
        table[group] = index
    indices = table[bins]
    medians = [median_color(flat[indices == index]) for index in range(len(groups))]
    return Palette(indices.reshape(colors.shape[:-1]), medians)


def _bins_of(pixels: NDArray[np.uint8]) -> NDArray[np.uint16]:
    red, green, blue = ((pixels[..., channel] // BIN).astype(np.uint16) for channel in range(3))
    return np.asarray((red * BINS + green) * BINS + blue)


def median_color(pixels: NDArray[np.uint8]) -> Color:
    red, green, blue = np.median(pixels, axis=0).round().astype(int).tolist()
    return red, green, blue


def as_meant(colors: Sequence[Color], named: Sequence[Color]) -> list[Color]:
    """Measured colors as those that the user `named`, and the paper of a scan as white."""
    meant = []
    for color in colors:
        nearest = min(named, key=lambda each: distance(each, color), default=None)
        if nearest is not None and distance(nearest, color) <= 2 * SAME_COLOR:
            color = nearest
        elif distance(color, UNEXPLORED) <= BIN // 2:
            color = UNEXPLORED
        meant.append(color)
    paper = max(meant, key=min)
    is_paper = min(paper) >= DARKEST_PAPER and max(paper) - min(paper) <= PAPER_TINT
    return [WHITE if is_paper and each == paper and each not in named else each for each in meant]


# A pixel to a cell


def sharp_palette(image: Image.Image, named: Sequence[Color]) -> Palette | None:
    """The exact colors, if each of them can be taken at its word."""
    used = image.getcolors(MAX_SHARP_COLORS)
    if used is None:
        return None
    colors = [(red, green, blue) for _, (red, green, blue) in used]  # type: ignore[misc]
    free = [color for color in colors if color not in named]
    is_clear = all(is_white(color) or is_dark(code_of(color)) for color in free)
    twins = sum(any(0 < distance(a, b) <= 2 * SAME_COLOR for b in colors) for a in free)
    if twins >= TWINS_OF_A_SOFT_PICTURE and not is_clear:
        return None
    # Each color's four bytes are taken as one number, so that pixels can be looked up at once.
    codes = np.sort(np.array([(*color, 255) for color in colors], np.uint8).view(np.uint32).ravel())
    pixels = np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]
    ordered = [
        (red, green, blue) for red, green, blue, _ in codes.view(np.uint8).reshape(-1, 4).tolist()
    ]
    return Palette(np.searchsorted(codes, pixels), ordered)


def soft_palette(image: Image.Image, drawn: Sequence[Color], rare: Sequence[Color]) -> Palette:
    """Each pixel goes to the color that it has most of."""
    colors = [*drawn]
    for color in rare:
        if min(distance(color, each) for each in colors) > NOISE:
            colors.append(color)
    middles = BIN * np.indices((BINS,) * 3).reshape(3, -1).T + (BIN - 1) / 2
    indices = _unmix(middles, colors)[0].take(_bins_of(np.asarray(image)))
    _keep_thin_lines(indices, np.asarray(image.convert("L")), colors)
    return Palette(indices, colors)


def without_pale_grays(palette: Palette, named: Sequence[Color]) -> Palette:
    """Beside darker walls they are a grid or a shadow, but a robot's map lies on its own gray."""
    indices, colors = palette
    if all(min(color) > LIGHTEST_DARK_GRAY for color in colors):
        return palette
    rim = colors[np.bincount(np.concatenate(rim_sides(indices))).argmax()]
    kept = [*named, UNEXPLORED] if rim == UNEXPLORED else named

    def is_pale(color: Color) -> bool:
        return min(color) > LIGHTEST_DARK_GRAY and max(color) - min(color) <= WIDEST_GRAY

    return Palette(indices, [WHITE if is_pale(c) and c not in kept else c for c in colors])


def drawn_colors(image: Image.Image) -> list[Color]:
    """Those of flat areas, the commonest first, and then those that only thin lines have."""
    pixels, (width, height) = np.asarray(image), image.size
    # An odd stride that shares no factor with a row's length does not keep step with a lattice.
    stride = next(
        n for n in range(height * width // PIXELS_SAMPLED + 1, 2**31) if np.gcd(n, width) == 1
    )
    ys, xs = np.divmod(np.arange(0, height * width, stride), width)
    sample = pixels[ys, xs]
    around = [
        pixels[np.clip(ys + dy, 0, height - 1), np.clip(xs + dx, 0, width - 1)]
        for dy, dx in ((-2, -2), (-2, 2), (2, -2), (2, 2), (0, 1), (1, 0))
    ]
    is_flat = np.ptp([sample, *around], axis=0).max(axis=1) <= SAME_COLOR
    rare = max(1, round(RARE_SHARE * len(sample)))
    flat = cluster(sample[is_flat], rare)
    colors = flat.colors if flat and flat.colors else [median_color(sample[:1])]
    while len(colors) <= MAX_SOFT_COLORS:
        misses = _unmix(sample, colors)[1]
        if np.count_nonzero(misses > NOISE) < rare:
            break
        farthest = sample[np.argsort(-misses)[rare // 2]]
        colors.append(
            median_color(sample[np.abs(sample - farthest.astype(int)).max(1) <= SAME_COLOR])
        )
    offsets = np.abs(sample[:, None] - np.array(colors, np.int16)).max(axis=2).min(axis=1)
    if len(colors) > MAX_SOFT_COLORS or np.mean(offsets <= NOISE) < PLAIN_SHARE or flat is None:
        raise InputError(
            "The picture's colors run into each other as a photograph's do, so it is no map of one "
            "pixel to a cell. Draw one in black and white, or with a few flat colors."
        )
    return colors


def _unmix(pixels: NDArray[Any], colors: list[Color]) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """Take each pixel for a blend of two colors: which it has more of, and how far off that is.

    The nearest color would not do, as the gray between black and white is nearer to a dull green.
    """
    points, ends = pixels.astype(np.float32), np.array(colors, np.float32)
    indices, misses = np.zeros(len(points), np.uint8), np.full(len(points), np.inf, np.float32)
    for first, second in combinations_with_replacement(range(len(colors)), 2):
        span, offsets = ends[second] - ends[first], points - ends[first]
        shares = np.clip(offsets @ span / max(span @ span, 1), 0, 1)
        errors = offsets - shares[:, None] * span
        # A color of its own wins over a blend that happens to look like it.
        miss = np.sqrt(np.einsum("ij,ij->i", errors, errors)) - SAME_COLOR * (first == second)
        is_nearer = miss < misses
        indices[is_nearer] = np.where(shares[is_nearer] > 0.5, second, first)
        misses = np.minimum(misses, miss)
    return indices, misses


def _keep_thin_lines(
    indices: NDArray[np.uint8], gray: NDArray[np.uint8], colors: list[Color]
) -> None:
    """Blur leaves a thin wall paler than halfway, and a route would slip through it."""
    paper, ink = (colors.index(pick(colors, key=sum)) for pick in (max, min))
    depth = round((255 - LIGHTEST_DARK_GRAY) * max(colors[paper]) / 255)
    for plane, found in ((gray, indices), (gray.T, indices.T)):
        middle, near_before, near_after = plane[2:-2], plane[1:-3], plane[3:-1]
        beside = np.minimum(np.maximum(plane[:-4], near_before), np.maximum(plane[4:], near_after))
        is_line = (np.maximum(beside, middle) - middle >= depth) & (found[2:-2] == paper)
        found[2:-2][is_line & (middle <= near_before) & (middle <= near_after)] = ink
