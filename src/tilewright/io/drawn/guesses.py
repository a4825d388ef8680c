"""The likeliest meanings of what no rule could decide. They are suggested, and never assumed."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.geometry import KING, is_ringed, rim_sides
from tilewright.io.drawn.legend import BLANK_NAME
from tilewright.io.drawn.sheet import BLANK_INDEX, is_dark
from tilewright.io.drawn.symbols import FLOOR, THOUSANDS, WALL, Meaning, read_number
from tilewright.scene.palette import rgb

# Symbols that people often draw walls with, though not so often that it can be taken for granted.
WALL_LIKE = frozenset("%+-|_=")
# Weighing a symbol as wall takes a search of the map, so only the commonest are weighed.
MAX_WEIGHED = 8


def likely_meanings(state: Assignments, undecided: Mapping[str, list[int]]) -> dict[str, str]:
    """Words for a legend. `undecided` has the entries of each symbol or fill, commonest first."""
    meanings = {name: plain_meaning(state, name) for name in undecided} | _other_cases(
        state, undecided
    )
    # A symbol that is suspect still has its usual meaning, which must not count as evidence.
    doubtful = {index for indices in undecided.values() for index in indices}
    known = {index: each for index, each in state.meanings.items() if index not in doubtful}
    state = replace(state, meanings=known)
    undecided = {name: each for name, each in undecided.items() if not THOUSANDS.fullmatch(name)}
    ends = _likely_ends(state, undecided)
    state = state.decide({undecided[name][0]: Meaning(markers=(ends[name],)) for name in ends})
    candidates = dict([each for each in undecided.items() if each[0] not in ends][:MAX_WEIGHED])
    if ring := _ring_around_walls(state, candidates):
        typed = {state.causes[index]: "floor" for index in state.entries_meaning(WALL)}
        return typed | meanings | {ring: "wall"} | ends
    if not state.has(WALL) and (main := _likely_main_wall(state, candidates)):
        meanings[main] = "wall"
        state = state.decide(dict.fromkeys(candidates.pop(main, [BLANK_INDEX]), WALL))
    # A map has some floor, so if none is known, the commonest that is left is not weighed.
    for name, indices in list(candidates.items())[0 if state.has_ground else 1 :]:
        walled = state.decide(dict.fromkeys(indices, WALL))
        if _looks_like_more_wall(walled, name, indices) and _has_route(walled):
            meanings[name], state = "wall", walled
    return meanings | ends


def plain_meaning(state: Assignments, name: str) -> str:
    """If it is no wall, a number is a cost, and a known symbol is what it says."""
    if THOUSANDS.fullmatch(name):
        return "".join(filter(str.isdigit, name))
    is_itself = (read_number(name) or 0) > 1 or state.legend.read(name) not in (None, WALL)
    return name if is_itself and not set(name) & set("=,") else "floor"


def _likely_ends(state: Assignments, undecided: Mapping[str, list[int]]) -> dict[str, str]:
    """Symbols that occur once stand for the ends that the map lacks."""
    ends = {"start": state.endpoints.starts, "goal": state.endpoints.goals}
    roles = [role for role, cells in ends.items() if not cells.any()]
    lone = [
        name
        for name, indices in undecided.items()
        if state.cell_count(indices) == 1 and read_number(state.text(indices[0])) not in (0, 1)
    ]

    def order(name: str) -> tuple[int, bool, str]:
        """Green comes before red, an S or a player's P before other letters, and A before Z."""
        is_color = name in state.undecided_fills and name.startswith("#")
        red, green, _ = rgb(name) if is_color else (0, 0, 0)
        return red - green, name[0].casefold() not in "sp", name.casefold()

    if len(lone) > len(roles):
        return {}
    return dict(zip(sorted(lone, key=order), roles, strict=False))


def _ring_around_walls(state: Assignments, candidates: Mapping[str, list[int]]) -> str:
    """The only other symbol of a map, if it rings what we took for walls, which are then floor."""
    if len(candidates) != 1 or state.has_ground or not state.has(WALL):
        return ""
    ((name, indices),) = candidates.items()
    is_stated = any(state.legend.get(state.causes[i]) for i in state.entries_meaning(WALL))
    return name if is_ringed(state.sheet.where(indices)) and not is_stated else ""


def _likely_main_wall(state: Assignments, candidates: Mapping[str, list[int]]) -> str:
    """For a map that has no walls yet. It is "" if none of the candidates seems to be one."""

    def evidence(name: str) -> tuple[bool, bool, bool, bool, int]:
        walled = state.decide(dict.fromkeys(candidates[name], WALL))
        count = state.cell_count(candidates[name])
        return (
            state.guess_wall(candidates[name]).is_walled_maze(),
            _has_route(walled),
            _is_dark_or_one(state, name),
            is_ringed(walled.is_wall),
            count if state.has_ground else -count,  # obstacles are fewer than the ground
        )

    # Several symbols that occur once each are more likely things that lie on the floor.
    common = [name for name, indices in candidates.items() if state.cell_count(indices) > 1]
    if len(names := common or list(candidates)) < (1 if state.has_ground else 2):
        return ""
    best = max(names, key=evidence)
    is_on_paper = best in state.undecided_fills and state.meanings.get(BLANK_INDEX) == FLOOR
    if is_on_paper and not state.legend.get("") and _are_corridors(state, candidates[best]):
        return BLANK_NAME
    return best


def _are_corridors(state: Assignments, indices: list[int]) -> bool:
    """Whether these colored cells are laid out as the way between the ends."""
    guess = state.guess_wall(indices)
    return guess.looks_like_a_path() and not is_ringed(guess.wall)


def _looks_like_more_wall(walled: Assignments, name: str, indices: list[int]) -> bool:
    """It is drawn as walls are, or it makes or mends the outer wall."""
    if name in WALL_LIKE or _is_dark_or_one(walled, name):
        return True
    cells = walled.sheet.where(indices)
    on_rim = sum(int(np.count_nonzero(side)) for side in rim_sides(cells))
    mends_the_ring = 2 * on_rim > walled.cell_count(indices) and is_ringed(walled.is_wall)
    return mends_the_ring or is_ringed(cells)


def _is_dark_or_one(state: Assignments, name: str) -> bool:
    """A 1 is the usual wall beside 0s or blanks, and the usual floor among costs."""
    if name == "1":
        return state.has(FLOOR) or 0 in state.undecided_values
    return name in state.undecided_fills and is_dark(name)


def _has_route(state: Assignments) -> bool:
    ends = state.endpoints
    return not ends.are_known or ends.steps_over(~state.is_wall, KING) < math.inf


def _other_cases(state: Assignments, undecided: Mapping[str, list[int]]) -> dict[str, str]:
    """A legend's g would also stand for G, so a G that is a marker is said to stay one."""
    folded = {name.casefold() for name in undecided}
    texts = {state.text(index) for index, each in state.meanings.items() if each.markers}
    return {
        text: text
        for text in sorted(texts - undecided.keys())
        if text.casefold() in folded and not state.legend.get(text)
    }
