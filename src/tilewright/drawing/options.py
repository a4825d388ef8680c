"""How a picture is to be drawn: the options of the styles, and the limits on size."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from tilewright.drawing.registry import STYLES
from tilewright.errors import (
    InputError,
    Option,
    bad_value,
    real_number,
    require_choice,
)
from tilewright.files import FilePath
from tilewright.options import defaults_of, option
from tilewright.scene.scene import SceneOptions

# Left, top, right and bottom, in pixels of the whole picture, as for Pillow's `crop`.
PixelWindow = tuple[int, int, int, int]

MAX_PIXELS = 2**30
SCALE_RANGE = (0.01, 100)


@dataclass(frozen=True, kw_only=True)
class PictureOptions(SceneOptions):
    """What every style takes. A style with options of its own has a subclass."""

    style: str | None = option(None, "The style of pictures. By default it suits the map.")
    scale: float = option(1, "Enlarge or shrink pictures by this factor.")
    frame: bool | None = option(None, "Whether to draw the title, rulers and legend.")
    numbers: bool = option(False, "Write each cell's row and col in it.")
    hex_numbers: bool = option(False, "Number cells as a hexcrawl does: 0101, column first.")
    borders: bool = option(True, "Tint, outline and name the countries of the attribute country.")
    window: PixelWindow | None = option(
        None, "Draw only these pixels: left, top, right and bottom."
    )
    progress: Callable[[int, int], None] | None = option(
        None, "While a picture is written, this is told the rows done and the rows in all."
    )
    # The values of the style's own options, until the painter gets them as fields.
    style_options: Mapping[str, Any] = field(default_factory=dict)
    # Whether the rulers give A1 names on any board, and not only on one from a spreadsheet.
    has_a1_rulers: bool = False
    # An animation leaves the units out of its backdrop.
    shows_units: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        lowest, highest = SCALE_RANGE
        if not lowest <= real_number("scale", self.scale) <= highest:
            raise bad_value("scale", self.scale, f"give {lowest} to {highest}")
        if self.style is not None:
            require_choice("style", self.style, STYLES)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """An option of one style chooses that style, and is refused with any other."""
        options, own = super().from_keywords(keywords), dict[str, Any]()
        chosen = options.style
        for name, style in STYLES.items():
            for key, default in style.own_defaults.items():
                if keywords.get(key, default) != default:
                    own[key], chosen = keywords[key], chosen or name
                    if key not in STYLES[chosen].own_defaults:
                        raise InputError(
                            Option(key),
                            f" is for the style {name}, and not for {chosen}: give one or the "
                            "other.",
                        )
        options = replace(options, style=chosen, style_options=own)
        if chosen is not None:
            options.for_style(chosen)  # which checks the values
        return options

    def for_style(self, name: str) -> "PictureOptions":
        """As the options class of that style, which is what its painter takes."""
        shared = {each.name: getattr(self, each.name) for each in fields(PictureOptions)}
        options: PictureOptions = STYLES[name].options_class(**shared, **self.style_options)
        return options


@dataclass(frozen=True, kw_only=True)
class ClassicOptions(PictureOptions):
    sheets: FilePath | None = option(
        None, "Draw with your own m_terrain_*.png sheets.", metavar="DIR"
    )
    pitch: int | None = option(
        None, "The pitch of those sheets. By default it is found from the art."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sheets is None:
            raise InputError(
                "The style classic and a pitch are for your own sheets: name their folder with ",
                Option("sheets"),
                ".",
            )


@dataclass(frozen=True, kw_only=True)
class TilesetOptions(PictureOptions):
    # `api` reads the file, and gives the painter a `UserTileset` in its place.
    tileset: FilePath | None = option(
        None, "Draw with your own tiles, from a .toml file or a Tiled tileset.", metavar="FILE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tileset is None:
            raise InputError(
                "The style tileset is for your own tiles: name their file with ",
                Option("tileset"),
                ".",
            )


def keyword_names() -> set[str]:
    """The options of all the styles."""
    return {name for style in STYLES.values() for name in defaults_of(style.options_class)}


def clamp_scale(scale: float) -> float:
    lowest, highest = SCALE_RANGE
    return min(max(scale, lowest), highest)


def check_picture_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        times = math.ceil(10 * math.sqrt(width * height / MAX_PIXELS)) / 10
        raise InputError(
            f"A picture of {width:,} × {height:,} pixels is too large: the limit is "
            f"{MAX_PIXELS:,} pixels. Use a smaller scale, by {times:g} times or more, or a "
            "smaller window."
        )
