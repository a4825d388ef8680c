"""Gives each pixel the everyday word for its color."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Flags
from tilewright.io.sketches.paper import DARKEST_PAPER, DARKEST_WHITE, Scan
from tilewright.io.sketches.raster import Numbers, Pixels, Raster, share


class Range(NamedTuple):
    """Hues in degrees, and the highest saturation and value, from 0 to 1."""

    word: str
    hues: tuple[int, int]
    saturation: float = 1
    value: float = 1


# The first that fits names a color. Streaks of white leave a hue as it is, so hue counts most.
RANGES = (
    Range("gray", (0, 360), saturation=0.14, value=0.75),
    Range("gray", (180, 300), saturation=0.25, value=0.66),
    Range("green", (68, 170)),
    Range("green", (54, 68), value=0.72),
    Range("blue", (170, 252)),
    Range("purple", (252, 320)),
    Range("brown", (12, 33), value=0.83),
    Range("brown", (33, 54), saturation=0.62, value=0.72),
    Range("brown", (33, 40), value=0.72),
    Range("brown", (40, 54), value=0.52),
    Range("brown", (0, 12), saturation=0.76, value=0.68),
    Range("yellow", (38, 68)),
    Range("yellow", (24, 38), saturation=0.62),
    Range("pink", (0, 24), saturation=0.4),
    Range("pink", (320, 360), saturation=0.4),
    Range("pink", (320, 340)),
    Range("orange", (14, 38)),
    Range("red", (0, 360)),
)
WORDS = ("white", "black", *dict.fromkeys(each.word for each in RANGES))
# In levels of 255: how far a color's channels differ, the range in which black meets gray, and
# how much darker than the paper a thin line is.
LEAST_CHROMA, LIGHTEST_BLACK, DARKEST_GRAY, FAINTEST_LINE = 22, 72, 42, 26
# The only green is dark up to this level: that of CSS darkgreen, with a margin for JPEG. A
# photograph's light is only estimated, so there the limit is midway to CSS green.
LIGHTEST_DARK_GREEN, LIGHTEST_DARK_GREEN_IN_PHOTO = 104, 114
# A lighter green that is rarer than this, or only fringes the darker, is a highlight unless it has
# a patch with this radius in units. Crayon is uneven, so a photograph needs the larger one.
HIGHLIGHT_SHARE, DIGITAL_PATCH, PHOTO_PATCH = 0.1, 3, 12
# Two shades of one color differ at least by this ratio.
SHADE_RATIO = 0.84
# The rarer shade covers this many square units, and the histogram dips to this share of its peak.
SMALLEST_SHADE, VALLEY_RATIO = 40, 0.6
# What is left of a shadow has at least this share of the light, and shifts a channel's share of a
# color by at most this much.
FAINT_SHADOW, SHADOW_TINT = 0.55, 0.04
# Paint has a step along more than the first share of its edge. A shadow is abrupt along less than
# the second, and abrupt means that the third share of the change lies within a few units.
SHARP_EDGE, SOFT_EDGE, ABRUPT_SHARE = 0.8, 0.25, 0.65
# JPEG's errors reach this many of the picture's pixels from an edge, and at most this many units.
RINGING_PIXELS, WIDEST_RINGING = 12, 25
# They give gray less chroma than this, and leave a color more than this share of its level.
RINGING_CHROMA, DEEPEST_RINGING = 48, 0.68
# A lamp gives paper less chroma than the first, and thin brown or red has less than the second.
LAMP_CHROMA, VIVID_CHROMA = 70, 140
# The level that parts CSS tan, at 210, from the brown of Paint, at 185.
DARKEST_TAN = 195
# Shaded sand is lighter than this level, and its green is this share of the way from blue to red.
DARKEST_SAND, SAND_GREEN = 110, 0.6
# In units: the height of the writing that a small picture blends into the land.
TALLEST_BLENDED_WORD = 24
# How far to look, in units, for the two colors that a soft edge blends.
BLEND_REACHES = (2, 5, 10, 18)


def name_colors(scan: Scan, raster: Raster) -> dict[str, Flags]:
    """The pixels of each of the `WORDS`."""
    pixels = scan.pixels
    words = _word_numbers(pixels)
    value = pixels.max(axis=0)
    ground = raster.closing(value, 2)
    if scan.is_photo:  # the edge of a shadow is never quite evened out
        words[(words == WORDS.index("gray")) & (value >= DARKEST_PAPER)] = WORDS.index("white")
    # A thin line covers only part of each pixel, so it is pale, or has the color beneath it.
    is_bare = raster.closing(words == WORDS.index("white"), 2)
    words[(words == WORDS.index("white")) & (ground - value > FAINTEST_LINE)] = WORDS.index("gray")
    chroma = value - pixels.min(axis=0)
    is_dull = chroma < raster.closing(chroma, 2) // 2
    words[~is_bare & is_dull & (value < ground // 2)] = WORDS.index("black")
    words = _without_blends(words, pixels, raster)
    found = {word: words == number for number, word in enumerate(WORDS)}
    # Tan is on the verge of brown, so JPEG's errors tip narrow bands of a desert over.
    is_tan = found["brown"] & (value > DARKEST_TAN) & ~raster.opening(found["brown"], 6)
    if is_tan.any():
        is_tan &= raster.dilate(raster.opening(found["yellow"], 3), 12)
        found["brown"], found["yellow"] = found["brown"] & ~is_tan, found["yellow"] | is_tan
    if scan.is_photo:  # sand in what is left of a shadow is as dark as brown, but keeps its hue
        is_sand = found["brown"] & (value > DARKEST_SAND)
        is_sand &= pixels[1] > pixels[2] + SAND_GREEN * chroma
        is_sand &= raster.connected(is_sand | found["yellow"], raster.erode(found["yellow"], 2))
        found["brown"], found["yellow"] = found["brown"] & ~is_sand, found["yellow"] | is_sand
    # Where crayon lies thin, brown and red are as pale as sand, orange or pink.
    for word, tints in (("brown", ("yellow", "pink", "orange")), ("red", ("pink",))):
        is_within = raster.dilate(raster.closing(found[word], 4), 1) & (chroma < VIVID_CHROMA)
        for tint in tints:
            is_tint = found[tint] & is_within & ~raster.opening(found[tint], 3)
            found[word], found[tint] = found[word] | is_tint, found[tint] & ~is_tint
        # So is a pen's line, for long stretches.
        is_line = found["pink"] & ~raster.dilate(raster.opening(found["pink"], 2), 1)
        is_line &= raster.connected(raster.dilate(is_line, 1), found[word])
        found[word], found["pink"] = found[word] | is_line, found["pink"] & ~is_line
    if scan.is_photo:  # JPEG blurs hue but not lightness, which turns a green's streaks to teal
        is_teal = found["blue"] & (pixels[2] < 1.12 * pixels[1]) & ~raster.opening(found["blue"], 3)
        is_teal &= (chroma < 80) & raster.closing(found["green"], 2)
        found |= {"blue": found["blue"] & ~is_teal, "green": found["green"] | is_teal}
        is_paper = _find_tinted_paper(found, value, chroma, raster)
        found = {word: flags & ~is_paper for word, flags in found.items()}
        found["white"] |= is_paper
    # JPEG leaves faint tints in gray, of the color beside it and of its opposite.
    is_faint = (chroma < RINGING_CHROMA) & ~found["white"] & ~found["black"]
    is_gray = raster.connected(raster.opening(is_faint, 3), raster.erode(found["gray"], 3))
    for word in ("green", "purple", "pink", "red"):
        is_tint = found[word] & is_gray
        if word == "green":  # at a range's edge, that is the land itself
            is_tint &= raster.closing(found["gray"], 5)
        is_tint &= ~raster.dilate(raster.opening(is_tint, 5), 1)
        found[word], found["gray"] = found[word] & ~is_tint, found["gray"] | is_tint
    # Black that is wider than a stroke, and not quite black, is a dark gray range.
    is_dark_gray = raster.opening(found["black"] & (value > DARKEST_GRAY), 5)
    return found | {"black": found["black"] & ~is_dark_gray, "gray": found["gray"] | is_dark_gray}


def _find_tinted_paper(
    colors: dict[str, Flags], value: Pixels, chroma: Pixels, raster: Raster
) -> Flags:
    """Slivers of a photograph's paper that still have the tint of the lamp, or one from JPEG."""
    darkest = value - chroma
    is_streak = darkest - raster.opening(darkest, 3) > FAINTEST_LINE // 2
    is_streak &= raster.closing(colors["blue"] | colors["green"], 4)
    is_warm = is_streak & (colors["gray"] | colors["brown"])
    for word in ("yellow", "pink"):
        is_warm |= colors[word] & ~raster.dilate(raster.opening(colors[word], 4), 2)
    land = raster.dilate(raster.opening(raster.closing(colors["green"], 3), 4), 2)
    is_green = colors["green"] & ~land
    is_pale = is_warm & (chroma < LAMP_CHROMA) | is_green & (chroma < RINGING_CHROMA)
    is_line = raster.closing(darkest, 2) - darkest > 2 * FAINTEST_LINE
    return np.asarray(is_pale & ~is_line)


def word_for(color: Iterable[int]) -> str:
    return WORDS[_word_numbers(np.array(list(color), np.uint8)[:, None, None]).item()]


def _word_numbers(pixels: Pixels) -> NDArray[np.uint8]:
    """Indices into `WORDS`."""
    image = Image.merge("RGB", [Image.fromarray(plane) for plane in pixels]).convert("HSV")
    hue, saturation, value = (np.asarray(band) for band in image.split())
    words = np.zeros(hue.shape, np.uint8)
    for each in reversed(RANGES):
        first, last = (round(degrees * 255 / 360) for degrees in each.hues)
        fits = (hue >= first) & (hue <= last) & (value <= round(255 * each.value))
        words[fits & (saturation <= round(255 * each.saturation))] = WORDS.index(each.word)
    chroma = value - pixels.min(axis=0)
    # Colored pencil is faint. Lamps and old paper add yellow, but no blue or green.
    is_faint = (words == WORDS.index("blue")) | (words == WORDS.index("green"))
    is_faint &= (chroma >= 0.7 * LEAST_CHROMA) & (value > DARKEST_WHITE)
    is_neutral = (chroma < LEAST_CHROMA) & ~is_faint
    words[is_neutral] = WORDS.index("gray")
    words[is_neutral & (value >= DARKEST_WHITE)] = WORDS.index("white")
    words[(is_neutral | (saturation < 110)) & (value <= LIGHTEST_BLACK)] = WORDS.index("black")
    return words


def _without_blends(words: NDArray[np.uint8], pixels: Pixels, raster: Raster) -> NDArray[np.uint8]:
    """A band between two colors that is a mix of them, as gray is of blue and sand, is no color."""
    words, colors, width = words.copy(), pixels.reshape(3, -1), raster.size[0]
    flat = words.ravel()
    for reach in BLEND_REACHES:
        far = round(reach * raster.unit)
        for step in (far, far * width):
            if 2 * step >= len(flat):
                continue
            before, own, after = flat[: -2 * step], flat[step:-step], flat[2 * step :]
            nodes = np.flatnonzero((own != before) & (own != after) & (before != after)) + step
            start = colors[:, nodes - step].astype(np.float32)
            span, offset = colors[:, nodes + step] - start, colors[:, nodes] - start
            length = (span * span).sum(axis=0) + 1
            along = (span * offset).sum(axis=0) / length
            is_mix = ((offset - along * span) ** 2).sum(axis=0) < np.minimum(0.012 * length, 300)
            is_mix &= (along > 0.1) & (along < 0.9)
            if reach > BLEND_REACHES[0]:
                # A flat band was painted, and a pale line beside a black one was drawn.
                near = step // far * 2
                slope = (
                    colors[:, nodes + near] - colors[:, nodes - near].astype(np.float32)
                ) * span
                is_mix &= slope.sum(axis=0) * far > 0.6 * length
            flat[nodes[is_mix]] = flat[np.where(along < 0.5, nodes - step, nodes + step)[is_mix]]
    return words


def dark_green(colors: dict[str, Flags], scan: Scan, raster: Raster) -> Flags:
    """The darker of two greens, or the only one if it is dark. Black ink's edge is neither."""
    green = colors["green"] & ~raster.dilate(colors["black"], 1)
    if not green.any():
        return green
    levels = scan.pixels[1]
    lightest = LIGHTEST_DARK_GREEN_IN_PHOTO if scan.is_photo else LIGHTEST_DARK_GREEN
    is_mostly_dark = bool(np.median(levels[green]) <= lightest)
    dark = darker_shade(green, levels, raster)
    if dark is None:
        return colors["green"] & is_mostly_dark
    # JPEG leaves lighter and darker blotches beside the edges of a color, and they are uneven.
    reach = min(RINGING_PIXELS * raster.source_pixel, WIDEST_RINGING)
    radius = min(max(3, 2 * raster.source_pixel), reach)
    is_even = raster.local_range(levels, radius) == 0
    is_painted = is_even | raster.erode(green, reach)
    light = green & ~dark
    patches = raster.erode(light, PHOTO_PATCH if scan.is_photo else DIGITAL_PATCH) & is_painted
    patches &= np.ptp(scan.pixels, axis=0) >= RINGING_CHROMA
    if not patches.any() and (
        share(light, green) < HIGHLIGHT_SHARE or share(raster.dilate(dark, reach), light) > 0.95
    ):
        return colors["green"] & is_mostly_dark
    light_color = scan.pixels[:, light].mean(axis=1)
    if scan.is_photo and not is_mostly_dark:
        # A shadow dims every channel alike, and another crayon does not.
        near = raster.blur_colors(scan.pixels * green, 5)
        offsets = near / near.sum(axis=0) - (light_color / light_color.sum())[:, None, None]
        is_too_dark = near[1] < FAINT_SHADOW * light_color[1] * raster.density(green, 5)
        is_other_paint = is_too_dark | (np.abs(offsets).max(axis=0) > SHADOW_TINT)
        other = raster.opening(raster.closing(dark & is_other_paint, 3), 4)
        other = _outside_shadows(other, dark, colors, levels, raster)
        dark = other | _with_sharp_edges(dark, green, levels, raster)
        dark = raster.opening(raster.closing(dark, 3), 4)
    is_painted |= raster.dilate(levels, 1) < DEEPEST_RINGING * light_color[1]
    dark = raster.connected(dark, is_painted)
    if raster.source_pixel > 1:
        dark &= ~_blended_writing(dark, levels > SHADE_RATIO * light_color[1], raster)
    if dark.any():  # where strokes overlap, dark green is all but black
        limit = np.median(levels[dark & colors["green"]])
        is_as_dark = (colors["green"] | colors["black"]) & (levels <= limit)
        dark |= raster.connected(raster.opening(raster.closing(is_as_dark, 3), 6), dark)
    return colors["green"] & raster.dilate(dark, 1)


def _blended_writing(dark: Flags, is_light: Flags, raster: Raster) -> Flags:
    """Low patches with the land showing through. A small picture turns black letters dark green."""
    return raster.flags(
        *(
            nodes
            for nodes in raster.components(raster.closing(dark, 3))
            if np.ptp(nodes // raster.size[0]) < TALLEST_BLENDED_WORD * raster.unit
            and is_light.ravel()[nodes].mean() > 0.25
        )
    )


def _with_sharp_edges(dark: Flags, green: Flags, levels: Pixels, raster: Raster) -> Flags:
    """The dark patches that meet the lighter green in a step, as no shadow does."""
    levels = raster.blur(raster.opening(levels, 3), 1)
    is_step = raster.erode(levels, 3) < SHADE_RATIO * raster.dilate(levels, 3)
    patches = _edge_shares(is_step, dark, green, raster)
    return dark & raster.flags(*(nodes for nodes, each in patches if each > SHARP_EDGE))


def _outside_shadows(
    patches: Flags, dark: Flags, colors: dict[str, Flags], levels: Pixels, raster: Raster
) -> Flags:
    """A shadow is `dark` that reaches in across the coast and fades out.

    Of the patches within one, only those with an abrupt edge of their own are kept.
    """
    # Faint paint has only a small step, but unlike a shadow it makes most of the change at once.
    levels = raster.blur(raster.opening(levels, 3), 2)
    is_abrupt = raster.local_range(levels, 4) > ABRUPT_SHARE * raster.local_range(levels, 14)
    outer, inner = (_edge_shares(is_abrupt, p, colors["green"], raster) for p in (dark, patches))
    soft = raster.flags(*(nodes for nodes, each in outer if each < SOFT_EDGE))
    abrupt = raster.flags(*(nodes for nodes, each in inner if each >= SOFT_EDGE))
    shadows = raster.connected(soft, raster.dilate(raster.opening(colors["blue"], 8), 4))
    return patches & (abrupt | ~shadows)


def _edge_shares(
    flags: Flags, dark: Flags, green: Flags, raster: Raster
) -> Iterator[tuple[Numbers, float]]:
    """Each dark patch that borders the rest of the green, with the flagged share of that border."""
    solid = raster.closing(dark, 3)
    edge = (raster.rim(solid) & raster.dilate(raster.erode(green & ~dark, 4), 7)).ravel()
    for nodes in raster.components(solid, least_area=10 * SMALLEST_SHADE):
        if edge[nodes].any():
            yield nodes, share(flags.ravel()[nodes], edge[nodes])


def darker_shade(flags: Flags, levels: NDArray[np.uint8], raster: Raster) -> Flags | None:
    """The darker part of a color that has two shades: two peaks in its histogram of `levels`."""
    inner = flags & raster.erode(raster.closing(flags, 1), 2)
    if np.count_nonzero(inner) < 0.2 * np.count_nonzero(flags):
        inner = flags
    # Streaks of paper make a color lighter, so each pixel takes the level of the strokes near it.
    levels = raster.erode(np.where(inner, levels, np.uint8(255)), 2) * inner
    levels = (raster.blur(levels, 2) / np.maximum(raster.density(inner, 2), 0.01)).clip(0, 255)
    levels = levels.astype(np.uint8)
    bell = np.exp(-((np.arange(-9, 10) / 4) ** 2))
    counts = np.convolve(np.bincount(levels[inner], minlength=256), bell, "same")
    main, least = int(counts.argmax()), SMALLEST_SHADE * raster.unit**2
    darker = range(int(SHADE_RATIO * main), 0, -1)
    lighter = range(int(main / SHADE_RATIO) + 1, 256)
    for others in (darker, lighter):
        for other in sorted(others, key=lambda level: -counts[level]):
            low, high = sorted((main, other))
            between = counts[low : high + 1]
            if counts[other] > least and between.min() < VALLEY_RATIO * counts[other]:
                valley = np.flatnonzero(between <= between.min() + 0.05 * counts[other])
                is_dark: Flags = raster.closing(inner & (levels <= low + valley.mean()), 2)
                return flags & raster.dilate(raster.opening(is_dark, 3), 1)
    return None
