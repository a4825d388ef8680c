"""The colors and glyphs of terrains and overlays, shared by pictures, the terminal and text."""

import colorsys
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Color = tuple[int, int, int]


def rgb(code: str) -> Color:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue


def code_of(color: Color) -> str:
    return "#" + bytes(color).hex().upper()


def mixed(color: Color, other: Color, share: float) -> Color:
    """`color` moved this share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


PAPER = rgb("#FAF7F0")
FLOOR = rgb("#EBE5D5")
INK = rgb("#1B1E2B")
FAINT_INK = rgb("#5C6070")
WHITE = rgb("#FFFFFF")
# Lettering on illustrated maps, and the outline of what is built on them.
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
LOAD = rgb("#FFD23F")

# Lightness falls steadily, so the order survives color blindness, and ink reads on every shade.
WAVE_STOPS = (0, 0.22, 0.45, 0.68, 1)
WAVE_COLORS = tuple(map(rgb, ("#FFFBD6", "#DDF0B8", "#9FDCC6", "#6DBCDC", "#7F86D2")))
WAVE_SHADES = 256


def wave_colors(labels: ArrayLike, last_round: int) -> NDArray[np.uint8]:
    """The color of each label, on one more axis."""
    shares = np.linspace(0, 1, WAVE_SHADES)
    channels = [np.interp(shares, WAVE_STOPS, channel) for channel in np.transpose(WAVE_COLORS)]
    shades = np.stack(channels, axis=-1).round().astype(np.uint8)
    return shades[np.asarray(labels, np.int64) * (WAVE_SHADES - 1) // max(last_round, 1)]


class Look(NamedTuple):
    """A terrain's color, and its character in text. A `solid` area fills its whole cell."""

    color: Color
    glyph: str
    solid: bool = False


FLOOR_GLYPH = "."
ROUTE_GLYPH = "*"
UNKNOWN_GLYPH = "?"

# No glyph is a letter or a digit, so none can be mistaken for a symbol of the user's own.
LOOKS = {
    "sand": Look(rgb("#EBD493"), "∴"),
    "hills": Look(rgb("#CFC878"), "∩"),
    "mountains": Look(rgb("#A3988C"), "▲"),
    "alpine": Look(rgb("#DCE6F5"), "△"),
    "marsh": Look(rgb("#86B49A"), "„"),
    "water": Look(rgb("#5FAFCB"), "~"),
    "croplands": Look(rgb("#E8C95E"), "≡"),
    "urban": Look(rgb("#D98C70"), "⌂"),
    "rocky": Look(rgb("#B9B2A6"), "◊"),
    "escarpment": Look(rgb("#7C5E3A"), "¬"),
    "river": Look(rgb("#62BAC4"), "≈"),
    "super_river": Look(rgb("#3F93B8"), "≋"),
    "forest": Look(rgb("#6FA95C"), "♣"),
    "light_woods": Look(rgb("#AFCF7E"), "♧"),
    "road": Look(rgb("#E3C384"), "∷"),
    "rail": Look(rgb("#6B6F7D"), "‡"),
    "fence": Look(rgb("#2B2D38"), "¦"),
    "ledge": Look(rgb("#B5442E"), "⌐"),
    "corridor": Look(rgb("#CFC6B0"), ":", solid=True),
    "shallows": Look(rgb("#A9E2D0"), "≀"),
    "lava": Look(rgb("#EE7A3C"), "§"),
    "chasm": Look(rgb("#4C5068"), "▽", solid=True),
    "wall": Look(rgb("#2B2D38"), "#", solid=True),
    "door": Look(rgb("#C08A4E"), "+", solid=True),
    "secret_door": Look(rgb("#8B7FA8"), "¿", solid=True),
    "locked_door": Look(rgb("#C9553A"), "±", solid=True),
    "open_door": Look(rgb("#E4C9A0"), "'", solid=True),
    "stairs_up": Look(rgb("#BFDDB0"), "<", solid=True),
    "stairs_down": Look(rgb("#B4C8EA"), ">", solid=True),
    "trap": Look(rgb("#EBB5AB"), "^", solid=True),
}


def look_of(terrain: str) -> Look:
    """A user's own terrain gets a soft color that depends only on its name."""
    if terrain in LOOKS:
        return LOOKS[terrain]
    hue = zlib.crc32(terrain.encode()) % 360 / 360
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.7, 0.45))
    return Look((red, green, blue), UNKNOWN_GLYPH)


def ink_on(color: Color) -> Color:
    """Dark or light, whichever reads on `color`."""
    red, green, blue = color
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 110 else PAPER
