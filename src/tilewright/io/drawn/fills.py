"""Which fills are wall and which are floor. An empty merged block counts as a fill."""

from itertools import permutations

from tilewright.io.drawn import evidence
from tilewright.io.drawn.blocks import is_ringed
from tilewright.io.drawn.colors import is_dark
from tilewright.io.drawn.fences import lines_that_divide
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.sheet import CONDITIONAL, FONT
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning

SHORTEST_DARK_PATH = 6


def settle_fills(ledger: Ledger) -> None:
    waiting = ledger.waiting_fills
    for fill in list(waiting):
        if meaning := ledger.legend.of_fill(fill):
            _decide(ledger, fill, meaning)
    given = ledger.under_given_ends()
    for fill, indices in list(waiting.items()):  # the user's own colors for the start and the goal
        if ledger.size(indices) <= sum(map(given.count, indices)):
            _decide(ledger, fill, FLOOR)
    if not waiting or CONDITIONAL in waiting:
        return
    ends = ledger.ends()
    under_ends = {ledger.fill(index) for index in ledger.sheet.cells[ends.cells].tolist()}
    has_floor = ledger.has(FLOOR) or any(
        not ledger.fill(index) for indices in ledger.waiting_values.values() for index in indices
    )
    shared = min(under_ends) if ends.are_known and len(under_ends) == 1 else ""
    # Markers may be typed into the gates of a black wall, so black gives way to plain floor.
    underfoot = shared if shared in waiting and not (has_floor and is_dark(shared)) else ""

    dark = [fill for fill in waiting if is_dark(fill) and fill != underfoot]
    if has_floor and len(waiting) == len(dark) == 1 and _is_dark_path(ledger, waiting[dark[0]]):
        return
    if has_floor or len(dark) == 1 or len(dark) < len(waiting):  # or the lightest may be floor
        for fill in dark:
            _decide(ledger, fill, WALL)
    has_walls = ledger.has(WALL) or _has_fences(ledger)
    if underfoot:
        if has_floor and not has_walls and len(waiting) == 1:
            return  # colored corridors in blank rock, or markers typed on colored walls
        _decide(ledger, underfoot, FLOOR)
    has_floor = has_floor or bool(underfoot) or ("" in under_ends and not has_walls)
    if has_floor:
        typed = {ledger.fill(index) for index in ledger.having(WALL) if ledger.text(index)}
        if len(typed) == 1 and typed <= waiting.keys():  # the color of every typed wall
            _decide(ledger, typed.pop(), WALL)
    _settle_what_is_lacking(ledger, has_floor, has_walls)


def _settle_what_is_lacking(ledger: Ledger, has_floor: bool, has_walls: bool) -> None:
    """The last color is whichever of wall and floor the map still lacks."""
    waiting = ledger.waiting_fills
    if len(waiting) == 1:
        ((fill, indices),) = waiting.items()
        if not has_floor:
            _decide(ledger, fill, FLOOR)
        elif not has_walls and not evidence.looks_inverted(*ledger.as_wall(indices)):
            _decide(ledger, fill, WALL)
    elif len(waiting) == 2 and not (has_floor or has_walls):
        fitting = [
            (wall, floor)
            for wall, floor in permutations(waiting)
            if evidence.is_wall_and_floor(*ledger.as_wall(waiting[wall]))
        ]
        if len(fitting) == 1:
            _decide(ledger, fitting[0][0], WALL)
            _decide(ledger, fitting[0][1], FLOOR)


def _is_dark_path(ledger: Ledger, indices: list[int]) -> bool:
    """Black is given more credit than a color: a short stretch between the ends is a wall."""
    wall, floor, ends = ledger.as_wall(indices)
    return (
        not (ledger.has(WALL) or is_ringed(wall))
        and evidence.looks_inverted(wall, floor, ends)
        and ends.steps_over(wall) >= SHORTEST_DARK_PATH
    )


def _has_fences(ledger: Ledger) -> bool:
    filled = [index for indices in ledger.waiting_fills.values() for index in indices]
    is_plain = ~ledger.sheet.where([*filled, *ledger.having(WALL)])
    return bool(lines_that_divide(ledger.sheet, is_plain, ledger.legend))


def _decide(ledger: Ledger, fill: str, meaning: Meaning) -> None:
    """A floor's color leaves the cell to its text."""
    for index in ledger.waiting_fills.pop(fill):
        text = ledger.text(index)
        if meaning != FLOOR or not text or fill.startswith(FONT):
            ledger.decide([index], meaning, fill)
        elif own := ledger.legend.read(text):
            ledger.decide([index], own)
        else:
            ledger.wait_on_value(index)
