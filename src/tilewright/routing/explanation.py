"""Explains a route's cost, step by step."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import OPEN, Board, Terrain, Tile
from tilewright.board.nearby import block_of, terrains_near
from tilewright.errors import InputError, count_of
from tilewright.grid import Cell, Cells
from tilewright.routing.context import QueryContext
from tilewright.routing.movement import Movement, depends_on_height, follows_links, link_cost
from tilewright.routing.pricing import Crossings, name_obstacles


class ExplainedStep(NamedTuple):
    """`terrain` is what the step paid for, and `notes` are the other rules that affected it."""

    cell: Cell
    direction: str
    terrain: str
    notes: tuple[str, ...]
    cost: float


class Explanation(str):
    """Text to print, with the same facts as `steps` and as the cost `by_terrain`."""

    steps: tuple[ExplainedStep, ...]
    by_terrain: dict[str, float]


def explain(context: QueryContext, cells: Cells, step_costs: NDArray[np.float64]) -> Explanation:
    sides = context.grid._sides_along(*cells.indices).tolist()
    if context.board is not None and not _has_same_costs(context, cells, step_costs):
        raise InputError("The map has changed under this route: find it again, then explain that.")
    steps = tuple(
        _explain_step(context, cells[index], cells[index + 1], side, cost)
        for index, (side, cost) in enumerate(zip(sides, step_costs.tolist(), strict=True))
    )
    by_terrain: dict[str, float] = {}
    lines, spent = [f"From {context.addresses.shown(cells[0])}:"], 0.0
    for number, step in enumerate(steps, start=1):
        spent += step.cost
        by_terrain[step.terrain] = by_terrain.get(step.terrain, 0) + step.cost
        ground_and_notes = "; ".join((step.terrain, *step.notes))
        lines.append(
            f"{number:4}. {step.direction:2} to {context.addresses.shown(step.cell)}: "
            f"{step.cost:g} "
            f"({ground_and_notes}), {spent:g} so far"
        )
    shares = ", ".join(f"{terrain} {cost:g}" for terrain, cost in by_terrain.items())
    total = f"{count_of(len(steps), 'step')}, cost {spent:g}"
    lines.append(f"{total}: {shares}" if steps else total)
    explanation = Explanation("\n".join(lines))
    explanation.steps, explanation.by_terrain = steps, by_terrain
    return explanation


def _has_same_costs(context: QueryContext, cells: Cells, step_costs: NDArray[np.float64]) -> bool:
    searcher = context.searcher()
    with searcher.lock:
        searcher.set_occupants(context.occupants and context.occupants.for_route(context.movement))
        present = [searcher.occupancy.step_cost(*step) for step in pairwise(cells)]
    return np.allclose(present, step_costs, atol=0)


def _terrains_met(
    board: Board, movement: Movement, tile: Tile, entry_bit: int
) -> tuple[list[Terrain], list[str]]:
    """The tile's terrains that affect a step into it, and the terrains that the step crosses."""
    block = block_of(board, tile.cell)
    near = terrains_near(board, block.window, 1)
    sided = [each for each in near if each.kind == "side" or follows_links(movement, each)]
    here = [each for each in near if each.name in tile.terrain]
    entered = [each for each in here if tile.terrain[each.name] & entry_bit or each not in sided]
    paid = Crossings(board, movement, near, block).paid_sides()
    return entered, [each.name for each, sides in paid.items() if sides.item() & entry_bit]


def _explain_step(
    context: QueryContext, source: Cell, cell: Cell, side: int, cost: float
) -> ExplainedStep:
    grid, movement, board = context.grid, context.movement, context.board
    terrain, notes = "ground", []
    if board is not None:
        tile, entry_bit = board.tile(cell), 1 << grid._opposite_side(side)
        met, crossed = _terrains_met(board, movement, tile, entry_bit)
        # A link that costs more than the step did was not taken.
        paid = cost / (movement.diagonal_cost if grid._is_diagonal(side) else 1) * (1 + 1e-9)
        along = {each.name: link_cost(movement, each) for each in met}
        entered = [name for name in along if (along[name] or 0) <= paid]
        links = [name for name in entered if along[name] is not None]
        entered += [name for name in crossed if name not in entered]
        entered += name_obstacles(board, movement, tile)
        terrain = " + ".join(links or entered) or OPEN
        notes += [f"over {name}" for name in entered if links and name not in links]
        notes += [
            f"{name} {tile.attributes[name]}"
            for name in movement.attribute_costs
            if name in tile.attributes
        ]
        if depends_on_height(movement):
            here, there = (
                float(board.tile(place).attributes.get(movement.height_attribute, 0))
                for place in (source, cell)
            )
            if here != there:
                notes.append(f"{'up' if there > here else 'down'} {abs(there - here):g}")
    if grid._is_diagonal(side):
        notes.append("diagonal")
    if context.is_in_zone(cell):
        notes.append("zone of control")
    return ExplainedStep(cell, grid.directions[side], terrain, tuple(notes), cost)
