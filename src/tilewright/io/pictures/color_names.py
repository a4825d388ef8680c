"""What a user's legend says of a picture's colors and ends, by their codes or in words."""

from collections.abc import Iterable, Mapping

from tilewright.board.colors import code_of
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.errors import InputError, Option, quote
from tilewright.io.drawn.legend import BLANK_NAME, COLOR, WHITE_NAME
from tilewright.io.drawn.sheet import LIGHTEST_BLACK
from tilewright.io.format import ReadOptions
from tilewright.io.pictures.colors import NOISE, distance, is_white
from tilewright.io.pictures.marks import HUE_NAMES, hue_of
from tilewright.scene.palette import Color, rgb

START, GOAL = START_MARKERS[0], GOAL_MARKERS[0]
BLACK_NAME, GRAY_NAME = "black", "gray"
# Two ends, in reading order.
ORDINALS = ("first", "second")
COLOR_WORDS = (*HUE_NAMES, WHITE_NAME, BLACK_NAME, GRAY_NAME)


def word_for(color: Color) -> str:
    if is_white(color):
        return WHITE_NAME
    return hue_of(color) or (BLACK_NAME if max(color) <= LIGHTEST_BLACK else GRAY_NAME)


def symbol_of(color: Color) -> str:
    """What the legend of a sheet calls a cell of this color."""
    return BLANK_NAME if is_white(color) else code_of(color)


class ColorNames:
    """The meanings of `codes` and of `hues`. A hue that names the start or the goal means that.

    `sign_of_first` is 1 if the first of two ends is said to be the start, and -1 if the second is.
    `ends_given` is how many of `start` and `goal` name something other than those two markers.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._legend = {s: each for s, each in options.legend.items() if s.lower() not in ORDINALS}
        self.codes = {c: each for s, each in options.legend.items() if (c := _color_of(s))}
        words = (*options.legend.items(), (options.start, START), (options.goal, GOAL))
        self.hues = {str(s).lower(): each for s, each in words if str(s).lower() in COLOR_WORDS}
        self.sign_of_first = _sign_of_first(options.legend)
        given = (end for end in (options.start, options.goal) if end is not None)
        self.ends_given = sum(str(end) not in (*START_MARKERS, *GOAL_MARKERS) for end in given)

    def meaning_of(self, color: Color) -> str | None:
        """A dot's measured color is far from its code, so for an end the same hue is enough."""
        for code, meaning in self.codes.items():
            is_end = meaning in (START, GOAL) and hue_of(code) == hue_of(color) != ""
            if is_end or distance(code, color) <= NOISE:
                return meaning
        return self.hues.get(word_for(color))

    def names(self, color: Color) -> bool:
        """Whether the legend gives exactly this color a meaning."""
        return color in self.codes or symbol_of(color) in self.for_sheet([color], ())

    def for_sheet(self, colors: Iterable[Color], marked_hues: Iterable[str]) -> dict[str, str]:
        """The legend with a code for each color that a word names, and without the marks' codes."""
        colors, marked, legend = list(colors), set(marked_hues), dict[str, str]()
        for symbol, meaning in self._legend.items():
            symbols = [symbol]
            if (code := _color_of(symbol)) is not None:
                is_mark = hue_of(code) in marked and meaning in (START, GOAL)
                symbols = [] if is_mark else [BLANK_NAME if is_white(code) else symbol]
            elif symbol.lower() in COLOR_WORDS and symbol.lower() not in marked:
                symbols = [symbol_of(c) for c in colors if word_for(c) == symbol.lower()] or symbols
            legend |= dict.fromkeys(symbols, meaning)
        return legend


def _sign_of_first(legend: Mapping[str, str]) -> int:
    said = {(s.lower(), each) for s, each in legend.items() if s.lower() in ORDINALS}
    for sign in (1, -1):
        if said <= set(zip(ORDINALS, (START, GOAL)[::sign], strict=True)):
            return sign if said else 0
    entries = ",".join(sorted(f"{word}={each}" for word, each in said))
    raise InputError(
        f"Cannot read {quote(entries)} in the legend. Of the first end and the second, "
        f"one is the {START} and the other the {GOAL}."
    )


def _color_of(symbol: str) -> Color | None:
    code = COLOR.fullmatch(symbol)
    return rgb(code[1]) if code else None


def dark_floor_question(dark: Color, light: Color) -> InputError:
    first, second = code_of(dark), symbol_of(light)
    return InputError(
        f"Cannot tell whether {first} is the floor or the wall. Add ",
        Option("legend", f"{first}=floor,{second}=wall"),
        ", or else ",
        Option("legend", f"{first}=wall,{second}=floor"),
        ".",
    )
