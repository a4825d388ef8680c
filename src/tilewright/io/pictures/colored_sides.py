"""Which sides of a colored cell are walls, and which must be asked about.

Lists have an item for each axis, as `Samples.profiles` does.
"""

from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags
from tilewright.io.pictures.sampling import Floats, Profiles, sides_between
from tilewright.io.pictures.unmixing import REMNANT_SHARE, Calibration, Unmixed, unmix

# These are shares of a wall's color, darkness or noise, as `Unmixed` has them.
POSSIBLE_COLOR, LIKELY_COLOR, SURE_COLOR = 0.45, 0.6, 0.75
INSET_DARKNESS, WALL_DARKNESS = -0.3, 0.45
FAKING_NOISE, HIDING_NOISE = 1.5, 3
# A faint line is sure if its color is this many times the noise.
CLEAR_OF_NOISE = 1.5
# If lines wall in no more colored cells than this, they are likely ends with outlines.
MOST_SHUT_CELLS = 2
# An outline alone has less than this share of the weight that it has with a wall.
OUTLINE_SHARE = 0.85


class DarkLines(NamedTuple):
    """What the sides of one axis seem to be by their darkness alone."""

    weight: Floats  # the root of the ink, from 0 for an open side to 1 for a wall
    is_wall: Flags
    is_borderline: Flags
    has_ink: Flags  # more than a grid has


def walls_beside_colors(
    profiles: list[Profiles], known: Calibration, is_paper: Flags, lines: list[DarkLines]
) -> tuple[list[Flags], list[Flags]]:
    """All the walls, and the sides to ask about."""
    walls, to_ask = [a.is_wall.copy() for a in lines], [a.is_borderline.copy() for a in lines]
    remnants = list(map(np.zeros_like, walls))
    for axis, is_blank in enumerate(sides_between(is_paper, outside=True)):
        if (at := ~is_blank).any():
            found = unmix(profiles[axis].of(at), known)
            dark = DarkLines._make(each[at] for each in lines[axis])
            remnants[axis][at] = is_remnant = _are_remnants(found, dark)
            walls[axis][at] |= found.color > LIKELY_COLOR
            to_ask[axis][at] = _may_be_walls(found, dark) & ~_are_sure(found, dark) & ~is_remnant
    # Remnants that would wall a cell in are its own outline.
    are_kept = sides_between(~_shut_cells(list(map(np.logical_or, walls, remnants))), outside=True)
    walls = [a | (b & c) for a, b, c in zip(walls, remnants, are_kept, strict=True)]
    # An outline that is as heavy as a wall cannot be told from one. The fainter sides are open.
    shut = np.argwhere(_shut_cells(walls) & ~is_paper).tolist()
    for row, col in shut if len(shut) <= MOST_SHUT_CELLS else []:
        places = (col, np.s_[row : row + 2]), (row, np.s_[col : col + 2])
        weights = [each.weight[at] for each, at in zip(lines, places, strict=True)]
        for axis, place in enumerate(places):
            walls[axis][place] = weights[axis] >= OUTLINE_SHARE * np.max(weights)
            to_ask[axis][place] = True
    return walls, to_ask


def _are_remnants(found: Unmixed, dark: DarkLines) -> Flags:
    """Sides that surely have a line, however thin, such as what a fill has left of a wall."""
    # If paper shows between the line and the color, a faint line is the outline of a mark.
    is_line = (found.color > POSSIBLE_COLOR) | (found.darkness > INSET_DARKNESS)
    is_plain = found.color > found.noise * np.where(found.color > POSSIBLE_COLOR, 1, CLEAR_OF_NOISE)
    is_plain |= dark.has_ink & (dark.weight**2 > REMNANT_SHARE)
    return found.is_on_line & is_line & is_plain


def _are_sure(found: Unmixed, dark: DarkLines) -> Flags:
    """JPEG can fake a wall's color, and rounding its darkness, but seldom both at once."""
    has_both = (found.color > SURE_COLOR) & (found.darkness > WALL_DARKNESS)
    return (dark.is_wall & ~dark.is_borderline) | (has_both & (found.noise < FAKING_NOISE))


def _may_be_walls(found: Unmixed, dark: DarkLines) -> Flags:
    """There is some sign of one, or so much noise that a lack of color proves nothing."""
    has_trace = dark.has_ink | (found.color > found.noise)
    is_inked = found.is_on_line & has_trace & (found.darkness > INSET_DARKNESS)
    is_hidden = found.noise > np.where(found.darkness > WALL_DARKNESS, 1, HIDING_NOISE)
    return np.asarray(dark.is_wall | is_inked | is_hidden | (found.color > POSSIBLE_COLOR))


def _shut_cells(walls: list[Flags]) -> Flags:
    level, upright = walls
    return np.asarray((level[:, :-1] & level[:, 1:]).T & upright[:, :-1] & upright[:, 1:])
