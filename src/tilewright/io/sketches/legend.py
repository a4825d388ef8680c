"""What a sketch's colors mean, by nature and by the user's legend."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from tilewright.board import STANDARD_TERRAINS
from tilewright.board.colors import code_of, read_color
from tilewright.errors import (
    InputError,
    Message,
    Option,
    located,
    nearest_name,
    quote,
    require_choice,
)
from tilewright.grid import Flags
from tilewright.io.sketches import pen
from tilewright.io.sketches.colors import WORDS, word_for
from tilewright.io.sketches.paper import Scan
from tilewright.io.sketches.raster import Pixels, Raster, share
from tilewright.io.sketches.shades import dark_green, darker_shade
from tilewright.log import log

LAND, WATER, FOREST, MOUNTAINS = "open", "water", "forest", "mountains"
ICE, ALPINE = "ice", "alpine"
RIVER, ROAD, TOWN, IGNORE = "river", "road", "town", "ignore"
LINES = (RIVER, ROAD)
NATURAL_MEANINGS = {
    "blue": WATER,
    "green": LAND,
    "dark green": FOREST,
    "gray": MOUNTAINS,
    "brown": MOUNTAINS,
    "yellow": "sand",
}
EVERYDAY_MEANINGS = {
    LAND: ("land", "grass", "grassland", "plain", "plains"),
    WATER: ("sea", "ocean", "lake", "lakes"),
    FOREST: ("forests", "wood", "woods", "trees"),
    MOUNTAINS: ("mountain", "range"),
    "sand": ("desert", "beach", "dunes"),
    "hills": ("hill",),
    "marsh": ("swamp", "bog"),
    ICE: ("snow", "glacier"),
    ALPINE: ("peaks",),
    "croplands": ("farmland", "fields"),
    RIVER: ("rivers",),
    ROAD: ("roads", "path"),
    TOWN: ("towns", "city", "cities", "village"),
}
AREAS = tuple(name for name, terrain in STANDARD_TERRAINS.items() if terrain.kind == "area")
MEANINGS = {name: name for name in (TOWN, *LINES, IGNORE, *AREAS)} | {
    word: meaning for meaning, words in EVERYDAY_MEANINGS.items() for word in words
}
OTHER_COLOR_WORDS = {
    "grey": "gray",
    "violet": "purple",
    "magenta": "purple",
    "cyan": "light blue",
    "navy": "dark blue",
    "lime": "light green",
    "tan": "yellow",
    "beige": "yellow",
    "gold": "yellow",
}
# In levels of 255: how far a code may be from the color meant, and from one that it names exactly.
CODE_TOLERANCE, EXACT_TOLERANCE = 70, 4
# How far a pixel may be from that color. CSS green and darkgreen are 28 apart.
PHOTO_SPREAD, DIGITAL_SPREAD = 28, 20
# The only shade of a color may be called dark below the first level, and light above the second.
LIGHTEST_DARK, DARKEST_LIGHT = 140, 100
# In units. A patch of a color with no meaning is a dot if it is smaller than such a square.
DOT_SIDE = 30
# Such a color is refused if it covers this share of the picture, or of the land.
LARGE_IN_PICTURE, LARGE_IN_LAND = 0.03, 0.1


class Color(NamedTuple):
    """A color in a legend. A name such as "navy" has both a word, "dark blue", and a value."""

    name: str
    word: str = ""
    rgb: bytes = b""


Legend = dict[Color, str]


def read_legend(legend: Mapping[str, str]) -> Legend:
    """With each meaning by its usual name."""
    entries = {}
    for color, meaning in legend.items():
        word = re.sub(r"[\s-]+", "_", meaning.strip().lower()) if isinstance(meaning, str) else ""
        with located(f"In the legend, for {quote(color)}"):
            require_choice("meaning", word or meaning, MEANINGS)
        entries[_read_color(color)] = MEANINGS[word]
    return entries


def _read_color(color: object) -> Color:
    name = str(color).strip().lower()
    joined = re.sub(r"[\s_-]+", "", name)
    shade, word = re.findall(r"^(light|dark|)(.*)", joined)[0]
    word = OTHER_COLOR_WORDS.get(word, word)
    if shade:
        word = f"{shade} {word.rpartition(' ')[2]}"
    if word.rpartition(" ")[2] not in WORDS:
        word = ""
    try:
        rgb = bytes.fromhex(read_color("A color", joined if isinstance(color, str) else color)[1:])
    except InputError:
        rgb = b""
    if rgb and word_for(rgb) == word == joined.replace("grey", "gray"):
        return Color(name, word)  # "red" is every red, and not only that of CSS
    if word or rgb:
        return Color(name, word, rgb)
    nearest = nearest_name(name, list(ImageColor.colormap))
    advice = f" Did you mean {nearest!r}?" if nearest else ""
    raise InputError(
        f"In the legend: Unknown color {quote(color)}.{advice} Choose from {', '.join(WORDS)}, "
        'which may be light or dark, as in "dark green". Or give any name in CSS, such as "teal", '
        "or a code such as #C83232."
    )


def words_with_meaning(legend: Legend) -> set[str]:
    """Those of the `WORDS` of which some shade has a meaning."""
    named = {color.word.rpartition(" ")[2] or word_for(color.rgb) for color in legend}
    return named | (NATURAL_MEANINGS.keys() & WORDS)


def take_named(
    legend: Legend, colors: dict[str, Flags], scan: Scan, raster: Raster
) -> dict[str, Flags]:
    """The pixels of each meaning in the legend. They are taken out of `colors`.

    Green is parted into "green" and "dark green" once the exact colors have left it.
    """
    # A name with both a word and a value stands for the value, if the picture has just that.
    distances = {color: _distances(scan.pixels, color.rgb) for color in legend if color.rgb}
    distances = {
        color: plane
        for color, plane in distances.items()
        if not color.word or raster.erode(plane <= EXACT_TOLERANCE, 2).any()
    }
    named: dict[str, Flags] = {}

    def take(color: Color, flags: Flags) -> None:
        if legend[color] == TOWN:
            flags = pen.find_dots(flags, raster, is_ink=share(colors["black"], flags) > 0.5)
        elif legend[color] == ROAD and scan.is_photo:
            flags = _with_blends(flags, colors, raster)
        if not flags.any():
            log.warning(f"The legend names {color.name}, but the sketch has no such color.")
        named[legend[color]] = named.get(legend[color], False) | flags
        colors.update({word: each & ~flags for word, each in colors.items()})

    # A value says more than a shade, and a shade more than a word.
    for color, plane in distances.items():
        is_nearest = plane == np.minimum.reduce(list(distances.values()))
        take(color, _of_value(plane, is_nearest, colors, scan, raster))
    colors["dark green"] = dark_green(colors, scan, raster)
    colors["green"] = colors["green"] & ~colors["dark green"]
    for color in sorted(legend, key=lambda color: " " not in color.word):
        if color not in distances:
            take(color, _of_word(color.word, colors, scan.pixels, raster))
    return named


def _with_blends(line: Flags, colors: dict[str, Flags], raster: Raster) -> Flags:
    """A camera mixes a thin red or orange line with the green around it, into brown and yellow."""
    warm = colors["brown"] | colors["yellow"]
    thin = warm & ~raster.dilate(raster.opening(raster.closing(warm, 3), 5), 4)
    return line | thin & raster.connected(raster.dilate(thin | line, 2), line)


def _of_word(color: str, colors: dict[str, Flags], pixels: Pixels, raster: Raster) -> Flags:
    shade, _, word = color.rpartition(" ")
    if color == "green" and not colors["green"].any():
        return colors["dark green"]
    if not shade or (word == "green" and colors["dark green"].any()):
        return colors.get(color, colors[word])
    lightness = (pixels.sum(axis=0, dtype=np.uint16) // 3).astype(np.uint8)
    dark = darker_shade(colors[word], lightness, raster)
    if dark is not None:
        return dark if shade == "dark" else colors[word] & ~dark
    # The only shade there is, unless it is plainly the other one.
    level = np.median(lightness[colors[word]]) if colors[word].any() else 0
    return colors[word] & (level < LIGHTEST_DARK if shade == "dark" else level > DARKEST_LIGHT)


def _distances(pixels: Pixels, rgb: bytes) -> Pixels:
    offsets = pixels - np.array(list(rgb), np.int16)[:, None, None]
    return np.asarray(np.abs(offsets).max(axis=0), np.uint8)


def _of_value(
    distances: Pixels, is_nearest: Flags, colors: dict[str, Flags], scan: Scan, raster: Raster
) -> Flags:
    """The picture's color at the least distance, among pixels that are nearer to no other entry."""
    distances = np.where(is_nearest, distances, np.uint8(255))
    least = int(raster.dilate(distances, 1).min())  # of more than a stray pixel
    if least > CODE_TOLERANCE:
        return np.zeros(raster.shape, bool)
    actual = bytes(np.median(scan.pixels[:, distances <= least + 6], axis=1).astype(np.uint8))
    spread = PHOTO_SPREAD if scan.is_photo else DIGITAL_SPREAD
    flags: Flags = (_distances(scan.pixels, actual) <= spread) & is_nearest
    word = word_for(actual)
    if word not in (*NATURAL_MEANINGS, "white", "black"):  # its streaks can mean nothing else
        flags |= raster.connected(colors[word] & is_nearest, flags)
    return flags


def check_unknown(
    unknown: dict[str, Flags], land: Flags, paper: Flags, pixels: Pixels, raster: Raster
) -> None:
    """Refuse colors with no meaning that cover much, and warn of those that look deliberate."""
    large = {}
    for word, flags in unknown.items():
        solid = raster.opening(raster.closing(flags, 1), 6 if word == "black" else 2)
        patches = list(raster.components(solid, least_area=20))
        if not patches:
            if word != "black" and raster.area(raster.opening(flags, 1)) > 200:
                log.warning(_left_out(f"lines in {word}", f"{word}={ROAD}"))
            continue
        samples = pixels[:, solid & flags]  # streaks of paper are among them
        samples = samples[:, samples.min(axis=0) <= np.percentile(samples.min(axis=0), 20)]
        color = f"{word} ({code_of(np.median(samples, axis=1).astype(np.uint8))})"
        place = raster.place(raster.middle(patches[0]))
        is_dots = len(patches[0]) < (DOT_SIDE * raster.unit) ** 2
        most = min(LARGE_IN_PICTURE * raster.count, LARGE_IN_LAND * (land | paper).sum())
        if not is_dots and solid.sum() > most:
            is_around = share(flags, raster.edge) > 0.5
            guess = "sea" if is_around else "hills" if land.sum() > flags.sum() else "land"
            large[f"{word}={guess}"] = f"{color} covers {flags.mean():.0%} of it, around {place}"
        else:
            entry = f"{word}={TOWN if is_dots else 'hills'}"
            log.warning(_left_out(f"marks in {color}, such as the one at {place},", entry))
    if large:
        raise InputError(
            f"The sketch has a color with no meaning: {'; '.join(large.values())}. Add ",
            Option("legend", ",".join(large)),
            ", or give another meaning: sea, land, forest, desert, any terrain, or ignore.",
        )


def _left_out(what: str, entry: str) -> Message:
    return Message(
        f"The sketch's {what} have no meaning, and are left out. To keep them, add for example ",
        Option("legend", entry),
        ".",
    )
