"""Conditional formatting: fills that a rule gives to cells by their values."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from tilewright.grid import Window
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.sheet import is_dark
from tilewright.io.drawn.symbols import number_text, read_number

# A cell holds a text, a number, or nothing. An empty text is not nothing.
CellValue = str | float | None
Test = Callable[[CellValue], bool]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
# A checkbox is read as a number.
TRUTHS = {"TRUE": 1.0, "FALSE": 0.0}
SIGN = "|".join(COMPARISONS)


class FillRule(NamedTuple):
    """A rule that fills cells. `test` is None if it is of a kind that we cannot evaluate."""

    windows: Sequence[Window]
    test: Test | None
    fill: str


class FillScale(NamedTuple):
    """A color scale. Each end has a fill, and a number or None for the range's extreme."""

    windows: Sequence[Window]
    low: tuple[str, float | None]
    high: tuple[str, float | None]

    def conditions(self, numbers: set[float]) -> list[FillRule]:
        """Over two numbers it draws a maze, as fills do. Over more, it only shades costs."""
        if not 0 < len(numbers) <= 2:
            return []
        (low_fill, lowest), (high_fill, highest) = self.low, self.high
        least, most, fills = min(numbers), max(numbers), {}
        if lowest is None or least <= lowest:
            fills[least] = low_fill
        if highest is None or most >= highest:
            fills[most] = high_fill
        return [
            FillRule(self.windows, partial(operator.eq, number), fill)
            for number, fill in fills.items()
            if is_dark(fill)
        ]


def comparison_test(sign: str, constant: str) -> Test | None:
    """As spreadsheets compare: blank is 0 or "", case is ignored, and text is above any number."""
    constant = constant.strip()
    is_text = re.fullmatch(r'"[^"]*"', constant)
    number = TRUTHS.get(constant.removesuffix("()"), read_number(constant))
    if not is_text and number is None:
        return None
    wanted = (True, constant.strip('"').casefold()) if is_text else (False, number)

    def test(value: CellValue) -> bool:
        own = value if value is not None else "" if is_text else 0
        ranked = (True, own.casefold()) if isinstance(own, str) else (False, own)
        return COMPARISONS[sign](ranked, wanted)

    return test


def between_test(lowest: str, highest: str) -> Test | None:
    above, below = comparison_test(">=", lowest), comparison_test("<=", highest)
    return None if above is None or below is None else lambda value: above(value) and below(value)


def substring_test(part: str) -> Test:
    def test(value: CellValue) -> bool:
        text = number_text(value) if isinstance(value, float) else value or ""
        return part.casefold() in text.casefold()

    return test


def formula_test(formula: str, windows: Sequence[Window]) -> Test | None:
    """A formula such as B2="q", where B2 is the range's first cell and so stands for each."""
    found = re.fullmatch(rf"\s*(?:\[\.)?([A-Z]+[0-9]+)\]?\s*({SIGN})(.*)", formula)
    if found is None or not windows or parse_a1(found[1]) != (windows[0].top, windows[0].left):
        return None
    return comparison_test(found[2], found[3])
