"""The rules for many units, in plain Python."""

from itertools import pairwise, product

from tests.support.reference import body, neighbors

DIAGONALS = ("NE", "SE", "SW", "NW")


def as_cells(array):
    return [tuple(map(tuple, configuration)) for configuration in array.tolist()]


def collision(grid, size, before, after):
    """What goes wrong between two configurations, if anything."""
    strides = [
        stride
        for cell, target in zip(before, after, strict=True)
        for stride in zip(body(grid, cell, size), body(grid, target, size), strict=True)
    ]
    if len({target for _, target in strides}) < len(strides):
        return "a shared cell"
    moved = {(cell, target) for cell, target in strides if cell != target}
    if any((target, cell) in moved for cell, target in moved):
        return "a swap"
    for cell, target in moved if grid.layout == "square" else ():
        around = neighbors(grid, cell)
        for way in DIAGONALS:
            if around.get(way) == target:
                sides = around[way[0]], around[way[1]]
                if sides in moved or sides[::-1] in moved:
                    return "a crossing"
    return None


def check_moves(steps, configurations):
    for tick, (before, after) in enumerate(pairwise(configurations)):
        for cell, target in zip(before, after, strict=True):
            assert cell == target or target in steps.of[cell], f"{cell} to {target} at {tick}"
        assert collision(steps.grid, steps.movement.size, before, after) is None, f"at {tick}"


def successors(steps, configuration):
    options = product(*([cell, *steps.of[cell]] for cell in configuration))
    size = steps.movement.size
    return (after for after in options if collision(steps.grid, size, configuration, after) is None)


def has_plan(steps, starts, goals):
    """By trying every configuration."""
    seen, waiting = {tuple(starts)}, [tuple(starts)]
    while waiting and tuple(goals) not in seen:
        new = set(successors(steps, waiting.pop())) - seen
        seen |= new
        waiting += new
    return tuple(goals) in seen


def places_apart(random, steps, count):
    """Up to `count` cells on which units do not overlap."""
    if steps.grid.wrap != "none" and min(steps.grid.shape) < 2 * steps.movement.size - 1:
        return []  # a unit would meet itself around the map
    chosen, cells = [], sorted(steps.free)
    for index in random.permutation(len(cells)):
        configuration = [*chosen, cells[index]]
        if len(chosen) < count and not collision(
            steps.grid, steps.movement.size, configuration, configuration
        ):
            chosen = configuration
    return chosen
