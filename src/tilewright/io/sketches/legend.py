"""What a sketch's colors mean, by nature and by the user's legend."""

import re
from collections.abc import Mapping

import numpy as np

from tilewright.board import STANDARD_TERRAINS
from tilewright.board.colors import code_of
from tilewright.errors import (
    InputError,
    Message,
    Option,
    located,
    quote,
    require_choice,
    unknown_name,
)
from tilewright.grid import Flags
from tilewright.io.sketches import pen
from tilewright.io.sketches.colors import WORDS, darker_shade, word_numbers
from tilewright.io.sketches.paper import Pixels
from tilewright.io.sketches.raster import Raster, share
from tilewright.log import log

LAND, WATER, FOREST, MOUNTAINS = "open", "water", "forest", "mountains"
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
    "ice": ("snow", "glacier"),
    "alpine": ("peaks",),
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
# In levels of 255: how far a code may be from the color meant, and a pixel from that color.
CODE_TOLERANCE, COLOR_SPREAD = 70, 28


def read_legend(legend: Mapping[str, str]) -> dict[str, str]:
    """With each color as "#RRGGBB", "red" or "dark red", and each meaning by its usual name."""
    entries = {}
    for color, meaning in legend.items():
        word = re.sub(r"[\s-]+", "_", meaning.strip().lower()) if isinstance(meaning, str) else ""
        with located(f"In the legend, for {quote(color)}"):
            require_choice("meaning", word or meaning, MEANINGS)
        entries[_read_color(color)] = MEANINGS[word]
    return entries


def _read_color(color: object) -> str:
    text = str(color).strip().lower()
    if re.fullmatch("#?[0-9a-f]{6}|#[0-9a-f]{3}", text):
        digits = text.removeprefix("#").upper()
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
    shade, word = re.findall(r"(?s)^(light|dark|)[\s_-]*(.*)", text)[0]
    word = OTHER_COLOR_WORDS.get(word, word)
    if word.split(" ")[-1] not in WORDS:
        raise InputError(
            f"In the legend: {unknown_name('color', color, WORDS)} A color may be light or dark, "
            'as in "dark green", or a code such as #C83232.'
        )
    return f"{shade} {word.split()[-1]}" if shade else word


def take_named(
    legend: dict[str, str], colors: dict[str, Flags], pixels: Pixels, raster: Raster
) -> dict[str, Flags]:
    """The pixels of each meaning in the legend. They are taken out of `colors`."""
    named: dict[str, Flags] = {}
    # A code says more than a shade, and a shade more than a word.
    for color in sorted(legend, key=lambda color: (color[0] != "#", " " not in color)):
        if color[0] == "#":
            others = [each for each in legend if each[0] == "#" and each != color]
            flags = _of_code(color, others, colors, pixels, raster)
        else:
            flags = _of_word(color, colors, pixels, raster)
        if legend[color] == TOWN:
            flags = pen.find_dots(flags, raster, is_ink=share(colors["black"], flags) > 0.5)
        if not flags.any():
            log.warning(f"The legend names {color}, but the sketch has no such color.")
        named[legend[color]] = named.get(legend[color], False) | flags
        colors |= {word: each & ~flags for word, each in colors.items()}
    return named


def _of_word(color: str, colors: dict[str, Flags], pixels: Pixels, raster: Raster) -> Flags:
    shade, _, word = color.rpartition(" ")
    if not shade or (word == "green" and colors["dark green"].any()):
        return colors.get(color, colors[word])
    lightness = (pixels.sum(axis=0, dtype=np.uint16) // 3).astype(np.uint8)
    dark = darker_shade(colors[word], lightness, raster)
    if dark is not None:
        return dark if shade == "dark" else colors[word] & ~dark
    # The only shade there is, unless it is plainly the other one.
    level = np.median(lightness[colors[word]]) if colors[word].any() else 0
    return colors[word] & (level < 140 if shade == "dark" else level > 100)


def _of_code(
    code: str, others: list[str], colors: dict[str, Flags], pixels: Pixels, raster: Raster
) -> Flags:
    def distances(color: bytes | list[int]) -> Pixels:
        offsets = pixels - np.array(list(color), np.int16)[:, None, None]
        return np.asarray(np.abs(offsets).max(axis=0), np.uint8)

    to_code = distances(bytes.fromhex(code[1:]))
    for other in others:
        to_code[distances(bytes.fromhex(other[1:])) < to_code] = 255
    nearest = int(raster.dilate(to_code, 1).min())  # of more than a stray pixel
    if nearest > CODE_TOLERANCE:
        return np.zeros(raster.shape, bool)
    actual = np.median(pixels[:, to_code <= nearest + 6], axis=1).astype(np.uint8)
    flags: Flags = (distances(actual.tolist()) <= COLOR_SPREAD) & (to_code < 255)
    word = WORDS[word_numbers(actual[:, None, None]).item()]
    if word not in (*NATURAL_MEANINGS, "white", "black"):  # its streaks can mean nothing else
        flags |= raster.connected(colors[word] & (to_code < 255), flags)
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
        color = f"{word} ({code_of(np.median(pixels[:, solid & flags], axis=1).astype(np.uint8))})"
        place = raster.place(raster.middle(patches[0]))
        is_dots = len(patches[0]) < (30 * raster.unit) ** 2
        if not is_dots and (solid.mean() > 0.03 or solid.sum() > 0.1 * (land | paper).sum()):
            is_around = share(flags, raster.rim(np.ones_like(flags))) > 0.5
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
