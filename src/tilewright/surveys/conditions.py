"""Which maps a survey keeps, and in what order. The texts are parsed, and never run."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tilewright.errors import InputError, nearest_name, quote
from tilewright.surveys.measures import Value

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-"})
NUMBER = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?) ?(%?)")
LONGEST_TEXT = 1000

Row = Mapping[str, Value]


class Condition(NamedTuple):
    """Each side is a measure's name or a number."""

    left: str | float
    comparison: str
    right: str | float

    def holds(self, row: Row) -> bool:
        """Never for a measure that does not apply."""
        left, right = (
            row[side] if isinstance(side, str) else side for side in (self.left, self.right)
        )
        return left is not None and right is not None and COMPARISONS[self.comparison](left, right)

    def __str__(self) -> str:
        left, right = (
            side if isinstance(side, str) else f"{side:g}" for side in (self.left, self.right)
        )
        return f"{left} {self.comparison} {right}"


class Rank(NamedTuple):
    measure: str
    is_lowest_first: bool = False

    def __str__(self) -> str:
        return f"{'lowest' if self.is_lowest_first else 'highest'} {self.measure}"


def read_conditions(texts: str | Iterable[str], names: Sequence[str]) -> tuple[Condition, ...]:
    """Read "loops>=2", "100 < route_steps <= 150" or "rooms>9 and water_share<5%"."""
    conditions: list[Condition] = []
    for text in _texts("where", texts):
        for clause in re.split(r"\band\b", text.translate(SIGNS)):
            parts = [part.strip() for part in re.split(f"({'|'.join(COMPARISONS)})", clause)]
            sides = [_read_side(part, text, names) for part in parts[::2]]
            if len(sides) < 2 or not any(isinstance(side, str) for side in sides):
                raise _unreadable(text)
            conditions += map(Condition, sides, parts[1::2], sides[1:])
    return tuple(conditions)


def read_ranks(texts: str | Iterable[str], names: Sequence[str]) -> tuple[Rank, ...]:
    """Read "loops,-dead_ends": the most loops first, and among equals the fewest dead ends."""
    words = (word.strip() for text in _texts("rank", texts) for word in text.split(","))
    return tuple(
        Rank(_check_measure(word.removeprefix("-"), names), word[:1] == "-") for word in words
    )


def _texts(what: str, texts: str | Iterable[str]) -> list[str]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    if not all(isinstance(text, str) and len(text) <= LONGEST_TEXT for text in listed):
        raise InputError(
            f"{what} cannot be {quote(texts)}: give texts of up to {LONGEST_TEXT:,} characters."
        )
    return listed


def _read_side(part: str, text: str, names: Sequence[str]) -> str | float:
    if number := NUMBER.fullmatch(part):
        return float(number[1]) / (100 if number[2] else 1)
    if not part.isidentifier():
        raise _unreadable(text)
    return _check_measure(part, names)


def _check_measure(name: str, names: Sequence[str]) -> str:
    if name not in names:
        nearest = nearest_name(name, names)
        hint = f" Did you mean {nearest!r}?" if nearest else ""
        raise InputError(f"Unknown measure {quote(name)}.{hint} Choose from {', '.join(names)}.")
    return name


def _unreadable(text: str) -> InputError:
    return InputError(
        f"Cannot read the condition {quote(text)}. Compare a measure with a number or another "
        "measure, as in 'loops>=2' or '100<route_steps<150 and faults=0'. A shell needs the quotes."
    )
