"""Second looks at a map whose entries all have a meaning by custom, for signs of another one."""

import numpy as np

from tilewright.board import STANDARD_TERRAINS
from tilewright.board.markers import GOAL_MARKERS, ROUTE_MARKER, START_MARKERS
from tilewright.errors import InputError, quote
from tilewright.io.ambiguity import AmbiguousMap, Choice
from tilewright.io.drawn.blocks import is_ringed
from tilewright.io.drawn.colors import is_dark
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning, is_word

# Among this many filled walls, one block character with no fill may be a game piece.
MANY_FILLED_WALLS = 50
# This many of a marker or a door, on a map with no walls, are more likely the walls.
MANY_PIECES = 6
PIECES = ("door", "open_door", "trap", "stairs_up", "stairs_down")
FEWEST_HEXES_TO_JUDGE = 6


def raise_doubts(ledger: Ledger) -> None:
    """A doubtful entry waits again, to be asked about. What the legend names is not doubted."""
    if not ledger.legend.is_own:
        _doubt_a_lone_block(ledger)
        _doubt_pieces_laid_out_as_walls(ledger)
        _doubt_a_second_kind_of_wall(ledger)
        _refuse_captions(ledger)
        _refuse_doubled_hexes(ledger)


def _doubt_a_lone_block(ledger: Ledger) -> None:
    walls = ledger.having(WALL)
    unfilled = [index for index in walls if not ledger.fill(index)]
    if ledger.size(unfilled) == 1 and ledger.size(walls) > MANY_FILLED_WALLS:
        text = ledger.text(unfilled[0])
        if text.isascii() or text.isalpha() or ledger.legend.get(text):
            return
        if unfilled[0] in ledger.under_given_ends():
            ledger.decide(unfilled, FLOOR)
        else:
            ledger.wait_on_value(unfilled[0])


def _doubt_pieces_laid_out_as_walls(ledger: Ledger) -> None:
    """B for block, R for rock, + and @ all have other meanings here."""
    has_barriers = ledger.sheet.borders is not None or any(
        STANDARD_TERRAINS[name].impassable
        for meaning in ledger.meanings.values()
        for name, _ in meaning.terrains
    )
    for indices in ledger.by_value.values():
        text, meaning = ledger.text(indices[0]), ledger.meanings.get(indices[0], FLOOR)
        if len(text) == 1 and _is_piece(meaning) and not ledger.legend.get(text):
            is_many = ledger.size(indices) >= MANY_PIECES
            is_black = all(is_dark(ledger.fill(index)) for index in indices)
            if is_many and (is_black or not has_barriers or is_ringed(ledger.sheet.where(indices))):
                for index in indices:
                    ledger.wait_on_value(index)


def _is_piece(meaning: Meaning) -> bool:
    names = [name for name, _ in meaning.terrains]
    return bool(set(meaning.markers) - {ROUTE_MARKER} or set(names) & set(PIECES))


def _doubt_a_second_kind_of_wall(ledger: Ledger) -> None:
    """In a maze that is whole without it, one that alone bars the way may be a trail or shading."""
    kinds: dict[str, list[int]] = {}
    for index in ledger.having(WALL):
        kinds.setdefault(ledger.causes.get(index, "").casefold(), []).append(index)
    if len(kinds) < 2 or ledger.waiting_values or ledger.waiting_fills:
        return
    is_wall, ends = ledger.sheet.where(ledger.having(WALL)), ledger.ends()
    if not ends.are_known or ends.steps_over(~is_wall) < np.inf:
        return
    cause, indices = min(kinds.items(), key=lambda kind: ledger.size(kind[1]))
    rest = is_wall & ~ledger.sheet.where(indices)
    if not ledger.legend.get(cause) and is_ringed(rest) and ends.steps_over(~rest) < np.inf:
        for index in indices:
            if ledger.causes[index] == ledger.fill(index):
                ledger.waiting_fills.setdefault(ledger.fill(index), []).append(index)
            else:
                ledger.wait_on_value(index)


def _refuse_captions(ledger: Ledger) -> None:
    """Beside an S, the word Start is more likely its caption than the start."""
    for names in (START_MARKERS, GOAL_MARKERS):
        marked = [
            index
            for index, meaning in ledger.meanings.items()
            if set(meaning.markers) & set(names) and not ledger.legend.get(ledger.text(index))
        ]
        words = [index for index in marked if is_word(ledger.text(index))]
        if words and len(words) < len(marked):
            word, place = ledger.text(words[0]), ledger.sheet.first_address(words)
            raise AmbiguousMap(
                f"{quote(word)} at {place} may be a caption, as the {names[0]} is also marked "
                f"elsewhere. Leave it out with --range, or add --legend {word}=floor, or "
                f"--legend {word}={names[0]} if it is meant.",
                [Choice("legend", f"{word}={meaning}") for meaning in ("floor", names[0])],
            )


def _refuse_doubled_hexes(ledger: Ledger) -> None:
    if not ledger.legend.grid.is_hex:
        return
    rows, cols = np.nonzero(ledger.sheet.cells)
    if len(rows) >= FEWEST_HEXES_TO_JUDGE and np.ptp(np.add(rows, cols) % 2) == 0:
        is_floor_drawn = any(ledger.text(index) for index in ledger.having(FLOOR))
        if is_floor_drawn:
            raise InputError(
                "The hexes are drawn in every other cell, and the gaps would count as hexes too. "
                "Put them side by side: --layout does the staggering."
            )
