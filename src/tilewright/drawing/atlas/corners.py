"""Autotiling for rivers along sides: the masks of the bends at the hexes' corners.

Corner k of a hex is where its side k begins, going clockwise. Three arms meet there: the sides
k − 1 and k, and the side between those two neighbors, which leads away.
"""

from typing import NamedTuple

import numpy as np

from tilewright.drawing.atlas.art.side_rivers import BITS_PER_ARM, STRAIGHT
from tilewright.drawing.atlas.autotiling import Landscape, Masks
from tilewright.grid import Flags
from tilewright.grid.hex_sides import SIDES, opposite

# Out of ten sides in a zigzag, how many are cut across. Elsewhere a few lean either way.
CUT_ACROSS, LEANING = 5, 2


class Bends(NamedTuple):
    # For each corner, the masks of the bends that the hexes draw there.
    masks: list[Masks]
    # The corners at which a river enters a hex of water, and a hex beyond the map's edge.
    mouths: Masks
    ends: Masks


def bit(masks: Masks, side: int) -> Masks:
    bits: Masks = masks >> side % SIDES & 1
    return bits


def _leading_away(land: Landscape, sides: Masks) -> Masks:
    """The mask of each hex's corners from which one of these sides leads away."""
    corners = np.zeros_like(sides)
    for corner in range(SIDES):
        corners |= bit(land.across(sides, corner), corner - 2) << corner
    return corners


def _at_ends_of(sides: Masks) -> Masks:
    corners: Masks = sides | sides << 1 | sides >> SIDES - 1
    return corners


def touched_corners(land: Landscape, sides: Masks) -> Masks:
    return _at_ends_of(sides) | _leading_away(land, sides)


def bends_of(land: Landscape) -> Bends:
    sides = land.river_sides
    away = _leading_away(land, sides)
    arriving = away & ~_at_ends_of(sides)
    mouths: Masks = np.where(land.is_wet, arriving, 0)
    ends: Masks = np.where(land.is_wet | land.is_on_map, 0, arriving)
    leans = _leans(land, away, mouths | ends)
    masks = []
    for corner in range(SIDES):
        arms = (leans[corner - 1], leans[corner], land.across(leans[corner - 2], corner))
        mask = sum(arm << BITS_PER_ARM * index for index, arm in enumerate(arms))
        masks.append(mask * (_draws_corner(land, corner) & (_at_corner(land, mouths, corner) == 0)))
    return Bends(masks, mouths, ends)


def _at_corner(land: Landscape, corners: Masks, corner: int) -> Masks:
    """1 where any of the three hexes at a corner has it in its mask."""
    before, after = land.across(corners, corner - 1), land.across(corners, corner)
    return bit(corners, corner) | bit(before, corner + 2) | bit(after, corner + 4)


def _draws_corner(land: Landscape, corner: int) -> Flags:
    """A hex draws its corners 0 and 1. It also stands in for a neighbor that a Tiled map lacks."""
    penalty = SIDES * ~land.is_inside
    before = land.across(penalty, corner - 1) + (corner + 2) % SIDES
    after = land.across(penalty, corner) + (corner + 4) % SIDES
    is_first: Flags = penalty + corner < np.minimum(before, after)
    return is_first


def _leans(land: Landscape, away: Masks, outlets: Masks) -> list[Masks]:
    """For each side its arm's value. Leaning toward the next sides smooths a zigzag away."""
    sides, leans = land.river_sides, [land.river_sides] * SIDES
    crossed = land.all_lines | land.links_into(land.all_lines)
    for side in range(SIDES // 2):
        turn_before = bit(sides, side - 1) - bit(away, side)
        turn_after = bit(sides, side + 1) - bit(away, side + 1)
        toward, dice = np.sign(turn_after - turn_before), land.wrapped_hashes(f"lean {side}", 10)
        astray = (dice < LEANING) * (2 * (dice % 2) - 1)
        lean = np.where(toward == 0, astray, toward * (dice < CUT_ACROSS))
        # Bridges and mouths are drawn for a straight river.
        is_pinned = _at_corner(land, outlets, side) | _at_corner(land, outlets, side + 1)
        is_pinned |= bit(crossed, side)
        leans[side] = (STRAIGHT + lean * (1 - is_pinned)) * bit(sides, side)
        leans[opposite(side)] = land.across(leans[side], opposite(side))
    return leans
