"""Which bare numbers and unknown symbols are wall, floor or a cost."""

import math
from itertools import permutations

from tilewright.board.costs import bad_entry_cost, is_entry_cost
from tilewright.io.ambiguity import AmbiguousMap, Choice
from tilewright.io.drawn import evidence
from tilewright.io.drawn.colors import is_dark
from tilewright.io.drawn.ledger import Ledger, Value
from tilewright.io.drawn.symbols import FLOOR, LIGHT_SHADE, WALL, Meaning

DIGITS = {0, 1}
LONGEST_NUMBER = 20


def settle_values(ledger: Ledger) -> None:
    waiting = ledger.waiting_values
    if math.inf in waiting:
        ledger.decide_value(math.inf, WALL)
    if LIGHT_SHADE in waiting and ledger.has(FLOOR) != ledger.has(WALL):
        ledger.decide_value(LIGHT_SHADE, WALL if ledger.has(FLOOR) else FLOOR)
    _settle_by_their_fills(ledger)
    _settle_under_given_ends(ledger)
    if len(waiting) == 2 and not ledger.has(FLOOR):
        _settle_pair(ledger)
    if len(waiting) == 1 and waiting.keys() <= DIGITS:
        _settle_last_digit(ledger)
    _settle_costs(ledger)


def _is_positive(value: Value) -> bool:
    return isinstance(value, float) and value > 0


def _is_dark(ledger: Ledger, value: Value) -> bool:
    return all(is_dark(ledger.fill(index)) for index in ledger.waiting_values[value])


def _is_laid_out_as_wall(ledger: Ledger, value: Value) -> bool:
    return evidence.is_walled_maze(*ledger.as_wall(ledger.waiting_values[value]))


def _settle_by_their_fills(ledger: Ledger) -> None:
    """A dark value beside one kind of floor is wall. Among many values it may be a shaded cost."""
    waiting = ledger.waiting_values
    dark = [value for value in waiting if _is_dark(ledger, value)]
    if len(dark) == 1 and len(waiting) + ledger.has(FLOOR) == 2:
        ledger.decide_value(dark[0], WALL)
    elif waiting.keys() == DIGITS:
        for wall, floor in permutations(waiting):
            is_tinted = all(map(ledger.fill, waiting[wall]))
            is_plain = not any(map(ledger.fill, waiting[floor]))
            if is_tinted and is_plain and _is_laid_out_as_wall(ledger, wall):
                ledger.decide_value(wall, WALL)
                break


def _settle_under_given_ends(ledger: Ledger) -> None:
    waiting, given = ledger.waiting_values, ledger.under_given_ends()
    under = [value for value, indices in waiting.items() if set(given) & set(indices)]
    for value in list(under):  # the user's own letters for the start and the goal
        indices = waiting[value]
        if isinstance(value, str) and ledger.size(indices) <= sum(map(given.count, indices)):
            ledger.decide_value(value, FLOOR)
            under.remove(value)
    if len(under) == 1 and not ledger.has(FLOOR):
        is_cost = _is_positive(under[0]) and not (under[0] == 1 and waiting.keys() == DIGITS)
        if not is_cost:
            ledger.decide_value(under[0], FLOOR)


def _settle_pair(ledger: Ledger) -> None:
    waiting = ledger.waiting_values
    if all(map(_is_positive, waiting)):
        return
    fitting = [
        (wall, floor)
        for wall, floor in permutations(waiting)
        if evidence.is_wall_and_floor(*ledger.as_wall(waiting[wall]))
    ]
    # Two letters may be two kinds of ground, unless one of them is laid out as walls are.
    if len(fitting) == 1 and (
        waiting.keys() == DIGITS or _is_laid_out_as_wall(ledger, fitting[0][0])
    ):
        ledger.decide_value(fitting[0][0], WALL)
        ledger.decide_value(fitting[0][1], FLOOR)


def _settle_last_digit(ledger: Ledger) -> None:
    """A lone 0 or 1 is whichever of wall and floor the other digit is not."""
    (digit,) = ledger.waiting_values
    others = ledger.by_value.get(1 - float(digit), [])
    other_meanings = {ledger.meanings[index] for index in others}
    if not ledger.has(FLOOR):
        has_numbered_walls = any(
            ledger.meanings.get(index) == WALL
            for value, indices in ledger.by_value.items()
            for index in indices
            if isinstance(value, float)
        )
        if has_numbered_walls or (digit == 0 and ledger.has(WALL)):
            ledger.decide_value(digit, FLOOR)
    elif ledger.waiting_values[digit] != ledger.by_value[digit]:
        return  # some of them are filled as walls, and these are not
    elif other_meanings == {FLOOR} or (
        ledger.ends().are_known and _is_laid_out_as_wall(ledger, digit)
    ):
        ledger.decide_value(digit, WALL)


def _settle_costs(ledger: Ledger) -> None:
    """Numbers are costs, but for those that may be walls."""
    waiting = ledger.waiting_values
    doubtful: set[Value] = {0.0, *(value for value in waiting if _is_dark(ledger, value))}
    if ledger.has(FLOOR) or waiting.keys() == DIGITS:
        doubtful.add(1.0)
    if len(waiting) + ledger.has(FLOOR) == 2:
        doubtful |= {value for value in waiting if _is_laid_out_as_wall(ledger, value)}
    for value, indices in list(waiting.items()):
        if isinstance(value, float) and value not in doubtful:
            if not is_entry_cost(value):
                text = ledger.text(indices[0])
                problem = bad_entry_cost(text, ledger.sheet.first_address(indices))
                wall = Choice("wall", text[:LONGEST_NUMBER])
                raise AmbiguousMap(
                    f"{problem} If it stands for a wall, add --wall={wall.value}.", [wall]
                )
            ledger.decide_value(value, Meaning(cost=value))
