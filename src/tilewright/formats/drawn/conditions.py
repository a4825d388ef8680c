"""Conditional formatting: fills that a rule gives to cells by their values."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tilewright.formats.drawn.symbols import read_number
from tilewright.grid import Window
from tilewright.grid.cell import parse_a1

Test = Callable[[str], bool]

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


class Condition(NamedTuple):
    """A `test` of a cell's text is None where the rule is beyond us."""

    windows: Sequence[Window]
    test: Test | None
    fill: str


def comparing(sign: str, constant: str) -> Test | None:
    """As spreadsheets compare: blank is 0 or "", case is ignored, and text is above any number."""
    constant = constant.strip()
    is_text = re.fullmatch(r'"[^"]*"', constant)
    number = TRUTHS.get(constant.removesuffix("()"), read_number(constant))
    if not is_text and number is None:
        return None
    wanted = (True, constant.strip('"').casefold()) if is_text else (False, number)

    def test(text: str) -> bool:
        own = read_number(text) if text or is_text else 0
        return COMPARISONS[sign]((True, text.casefold()) if own is None else (False, own), wanted)

    return test


def between(lowest: str, highest: str) -> Test | None:
    above, below = comparing(">=", lowest), comparing("<=", highest)
    return None if above is None or below is None else lambda text: above(text) and below(text)


def containing(part: str) -> Test:
    return lambda text: part.casefold() in text.casefold()


def of_formula(formula: str, windows: Sequence[Window]) -> Test | None:
    """A formula such as B2="q", where B2 is the range's first cell and so stands for each."""
    found = re.fullmatch(rf"\s*(?:\[\.)?([A-Z]+[0-9]+)\]?\s*({SIGN})(.*)", formula)
    if found is None or parse_a1(found[1]) != windows[0][:2]:
        return None
    return comparing(found[2], found[3])
