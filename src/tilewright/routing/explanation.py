"""A route in words."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Tile
from tilewright.board.nearby import block_of, terrains_near
from tilewright.errors import InputError, count_of
from tilewright.grid import Cell, Cells
from tilewright.routing.cell_costs import name_obstacles
from tilewright.routing.crossings import Crossings
from tilewright.routing.ground import Ground
from tilewright.routing.movement import Movement


class ExplainedStep(NamedTuple):
    """`terrain` is what the step paid for, and `notes` are the other rules that bore on it."""

    cell: Cell
    direction: str
    terrain: str
    notes: tuple[str, ...]
    cost: float


class Explanation(str):
    """Text to print, with the same facts as `steps` and as the cost `by_terrain`."""

    steps: tuple[ExplainedStep, ...]
    by_terrain: dict[str, float]


def explain(ground: Ground, cells: Cells, step_costs: NDArray[np.float64]) -> Explanation:
    sides = ground.grid.sides_along(*cells.indices).tolist()
    if ground.board is not None and not _still_costs(ground, cells, step_costs):
        raise InputError("The map has changed under this route: find it again, then explain that.")
    steps = tuple(
        _explain_step(ground, cells[index], cells[index + 1], side, cost)
        for index, (side, cost) in enumerate(zip(sides, step_costs.tolist(), strict=True))
    )
    by_terrain: dict[str, float] = {}
    lines, spent = [f"From {ground.addresses.shown(cells[0])}:"], 0.0
    for number, step in enumerate(steps, start=1):
        spent += step.cost
        by_terrain[step.terrain] = by_terrain.get(step.terrain, 0) + step.cost
        ground_and_notes = "; ".join((step.terrain, *step.notes))
        lines.append(
            f"{number:4}. {step.direction:2} to {ground.addresses.shown(step.cell)}: "
            f"{step.cost:g} "
            f"({ground_and_notes}), {spent:g} so far"
        )
    shares = ", ".join(f"{terrain} {cost:g}" for terrain, cost in by_terrain.items())
    lines.append(f"{count_of(len(steps), 'step')}, cost {spent:g}" + f": {shares}" * bool(steps))
    explanation = Explanation("\n".join(lines))
    explanation.steps, explanation.by_terrain = steps, by_terrain
    return explanation


def _still_costs(ground: Ground, cells: Cells, step_costs: NDArray[np.float64]) -> bool:
    searcher = ground.dispatcher().searcher()
    with searcher.lock:
        searcher.heed(ground.occupants and ground.occupants.over_many_turns(ground.movement))
        present = [searcher.traffic.step_cost(*step) for step in pairwise(cells)]
    return np.allclose(present, step_costs, atol=0)


def _terrains_met(
    board: Board, movement: Movement, tile: Tile, entry_bit: int
) -> tuple[list[str], list[str]]:
    """Those of a tile that bear on a step into it, and those that the step pays to cross."""
    block = block_of(board, tile.cell)
    near = terrains_near(board, block.window, 1)
    sided = [each.name for each in near if each.kind == "side" or movement.follows_links_of(each)]
    entered = [name for name, mask in tile.terrain.items() if mask & entry_bit or name not in sided]
    paid = Crossings(board, movement, near, block).paid_sides()
    return entered, [each.name for each, sides in paid.items() if sides.item() & entry_bit]


def _explain_step(
    ground: Ground, source: Cell, cell: Cell, side: int, cost: float
) -> ExplainedStep:
    grid, movement, board = ground.grid, ground.movement, ground.board
    terrain, notes = "ground", []
    if board is not None:
        tile, entry_bit = board.tile(cell), 1 << grid.opposite_side(side)
        entered, crossed = _terrains_met(board, movement, tile, entry_bit)
        # A link that costs more than the step did was not taken.
        paid = cost / (movement.diagonal_cost if grid.is_diagonal(side) else 1) * (1 + 1e-9)
        entered = [name for name in entered if movement.link_costs.get(name, 0) <= paid]
        links = [name for name in entered if name in movement.link_costs]
        entered += [name for name in crossed if name not in entered]
        entered += name_obstacles(board, movement, tile)
        terrain = " + ".join(links or entered) or OPEN
        notes += [f"over {name}" for name in entered if links and name not in links]
        notes += [
            f"{name} {tile.attributes[name]}"
            for name in movement.attribute_costs
            if name in tile.attributes
        ]
        if movement.heeds_height:
            here, there = (
                float(board.tile(place).attributes.get(movement.height_attribute, 0))
                for place in (source, cell)
            )
            notes += [f"{'up' if there > here else 'down'} {abs(there - here):g}"] * (here != there)
    if grid.is_diagonal(side):
        notes.append("diagonal")
    if ground.is_in_zone(cell):
        notes.append("zone of control")
    return ExplainedStep(cell, grid.directions[side], terrain, tuple(notes), cost)
