"""When reading stops and asks, and what it asks.

A row of `SUSPECT_RULES` finds symbols that are probably not meant in the usual way, such as B for a
border, and makes them undecided again. A row of `CHECKS` returns the error to raise, or None. Both
tables are at the end of this module. A symbol that the legend names is never suspect.
"""

import math
from collections.abc import Callable
from itertools import islice

import numpy as np

from tilewright.board import STANDARD_TERRAINS
from tilewright.board.entry_costs import bad_entry_cost, is_entry_cost
from tilewright.board.markers import GOAL_MARKERS, ROUTE_MARKER, START_MARKERS
from tilewright.errors import InputError, Message, Option, count_of, quote
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.geometry import is_ringed
from tilewright.io.drawn.guesses import likely_meanings, plain_meaning
from tilewright.io.drawn.sheet import CONDITIONAL, FONT, MERGED, is_dark
from tilewright.io.drawn.symbols import (
    FLOOR,
    ROUTE_SYMBOL,
    SHORTEST_WORD,
    THOUSANDS,
    WALL,
    Meaning,
    is_word,
)
from tilewright.io.questions import answer_of

# Among this many filled walls, one block character with no fill may be a game piece.
MANY_FILLED_WALLS = 50
# This many of one marker or door, on a map with no walls, are more likely the walls.
MANY_PIECES = 6
# The terrains whose glyphs people also draw walls with.
WALL_LIKE_TERRAINS = {name for name, each in STANDARD_TERRAINS.items() if each.glyph in "+'^<>"}
FEWEST_HEXES_TO_JUDGE = 6
MAX_ENTRIES_LISTED = 8
# Past these limits, an answer would be too long to read, and the file is unlikely to be a map.
MAX_ENTRIES_ANSWERED, LONGEST_SYMBOL, LONGEST_NUMBER = 64, 200, 24
FEW_WORDS = 4
FILL_NAMES = {CONDITIONAL: "conditional formatting", MERGED: "empty merged blocks"}


def check_unambiguous(state: Assignments) -> None:
    """Raise the first question that the map leaves open."""
    if not state.legend.is_ours:
        for rule in SUSPECT_RULES:
            if indices := rule(state):
                state = state.defer(
                    by_value=[i for i in indices if state.causes.get(i) != state.fill(i)],
                    by_fill=[i for i in indices if state.causes.get(i) == state.fill(i)],
                )
    for check in CHECKS:
        if error := check(state):
            raise error


# Suspect symbols


def lone_block(state: Assignments) -> list[int]:
    """One block character with no fill, among many filled walls, may be a game piece."""
    walls = state.entries_meaning(WALL)
    unfilled = [index for index in walls if not state.fill(index)]
    if state.cell_count(unfilled) != 1 or state.cell_count(walls) <= MANY_FILLED_WALLS:
        return []
    text = state.text(unfilled[0])
    return [] if text.isascii() or text.isalpha() or state.legend.get(text) else unfilled


def pieces_laid_out_as_walls(state: Assignments) -> list[int]:
    """People draw walls with B (block), R (rock), + and @, which are markers and doors to us."""
    has_barriers = state.sheet.borders is not None or any(
        state.legend.terrains[name].impassable
        for meaning in state.meanings.values()
        for name, _ in meaning.terrains
    )
    suspects = []
    for indices in state.by_value.values():
        text, meaning = state.text(indices[0]), state.meanings.get(indices[0], FLOOR)
        if len(text) != 1 or not _is_piece(meaning) or state.legend.get(text):
            continue
        is_black = all(is_dark(state.fill(index)) for index in indices)
        if state.cell_count(indices) >= MANY_PIECES and (
            is_black or not has_barriers or is_ringed(state.sheet.where(indices))
        ):
            suspects += indices
    return suspects


def route_laid_out_as_walls(state: Assignments) -> list[int]:
    """People draw walls with dots too. A route never runs all around a map that has no walls."""
    has_walls = state.entries_meaning(WALL) or state.sheet.borders is not None
    if has_walls or state.legend.get(ROUTE_SYMBOL):
        return []
    dots = [index for index in state.counts if state.text(index) == ROUTE_SYMBOL]
    return dots if dots and is_ringed(state.sheet.where(dots)) else []


def points_among_decimal_commas(state: Assignments) -> list[int]:
    """Beside a cost of 2,5 a cost of 1.200 is more likely in thousands."""
    costs = {i: state.text(i) for i, each in state.meanings.items() if each.cost is not None}
    if not any("," in text for text in costs.values()):
        return []
    return [
        i for i, text in costs.items() if THOUSANDS.fullmatch(text) and not state.legend.get(text)
    ]


def _is_piece(meaning: Meaning) -> bool:
    is_marker = any(name != ROUTE_MARKER for name in meaning.markers)
    return is_marker or any(name in WALL_LIKE_TERRAINS for name, _ in meaning.terrains)


def second_kind_of_wall(state: Assignments) -> list[int]:
    """If it alone bars the way, in a maze that is closed without it, it may be a drawn trail."""
    kinds: dict[str, list[int]] = {}
    for index in state.entries_meaning(WALL):
        kinds.setdefault(state.causes[index].casefold(), []).append(index)
    if len(kinds) < 2 or state.undecided_values or state.undecided_fills:
        return []
    ends = state.endpoints
    if not ends.are_known or ends.steps_over(~state.is_wall) < math.inf:
        return []
    cause, indices = min(kinds.items(), key=lambda kind: state.cell_count(kind[1]))
    other_walls = state.is_wall & ~state.sheet.where(indices)
    if state.legend.get(cause) or not is_ringed(other_walls):
        return []
    return indices if ends.steps_over(~other_walls) < math.inf else []


# Checks


def uncalculated_formula(state: Assignments) -> InputError | None:
    formulas = [index for index in state.counts if state.sheet.entries[index].is_uncalculated]
    if not formulas:
        return None
    return InputError(
        f"The formula in {state.sheet.first_address(formulas)} has no cached value "
        f"({count_of(state.cell_count(formulas), 'cell')} in all). Open the file in Excel or "
        "LibreOffice, let it recalculate, and save it again."
    )


def impossible_cost(state: Assignments) -> InputError | None:
    for value, indices in state.undecided_values.items():
        if isinstance(value, float) and value != 0 and not is_entry_cost(value):
            text = state.text(indices[0])
            problem = bad_entry_cost(text, state.sheet.first_address(indices))
            wall = answer_of({text[:LONGEST_NUMBER]: "wall"})
            return InputError(f"{problem} If it stands for a wall, add ", wall, ".")
    return None


def caption_beside_a_marker(state: Assignments) -> InputError | None:
    """Beside an S, the word Start is more likely its caption than a second start."""
    if state.legend.is_ours:
        return None
    for names in (START_MARKERS, GOAL_MARKERS):
        marked = [
            index
            for index, meaning in state.meanings.items()
            if meaning.marks(names) and not state.legend.get(state.text(index))
        ]
        words = [index for index in marked if is_word(state.text(index))]
        if words and len(words) < len(marked):
            word, place, role = state.text(words[0]), state.sheet.first_address(words), names[0]
            return InputError(
                f"{quote(word)} at {place} may be a caption, as the {role} is also marked "
                "elsewhere. Leave it out with ",
                Option("range"),
                ", or add ",
                Option("legend", f"{word}=floor"),
                ", or ",
                Option("legend", f"{word}={role}"),
                " if it is meant.",
            )
    return None


def hexes_in_every_other_cell(state: Assignments) -> InputError | None:
    if state.legend.is_ours or not state.legend.grid.is_hex:
        return None
    rows, cols = np.nonzero(state.sheet.cells)
    is_checkered = len(rows) >= FEWEST_HEXES_TO_JUDGE and np.ptp(np.add(rows, cols) % 2) == 0
    if not (is_checkered and any(map(state.text, state.entries_meaning(FLOOR)))):
        return None
    return InputError(
        "The hexes are drawn in every other cell, and the gaps would count as hexes too. "
        "Put them side by side: ",
        Option("layout"),
        " does the staggering.",
    )


def whole_rows_in_single_cells(state: Assignments) -> InputError | None:
    rows, cols = state.sheet.cells.shape
    if cols > 1 or rows <= 2 or not (state.undecided_values or state.undecided_fills):
        return None
    lengths = {len(state.text(index)) for index in state.counts}
    if len(lengths) > 1 or min(lengths) < SHORTEST_WORD:
        return None
    return InputError(
        "Each row of the map seems to be typed into one cell. Give each symbol a cell of its "
        "own, or save the rows as a .txt file."
    )


def undecided_entries(state: Assignments) -> InputError | None:
    """Lists all that no rule could decide, the commonest first."""
    symbols = {state.text(indices[0]): indices for indices in state.undecided_values.values()}
    by_name = {**symbols, **state.undecided_fills}
    if not by_name:
        return None
    undecided = dict(sorted(by_name.items(), key=lambda each: -state.cell_count(each[1])))
    subjects = ", ".join(
        f"{quote(name) if name in symbols else _name_fill(name)} "
        f"({count_of(state.cell_count(indices), 'cell')}, "
        f"first at {state.sheet.first_address(indices)})"
        for name, indices in islice(undecided.items(), MAX_ENTRIES_LISTED)
    )
    if len(undecided) > MAX_ENTRIES_LISTED:
        subjects += f" and {len(undecided) - MAX_ENTRIES_LISTED:,} more"
    is_mostly_words = sum(map(is_word, symbols)) > max(state.sheet.cells.size / 2, FEW_WORDS)
    is_too_long = len(undecided) > MAX_ENTRIES_ANSWERED or max(map(len, undecided)) > LONGEST_SYMBOL
    if is_mostly_words or is_too_long:
        advice = Message("If the file holds a map, say what they mean with ", Option("legend"), ".")
    else:
        advice = _advise(state, undecided)
    if any(len(name) >= SHORTEST_WORD for name in symbols):
        advice = Message(advice, " Leave notes out with ", Option("range"), ".")
    return InputError(f"Cannot tell the meaning of {subjects}. ", advice)


def _name_fill(fill: str) -> str:
    if fill.startswith(FONT):
        return f"the font color {fill.removeprefix(FONT)}"
    return FILL_NAMES.get(fill, f"the fill {fill}")


def _advise(state: Assignments, undecided: dict[str, list[int]]) -> Message:
    likely, name = likely_meanings(state, undecided), next(iter(undecided))
    answer = answer_of(likely)
    if state.undecided_values.keys() == {0, 1} and len(likely) == 2 and not state.has(FLOOR):
        wall, other = sorted(likely, key=lambda digit: likely[digit] != "wall")
        return Message(
            "Either could be wall or floor. Add ",
            Option("wall", wall),
            f" if {wall} is wall, or else ",
            Option("wall", other),
            ".",
        )
    if len(undecided) > 1:
        advice = Message(answer, ", changing any meaning that is wrong")
    elif likely[name] == "wall":
        kept = {symbol: each for symbol, each in likely.items() if symbol == each}
        other_answer = answer_of({name: plain_meaning(state, name)} | kept)
        advice = Message(answer, " if that is wall, or else ", other_answer)
    else:
        advice = Message(answer, ", or else ", answer_of({name: "wall"}), " if that is wall")
    return Message("Add ", advice, " (a legend also takes =wall, =start, =goal, =forest).")


SUSPECT_RULES: tuple[Callable[[Assignments], list[int]], ...] = (
    lone_block,
    pieces_laid_out_as_walls,
    route_laid_out_as_walls,
    second_kind_of_wall,
    points_among_decimal_commas,
)
CHECKS: tuple[Callable[[Assignments], InputError | None], ...] = (
    uncalculated_formula,
    impossible_cost,
    caption_beside_a_marker,
    hexes_in_every_other_cell,
    whole_rows_in_single_cells,
    undecided_entries,
)
