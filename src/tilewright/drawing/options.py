"""How a picture is to be drawn, and the limit on its size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tilewright.errors import InputError, quote, real_number
from tilewright.files import FilePath
from tilewright.scene import Scene

# Left, top, right and bottom, in pixels of the whole picture, as for Pillow's `crop`.
PixelWindow = tuple[int, int, int, int]

MOST_PIXELS = 2**30
SCALE_RANGE = (0.01, 100)


@dataclass(frozen=True)
class PictureOptions:
    """A `style` or `frame` of None is chosen to suit the board.

    While a picture is written, `progress` is told the rows done and the rows in all.
    """

    style: str | None = None
    scale: float = 1
    frame: bool | None = None
    sheets: FilePath | None = None
    numbers: bool = False
    window: PixelWindow | None = None
    progress: Callable[[int, int], None] | None = None
    pitch: int | None = None
    for_players: bool = False
    # Further markers and attributes for the players.
    public: str | Sequence[str] = ()
    # Whether the rulers give A1 names on any board, and not only on one from a spreadsheet.
    lettered: bool = False
    # An animation leaves the units out of its backdrop.
    shows_units: bool = True

    def __post_init__(self) -> None:
        lowest, highest = SCALE_RANGE
        if not lowest <= real_number("scale", self.scale) <= highest:
            raise InputError(f"scale cannot be {quote(self.scale)}: give {lowest} to {highest}.")
        if self.pitch is not None and self.sheets is None:
            raise InputError("A pitch is for your own sheets: name their folder, or leave it out.")
        if self.sheets is not None and self.style is not None:
            raise InputError(
                f"Your own sheets take the place of the style {quote(self.style)}: give one or "
                "the other."
            )
        if self.public and not self.for_players:
            raise InputError(
                f"Making {quote(self.public)} public has no effect on the whole map: ask for the "
                "players' version, or leave it out."
            )

    def shown(self, scene: Scene) -> Scene:
        """The scene itself, or its players' version."""
        return scene.for_players(self.public) if self.for_players else scene


def check_picture_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        times = math.ceil(10 * math.sqrt(width * height / MOST_PIXELS)) / 10
        raise InputError(
            f"A picture of {width:,} × {height:,} pixels is too large: the limit is "
            f"{MOST_PIXELS:,} pixels. Use a smaller scale, by {times:g} times or more, or a "
            "smaller window."
        )
