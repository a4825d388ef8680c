"""The likeliest meanings of what no rule could decide. They are suggested, and never assumed."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.fences import is_maze_of_lines
from tilewright.io.drawn.geometry import KING, is_ringed, rim_sides
from tilewright.io.drawn.legend import BLANK_NAME
from tilewright.io.drawn.sheet import BLANK_INDEX, is_dark
from tilewright.io.drawn.symbols import FLOOR, THOUSANDS, WALL, Meaning, read_number
from tilewright.scene.palette import rgb

# Symbols that people often draw walls with, though not so often that it can be taken for granted.
WALL_LIKE = frozenset("%+-|_=")
# Weighing a symbol as wall takes a search of the map, so only the commonest are weighed.
MAX_WEIGHED = 8
# An emoji's color is a word of its Unicode name, as in LARGE GREEN SQUARE.
EMOJI_COLORS = {"GREEN": "#00FF00", "RED": "#FF0000"}
# A color with this much more red than green, out of 255, is a red.
LEAST_REDNESS = 128


class _Passage(NamedTuple):
    """How well some walls suit the known ends. The greater is the better."""

    are_ends_free: bool
    has_route: bool  # without cutting corners, as `route` moves by default
    has_diagonal_route: bool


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
    for fill, (caption, meaning) in _captioned_fills(state).items():
        meanings[fill] = caption
        state = state.decide(dict.fromkeys(undecided.pop(fill), meaning), cause=fill)
    ends = _likely_ends(state, undecided)
    if is_maze_of_lines(state.sheet):  # which has its walls already
        return meanings | ends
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
        if _looks_like_more_wall(walled, name, indices) and _keeps_the_route(state, walled):
            meanings[name], state = "wall", walled
    return meanings | ends


def plain_meaning(state: Assignments, name: str) -> str:
    """If it is no wall, a number is a cost, and a known symbol is what it says."""
    if THOUSANDS.fullmatch(name):
        return "".join(filter(str.isdigit, name))
    is_itself = (read_number(name) or 0) > 1 or state.legend.read(name) not in (None, WALL)
    return name if is_itself and not set(name) & set("=,") else "floor"


def _captioned_fills(state: Assignments) -> dict[str, tuple[str, Meaning]]:
    """The undecided fills that the sheet's key explains in words that a legend takes."""
    return {
        fill: (caption.lower(), meaning)
        for fill, caption in state.captions.items()
        if fill in state.undecided_fills
        and not set(caption) & set("=,")
        and (meaning := state.legend.read(caption.lower())) is not None
    }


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
        return _redness(state, name), name[0].casefold() not in "sp", name.casefold()

    if len(lone) > len(roles):
        return {}
    if len(lone) == 1 and _redness(state, lone[0]) >= LEAST_REDNESS:
        return {lone[0]: roles[-1]}
    return dict(zip(sorted(lone, key=order), roles, strict=False))


def _redness(state: Assignments, name: str) -> int:
    """How much more red than green a fill or an emoji is."""
    if name in state.undecided_fills and name.startswith("#"):
        color = name
    else:
        words = unicodedata.name(name[0], "").split()
        color = next((EMOJI_COLORS[word] for word in words if word in EMOJI_COLORS), "#000000")
    red, green, _ = rgb(color)
    return red - green


def _ring_around_walls(state: Assignments, candidates: Mapping[str, list[int]]) -> str:
    """The only other symbol of a map, if it rings what we took for walls, which are then floor."""
    if len(candidates) != 1 or state.has_ground or not state.has(WALL):
        return ""
    ((name, indices),) = candidates.items()
    is_stated = any(state.legend.get(state.causes[i]) for i in state.entries_meaning(WALL))
    if is_stated or not is_ringed(state.sheet.where(indices)):
        return ""
    swapped = dict.fromkeys(state.entries_meaning(WALL), FLOOR) | dict.fromkeys(indices, WALL)
    return name if _passage(state.decide(swapped)) >= _passage(state) else ""


def _likely_main_wall(state: Assignments, candidates: Mapping[str, list[int]]) -> str:
    """For a map that has no walls yet. It is "" if none of the candidates seems to be one."""

    def evidence(name: str) -> tuple[_Passage, bool, bool, bool, int]:
        walled = state.decide(dict.fromkeys(candidates[name], WALL))
        count = state.cell_count(candidates[name])
        return (
            _passage(walled),
            state.guess_wall(candidates[name]).is_walled_maze(),
            _is_usual_wall(state, name),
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
    if name in WALL_LIKE or _is_usual_wall(walled, name):
        return True
    cells = walled.sheet.where(indices)
    on_rim = sum(int(np.count_nonzero(side)) for side in rim_sides(cells))
    mends_the_ring = 2 * on_rim > walled.cell_count(indices) and is_ringed(walled.is_wall)
    return mends_the_ring or is_ringed(cells)


def _is_usual_wall(state: Assignments, name: str) -> bool:
    """A dark fill, a 0 among costs, or else a 1 beside 0s or blanks."""
    if name == "0":
        return _has_costs(state)
    if name == "1":
        return not _has_costs(state) if 0 in state.undecided_values else state.has(FLOOR)
    return name in state.undecided_fills and is_dark(name)


def _has_costs(state: Assignments) -> bool:
    """Whether there is a number besides 0 and 1 that is taken for neither an end nor a wall."""
    return any(
        indices[0] not in state.meanings or state.meanings[indices[0]].cost is not None
        for value, indices in state.by_value.items()
        if isinstance(value, float) and value > 0 and value != 1
    )


def _passage(state: Assignments) -> _Passage:
    ends, is_floor = state.endpoints, ~state.is_wall
    has_route = not ends.are_known or ends.steps_over(is_floor) < math.inf
    return _Passage(
        are_ends_free=bool(is_floor[ends.cells].all()),
        has_route=has_route,
        has_diagonal_route=has_route or ends.steps_over(is_floor, KING) < math.inf,
    )


def _keeps_the_route(before: Assignments, after: Assignments) -> bool:
    passage = _passage(after)
    return all(passage) or (passage.has_diagonal_route and passage >= _passage(before))


def _other_cases(state: Assignments, undecided: Mapping[str, list[int]]) -> dict[str, str]:
    """A legend's g would also stand for G, so a G that is a marker is said to stay one."""
    folded = {name.casefold() for name in undecided}
    texts = {state.text(index) for index, each in state.meanings.items() if each.markers}
    return {
        text: text
        for text in sorted(texts - undecided.keys())
        if text.casefold() in folded and not state.legend.get(text)
    }
