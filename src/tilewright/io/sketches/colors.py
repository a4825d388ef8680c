"""Gives each pixel the everyday word for its color."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright.grid import Flags
from tilewright.io.sketches.paper import DARKEST_PAPER, DARKEST_WHITE, Scan
from tilewright.io.sketches.raster import Pixels, Raster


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
# JPEG's errors give gray less chroma than this.
RINGING_CHROMA = 48
# A lamp gives paper less chroma than the first, and thin brown or red has less than the second.
LAMP_CHROMA, VIVID_CHROMA = 70, 140
# The level that parts CSS tan, at 210, from the brown of Paint, at 185.
DARKEST_TAN = 195
# Shaded sand is lighter than this level, and its green is this share of the way from blue to red.
DARKEST_SAND, SAND_GREEN = 110, 0.6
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
