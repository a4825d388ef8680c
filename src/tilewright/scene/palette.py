"""The colors and glyphs of overlays, shared by pictures, the terminal and text."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import OPEN, STANDARD_TERRAINS, Terrain

Color = tuple[int, int, int]


def rgb(code: str) -> Color:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue


def mix(color: Color, other: Color, share: float) -> Color:
    """`color` moved this share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


PAPER = rgb("#FAF7F0")
FLOOR = rgb(STANDARD_TERRAINS[OPEN].color)
WALL_COLOR = rgb(STANDARD_TERRAINS["wall"].color)
INK = rgb("#1B1E2B")
FAINT_INK = rgb("#5C6070")
BLACK, WHITE = rgb("#000000"), rgb("#FFFFFF")
# Text on illustrated maps, and the outline of what is built on them.
SEPIA, HALO, OUTLINE = rgb("#33261E"), rgb("#FBF3DA"), rgb("#3A2E2A")
RANGE = rgb("#22346E")
# A middle gray, so that it shows on dark walls as well as on light floor.
FOG = rgb("#787E94")
FOG_OPACITY = 0.75
ROUTE_COLORS = tuple(map(rgb, ("#FFAA33", "#FF8FA3", "#7FE0FF", "#C9F06B", "#D9B3FF")))
# Dark enough to carry white numbers. None is the red of a dungeon's room numbers.
UNIT_COLORS = tuple(
    map(
        rgb,
        ("#1F6FD0", "#1B8A4B", "#8E3FB8", "#D96B00", "#0A8A9C", "#C8308A", "#7A5C1E", "#3A3F8F"),
    )
)
# Neighbors in this list differ in hue, and none is the green of grass or the blue of the sea.
REGION_COLORS = tuple(
    map(
        rgb,
        (
            *("#D8352A", "#3F4FD8", "#F2B600", "#9B3FC8", "#00A6A0", "#F06A00"),
            *("#E0409A", "#6B4226", "#1B2A6B", "#8F1D3F", "#5F6B7A", "#0B5F3A"),
        ),
    )
)
# Around the color wheel, less the green of grass. Neighbors in this list are kept apart on a map.
COUNTRY_COLORS = tuple(
    map(
        rgb,
        (
            *("#E0403A", "#F58A2A", "#FFD633", "#22C4B4", "#4468E8"),
            *("#8A52E0", "#CC4FD0", "#FF7FAE", "#BE2459"),
        ),
    )
)
# The user's own heat is warm, so that it differs from a wave. Its lightness falls steadily too.
WARM_COLORS = tuple(map(rgb, ("#FFF7C2", "#FED46B", "#FB9A3C", "#E04A2F", "#7D1150")))
LOAD = rgb("#FFD23F")
# A search's cells. The ground shows through them, and no standard terrain has the frontier's hue.
VISITED_COLOR, VISITED_OPACITY = rgb("#5B8DEF"), 0.4
FRONTIER_COLOR, FRONTIER_OPACITY = rgb("#D6187C"), 0.2
# Shares of a cell: the outline that marks the frontier, where cells are large enough for one.
FRONTIER_RING, FRONTIER_RING_WIDTH = 0.8, 0.1

# Lightness falls steadily, so the order survives color blindness, and ink reads on every shade.
WAVE_STOPS = (0, 0.22, 0.45, 0.68, 1)
WAVE_COLORS = tuple(map(rgb, ("#FFFBD6", "#DDF0B8", "#9FDCC6", "#6DBCDC", "#7F86D2")))
WAVE_SHADES = 256


def wave_colors(
    labels: ArrayLike, last_round: int, stops: Sequence[Color] = WAVE_COLORS
) -> NDArray[np.uint8]:
    """The color of each of a wave's labels, with red, green and blue on a new last axis."""
    shares = np.linspace(0, 1, WAVE_SHADES)
    channels = [np.interp(shares, WAVE_STOPS, channel) for channel in np.transpose(stops)]
    shades = np.stack(channels, axis=-1).round().astype(np.uint8)
    return shades[np.asarray(labels, np.int64) * (WAVE_SHADES - 1) // max(last_round, 1)]


FLOOR_GLYPH = STANDARD_TERRAINS[OPEN].glyph
ROUTE_GLYPH = "*"


def color_of(terrain: Terrain) -> Color:
    return rgb(terrain.color)


def ink_on(color: Color) -> Color:
    """Dark or light, whichever reads on `color`."""
    red, green, blue = color
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 110 else PAPER


def slots_by_hash(names: Iterable[bytes], count: int) -> Iterator[tuple[int, bool]]:
    """One of `count` colors or marks for each name, by linear probing, and whether it was free."""
    taken = set[int]()
    for name in names:
        first = zlib.crc32(name)
        probes = ((first + step) % count for step in range(count))
        slot = next((each for each in probes if each not in taken), first % count)
        yield slot, slot not in taken
        taken.add(slot)
