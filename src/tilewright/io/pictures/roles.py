"""Which of a picture's ends is the start, by the legend, their colors and their shapes."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.errors import InputError, listing
from tilewright.grid import Cell, a1_name
from tilewright.io.pictures.color_names import GOAL, ORDINALS, START, ColorNames
from tilewright.io.pictures.labels import CAPTION
from tilewright.io.pictures.marks import Mark
from tilewright.io.pictures.templates import PLAIN, UNKNOWN
from tilewright.io.questions import legend_option

USUAL_ROLES = {"green": START, "red": GOAL}
# Evidence is counted as 1 for the start, and -1 for the goal.
SIGNS, ROLES = {START: 1, GOAL: -1}, {1: START, -1: GOAL, 0: ""}


class End(NamedTuple):
    """`word` is what a legend knows it by. `role` is "" if only a legend can tell.

    The role of one that `is_doubtful` is only the likelier of two.
    """

    cell: Cell
    shape: str
    mark: Mark | None = None
    word: str = ""
    role: str = ""
    is_doubtful: bool = False

    @property
    def hue(self) -> str:
        return self.mark.hue if self.mark else ""


def with_label(end: End, label: str) -> End:
    """Its own arrow or letter counts first, and then the shape of its label."""
    is_kept = end.shape in SIGNS or label == PLAIN or (label == CAPTION and end.shape == UNKNOWN)
    return end if is_kept else end._replace(shape=label)


def with_roles(ends: Sequence[End], names: ColorNames) -> list[End]:
    """The ends must be in reading order."""
    hues, is_doubtful = [end.hue for end in ends], False
    if names.sign_of_first and len(ends) > 2:
        raise InputError(
            f"The legend speaks of a first and a second end, but the picture has {len(ends)} "
            f"marks: {listing(hues)}. Name the start and the goal by their colors."
        )
    if len(ends) == 2:
        sign, is_doubtful = _sign_of_first(ends[0], ends[1], names)
        roles = [ROLES[sign], ROLES[-sign]]
    else:
        roles = [ROLES[_sign_of(end, names)] if hues.count(end.hue) == 1 else "" for end in ends]
    return [
        end._replace(
            word=role if role and (not end.hue or hues.count(end.hue) > 1) else end.hue,
            role=role,
            is_doubtful=is_doubtful,
        )
        for end, role in zip(ends, roles, strict=True)
    ]


def _by_legend(end: End, names: ColorNames) -> int:
    return SIGNS.get(names.meaning_of(end.mark.color) or "", 0) if end.mark else 0


def _by_shape(end: End) -> int:
    return SIGNS.get(end.shape, 0)


def _by_hue(end: End) -> int:
    return SIGNS.get(USUAL_ROLES.get(end.hue, ""), 0)


def _sign_of(end: End, names: ColorNames) -> int:
    """Red arrows often point in, so a red mark is only the goal if it is clearly no arrow."""
    by_hue = max(_by_hue(end), 0) if end.shape == UNKNOWN else _by_hue(end)
    return _by_legend(end, names) or _by_shape(end) or by_hue


def _sign_of_first(first: End, second: End, names: ColorNames) -> tuple[int, bool]:
    """Of two ends, and whether it is in doubt."""
    by_named_hues = _by_legend(first, names) - _by_legend(second, names)
    if names.sign_of_first * by_named_hues < 0:
        raise InputError(
            "The legend makes one end the start by its order, and the other by its color. "
            "Leave out one of the two."
        )
    by_legend = names.sign_of_first or by_named_hues
    by_shape, by_hue = _by_shape(first) - _by_shape(second), _by_hue(first) - _by_hue(second)
    sign = 1 if (by_legend or by_shape or by_hue) >= 0 else -1
    if by_legend:
        return sign, False
    if first.hue == second.hue and _by_legend(first, names):
        return sign, True
    is_one_green = (first.hue == "green") != (second.hue == "green")
    if by_shape:  # it takes both shapes to overrule green
        return sign, abs(by_shape) == 1 and is_one_green and by_shape * by_hue < 0
    # A caption seldom stands beside both ends, so two are labels.
    are_plain = {first.shape, second.shape} in ({PLAIN}, {PLAIN, CAPTION})
    return sign, not (is_one_green or are_plain)


def sure_ends(ends: Sequence[End], names: ColorNames) -> Sequence[End]:
    """Ask about ends in doubt, or leave them out if the trip has its own."""
    if not any(end.is_doubtful for end in ends):
        return ends
    if names.ends_given == 2:
        return []
    likelier, other = ORDINALS[:: SIGNS[ends[0].role]]
    first, second = (a1_name(*end.cell) for end in ends)
    raise InputError(
        f"Cannot tell which end is the start: the first, at {first}, or the second, at {second}. "
        "Add ",
        legend_option({likelier: START}),
        ", or else ",
        legend_option({other: START}),
        ".",
    )
