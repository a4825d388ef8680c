"""The rules that give a sheet's entries their meanings: by text, then by fill, then by value.

A rule is a function from one `Assignments` to the next, which is the same one if the rule does not
apply. They run once each, in the order of `RULES`, at the end of this module. A rule decides only
what the evidence leaves in no doubt: whatever is undecided after the last is asked about.
"""

import math
from collections.abc import Callable, Mapping
from itertools import permutations
from typing import TypeVar

from tilewright.board.entry_costs import is_entry_cost
from tilewright.io.drawn.ambiguity import lone_block
from tilewright.io.drawn.assignments import Assignments, ValueKey
from tilewright.io.drawn.fences import count_dividing_lines
from tilewright.io.drawn.geometry import SMALLEST_RING, is_bent_at_most_once, is_ringed
from tilewright.io.drawn.sheet import CONDITIONAL, FONT, MERGED, is_dark
from tilewright.io.drawn.symbols import FLOOR, LIGHT_SHADE, WALL, Meaning

Key = TypeVar("Key")

# Small letters that are markers if the map has just one of them.
LONE_MARKERS = ("u", "s", "g", "b")
# A shorter stretch of black between the start and the goal is a wall, and not a path.
SHORTEST_DARK_PATH = 6
BINARY = {0, 1}


def apply_rules(state: Assignments) -> Assignments:
    for rule in RULES:
        state = rule(state)
    return state


# Text


def known_symbols(state: Assignments) -> Assignments:
    """Terrain and markers are what they say. Any other cell with a fill is left to that fill."""
    decided, covered_markers, by_fill, by_value = {}, {}, [], []
    for value, indices in state.by_value.items():
        text = state.text(indices[0])
        meaning = state.legend.read(text)
        if meaning is None and text in LONE_MARKERS and state.cell_count(indices) == 1:
            meaning = state.legend.read(text.upper())
        is_ground = not text or meaning is None or not (meaning.terrains or meaning.markers)
        # A color that always goes with one number or unknown symbol adds nothing to it.
        is_redundant = len(set(map(state.fill, indices))) == 1 and (
            meaning is None or isinstance(value, float)
        )
        for index in indices:
            fill = state.fill(index)
            does_fill_decide = is_ground and (not is_redundant or state.legend.of_fill(fill))
            if fill.startswith(FONT) or (fill and does_fill_decide):
                by_fill.append(index)
            elif meaning is None:
                by_value.append(index)
            elif meaning.markers and state.sheet.entries[index].is_covered:
                # A marker stands only on the first cell of a merged block.
                covered_markers[index] = meaning._replace(markers=())
            else:
                decided[index] = meaning
    return state.decide(decided).decide(covered_markers, cause=MERGED).defer(by_value, by_fill)


def a_lone_symbol_named_as_an_end_is_a_marker(state: Assignments) -> Assignments:
    """X marks the spot, though it is a wall elsewhere. Stairs stay stairs under their marker."""
    for name in state.legend.end_names:
        indices, meaning = state.by_value.get(name, []), state.legend.read(name)
        is_lone = state.cell_count(indices) == 1
        if is_lone and meaning is not None and meaning.terrains and not state.legend.get(name):
            ground = FLOOR if meaning == WALL else meaning
            state = state.decide({indices[0]: ground._replace(markers=(name,))})
    return state


# Fills. An empty merged block counts as a fill, and so does a font color.


def fills_in_the_legend(state: Assignments) -> Assignments:
    named = {fill: state.legend.of_fill(fill) for fill in state.undecided_fills}
    return state.decide_fills({fill: meaning for fill, meaning in named.items() if meaning})


def fills_of_named_ends_are_floor(state: Assignments) -> Assignments:
    """They are the user's own colors for the start and the goal."""
    fills = state.undecided_fills.items()
    return state.decide_fills(
        {fill: FLOOR for fill, indices in fills if state.is_only_under_named_ends(indices)}
    )


def dark_fills_are_wall(state: Assignments) -> Assignments:
    """Unless the only fill is laid out as a path, or one of several grays must be the floor."""
    dark = [fill for fill in _candidate_fills(state) if is_dark(fill)]
    if not dark:
        return state
    are_all_dark = len(dark) == len(state.undecided_fills)
    if not _has_plain_floor(state):
        is_in_doubt = are_all_dark and len(dark) > 1
    else:
        is_in_doubt = are_all_dark and len(dark) == 1 and _is_dark_path(state, dark[0])
    return state if is_in_doubt else state.decide_fills(dict.fromkeys(dark, WALL))


def the_fill_of_typed_walls_is_wall(state: Assignments) -> Assignments:
    """If every wall symbol has one color, the cells with only that color are walls too."""
    candidates = _candidate_fills(state)
    if not candidates or not _has_floor(state):
        return state
    fills = {state.fill(index) for index in state.entries_meaning(WALL) if state.text(index)}
    if len(fills) == 1 and fills <= candidates.keys():
        return state.decide_fills(dict.fromkeys(fills, WALL))
    return state


def the_last_fill_is_what_is_missing(state: Assignments) -> Assignments:
    """It is floor if the map has none, or else wall if the map has none."""
    candidates = _candidate_fills(state)
    if len(candidates) != 1:
        return state
    ((fill, indices),) = candidates.items()
    if not _has_floor(state):
        return state.decide_fills({fill: FLOOR})
    if _has_walls(state) or state.guess_wall(indices).looks_like_a_path():
        return state
    # A symbol that is still unknown may be the walls.
    corner = state.sheet.cells[0, 0]
    if any(corner in own and _is_maze(state, each) for each, own in state.undecided_values.items()):
        return state
    return state.decide_fills({fill: WALL})


def two_fills_are_wall_and_floor(state: Assignments) -> Assignments:
    candidates = _candidate_fills(state)
    if len(candidates) != 2 or _has_floor(state) or _has_walls(state):
        return state
    return state.decide_fills(_as_wall_and_floor(state, candidates))


def the_fill_under_both_ends_is_floor(state: Assignments) -> Assignments:
    fill = _fill_under_both_ends(state)
    if not fill:
        return state
    # These could be colored corridors in blank rock, or markers typed on colored walls.
    if len(state.undecided_fills) == 1 and _has_plain_floor(state) and not _has_walls(state):
        return state
    return state.decide_fills({fill: FLOOR})


def _can_infer_fills(state: Assignments) -> bool:
    """Not while some cells have a conditional color that we cannot work out."""
    return bool(state.undecided_fills) and CONDITIONAL not in state.undecided_fills


def _candidate_fills(state: Assignments) -> dict[str, list[int]]:
    """The undecided fills that could be wall."""
    if not _can_infer_fills(state):
        return {}
    floor = _fill_under_both_ends(state)
    return {fill: indices for fill, indices in state.undecided_fills.items() if fill != floor}


def _fills_under_ends(state: Assignments) -> set[str]:
    return set(map(state.fill, state.sheet.cells[state.endpoints.cells].tolist()))


def _fill_under_both_ends(state: Assignments) -> str:
    """An undecided fill that the start and the goal share, or "" if there is none."""
    if not _can_infer_fills(state) or not state.endpoints.are_known:
        return ""
    fill, *others = _fills_under_ends(state)
    if others or fill not in state.undecided_fills:
        return ""
    # Markers may be typed into the gates of a black wall.
    return "" if is_dark(fill) and _has_plain_floor(state) else fill


def _has_plain_floor(state: Assignments) -> bool:
    """Whether some cells are floor, or have no fill and may yet turn out to be."""
    undecided = (index for indices in state.undecided_values.values() for index in indices)
    return state.has(FLOOR) or not all(map(state.fill, undecided))


def _has_floor(state: Assignments) -> bool:
    """The ground under the start and the goal counts as floor too."""
    if _has_plain_floor(state) or _fill_under_both_ends(state):
        return True
    return "" in _fills_under_ends(state) and not _has_walls(state)


def _has_walls(state: Assignments) -> bool:
    """Whether there are walls in the cells, or between those that have no undecided fill."""
    if state.has(WALL):
        return True
    is_filled = state.sheet.where(i for indices in state.undecided_fills.values() for i in indices)
    return bool(count_dividing_lines(state.sheet, ~is_filled, state.legend))


def _is_dark_path(state: Assignments, fill: str) -> bool:
    guess = state.guess_wall(state.undecided_fills[fill])
    # Nobody draws so plain a path through rock, if the map has room for another.
    if is_bent_at_most_once(guess.wall) and min(guess.wall.shape) >= SMALLEST_RING:
        return False
    return (
        not (state.has(WALL) or is_ringed(guess.wall))
        and guess.looks_like_a_path()
        and state.endpoints.steps_over(guess.wall) >= SHORTEST_DARK_PATH
    )


def _as_wall_and_floor(state: Assignments, pair: Mapping[Key, list[int]]) -> dict[Key, Meaning]:
    """Two groups of entries as wall and floor, in that order, if just one way round fits."""
    fitting = [
        {wall: WALL, floor: FLOOR}
        for wall, floor in permutations(pair)
        if state.guess_wall(pair[wall]).fits_the_ends()
    ]
    return fitting[0] if len(fitting) == 1 else {}


# Values: bare numbers and unknown symbols


def infinity_is_wall(state: Assignments) -> Assignments:
    return state.decide_values({math.inf: WALL}) if math.inf in state.undecided_values else state


def light_shade_is_what_is_missing(state: Assignments) -> Assignments:
    if LIGHT_SHADE not in state.undecided_values or state.has(FLOOR) == state.has(WALL):
        return state
    return state.decide_values({LIGHT_SHADE: WALL if state.has(FLOOR) else FLOOR})


def a_dark_value_is_wall(state: Assignments) -> Assignments:
    """Only beside one kind of floor. Among many values, a dark one may be a shaded cost."""
    if not _has_two_kinds_of_ground(state):
        return state
    dark = [value for value in state.undecided_values if _is_dark_value(state, value)]
    return state.decide_values({dark[0]: WALL}) if len(dark) == 1 else state


def a_colored_digit_around_a_maze_is_wall(state: Assignments) -> Assignments:
    undecided = state.undecided_values
    if undecided.keys() != BINARY:
        return state
    for wall, floor in permutations(undecided):
        is_colored = all(map(state.fill, undecided[wall]))
        if is_colored and not any(map(state.fill, undecided[floor])) and _is_maze(state, wall):
            return state.decide_values({wall: WALL})
    return state


def symbols_of_named_ends_are_floor(state: Assignments) -> Assignments:
    """They are the user's own letters for the start and the goal."""
    return state.decide_values(
        {
            value: FLOOR
            for value, indices in state.undecided_values.items()
            if isinstance(value, str) and state.is_only_under_named_ends(indices)
        }
    )


def numbers_of_named_ends_are_markers(state: Assignments) -> Assignments:
    """Among 0s and 1s, a 2 at the start and a 3 at the goal are no costs."""
    others = {value: state.undecided_values[value] for value in _beside_binary(state)}
    if not others or not all(map(state.is_only_under_named_ends, others.values())):
        return state
    start = None if state.start is None else state.sheet.cells[state.start]
    roles = {value: "start" if start in each else "goal" for value, each in others.items()}
    return state.decide_values({value: Meaning(markers=(role,)) for value, role in roles.items()})


def a_and_b_are_markers(state: Assignments) -> Assignments:
    """They are the ends of a route from A to B. B is a marker anyway."""
    counts = [state.cell_count(state.by_value.get(letter, [])) for letter in "AB"]
    if "A" not in state.undecided_values or counts != [1, 1] or state.endpoints.cells.any():
        return state
    return state.decide_values({"A": Meaning(markers=("A",))})


def the_only_symbol_within_walls_is_floor(state: Assignments) -> Assignments:
    """If the map has no other ground, and that symbol joins any start and goal."""
    if len(state.undecided_values) != 1 or state.undecided_fills or not state.has(WALL):
        return state
    ((value, indices),) = state.undecided_values.items()
    if isinstance(value, float) or state.has_ground or not is_ringed(state.is_wall):
        return state
    ends = state.endpoints
    is_joined = not ends.are_known or ends.steps_over(state.sheet.where(indices)) < math.inf
    return state.decide_values({value: FLOOR}) if is_joined else state


def the_value_under_named_ends_is_floor(state: Assignments) -> Assignments:
    """Unless the map has floor already, or the value is a cost."""
    undecided, named = state.undecided_values, set(state.under_named_ends)
    under = [value for value, indices in undecided.items() if named.intersection(indices)]
    if len(under) != 1 or state.has(FLOOR):
        return state
    is_cost = _is_positive(under[0]) and undecided.keys() != BINARY
    return state if is_cost else state.decide_values({under[0]: FLOOR})


def two_values_are_wall_and_floor(state: Assignments) -> Assignments:
    undecided = state.undecided_values
    if len(undecided) != 2 or state.has(FLOOR) or all(map(_is_positive, undecided)):
        return state
    meanings = _as_wall_and_floor(state, undecided)
    # Two letters may be two kinds of ground, unless one of them is laid out as a maze's walls.
    # One that occurs just once is more likely a thing on the floor.
    wall = next(iter(meanings), None)
    is_wall = wall is not None and state.cell_count(undecided[wall]) > 1 and _is_maze(state, wall)
    if meanings and (undecided.keys() == BINARY or is_wall):
        return state.decide_values(meanings)
    return state


def the_last_digit_is_floor(state: Assignments) -> Assignments:
    """A 0 or a 1 is the missing floor where walls are numbers. A 0 is beside any walls."""
    is_one_wall = {state.meanings.get(index) for index in state.by_value.get(1.0, [])} == {WALL}
    if is_one_wall and 0 in state.undecided_values and not state.has(FLOOR):
        return state.decide_values({0.0: FLOOR})  # whatever other numbers there are
    digit = _last_digit(state)
    if digit is None or state.has(FLOOR):
        return state
    numbers = (indices for value, indices in state.by_value.items() if isinstance(value, float))
    has_numbered_walls = any(state.meanings.get(i) == WALL for indices in numbers for i in indices)
    if has_numbered_walls or (digit == 0 and state.has(WALL)):
        return state.decide_values({digit: FLOOR})
    return state


def the_last_digit_is_wall(state: Assignments) -> Assignments:
    """A 0 or a 1 is wall if the other digit is floor, or if it is laid out as a maze's walls."""
    digit = _last_digit(state)
    if digit is None or not state.has(FLOOR):
        return state
    if state.undecided_values[digit] != state.by_value[digit]:
        return state  # its other cells were decided by a fill, so the digit says nothing
    other_meanings = {state.meanings.get(index) for index in state.by_value.get(1 - digit, [])}
    if other_meanings == {FLOOR} or (state.endpoints.are_known and _is_maze(state, digit)):
        return state.decide_values({digit: WALL})
    return state


def numbers_are_costs(state: Assignments) -> Assignments:
    """Except for those that may be walls."""
    undecided = state.undecided_values
    doubtful: set[ValueKey] = {0.0, *(value for value in undecided if _is_dark_value(state, value))}
    numbers = {value for value in undecided if isinstance(value, float)}
    if state.has(FLOOR) or (numbers <= BINARY and len(undecided) > 1):
        doubtful.add(1.0)
    others = _beside_binary(state)
    if 1 in undecided and 0 < state.cell_count(i for each in others for i in undecided[each]) <= 2:
        doubtful |= {1.0, *others}  # they may be the start and the goal
    if _has_two_kinds_of_ground(state):
        doubtful |= {value for value in undecided if _is_maze(state, value)}
    return state.decide_values(
        {
            value: Meaning(cost=value)
            for value in undecided
            if isinstance(value, float) and value not in doubtful and is_entry_cost(value)
        }
    )


def a_lone_block_under_a_named_end_is_floor(state: Assignments) -> Assignments:
    """It is the user's game piece."""
    pieces = [index for index in lone_block(state) if index in state.under_named_ends]
    return state if state.legend.is_ours else state.decide(dict.fromkeys(pieces, FLOOR))


def _is_positive(value: ValueKey) -> bool:
    return isinstance(value, float) and value > 0


def _beside_binary(state: Assignments) -> list[ValueKey]:
    """The undecided numbers above 1, on a map whose 0 is undecided too."""
    undecided = state.undecided_values
    return [each for each in undecided if _is_positive(each) and each != 1 and 0 in undecided]


def _is_dark_value(state: Assignments, value: ValueKey) -> bool:
    return all(is_dark(state.fill(index)) for index in state.undecided_values[value])


def _is_maze(state: Assignments, value: ValueKey) -> bool:
    return state.guess_wall(state.undecided_values[value]).is_walled_maze()


def _has_two_kinds_of_ground(state: Assignments) -> bool:
    return len(state.undecided_values) == (1 if state.has(FLOOR) else 2)


def _last_digit(state: Assignments) -> float | None:
    """The only undecided value, if it is 0 or 1."""
    undecided = state.undecided_values
    is_digit = len(undecided) == 1 and undecided.keys() <= BINARY
    return float(next(iter(undecided))) if is_digit else None


RULES: tuple[Callable[[Assignments], Assignments], ...] = (
    known_symbols,
    a_lone_symbol_named_as_an_end_is_a_marker,
    fills_in_the_legend,
    fills_of_named_ends_are_floor,
    dark_fills_are_wall,
    the_fill_of_typed_walls_is_wall,
    the_last_fill_is_what_is_missing,
    two_fills_are_wall_and_floor,
    the_fill_under_both_ends_is_floor,
    infinity_is_wall,
    light_shade_is_what_is_missing,
    a_dark_value_is_wall,
    a_colored_digit_around_a_maze_is_wall,
    symbols_of_named_ends_are_floor,
    numbers_of_named_ends_are_markers,
    a_and_b_are_markers,
    the_value_under_named_ends_is_floor,
    the_only_symbol_within_walls_is_floor,
    two_values_are_wall_and_floor,
    the_last_digit_is_floor,
    the_last_digit_is_wall,
    numbers_are_costs,
    a_lone_block_under_a_named_end_is_floor,
)
