"""The rules in plain Python and SciPy, sharing no code or tables with the package."""

import copy
import math
from fractions import Fraction
from itertools import pairwise

from scipy import sparse
from scipy.sparse import csgraph

SQUARE = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
# In doubled coordinates: half cells along the stagger.
FLAT = {"N": (-2, 0), "NE": (-1, 1), "SE": (1, 1), "S": (2, 0), "SW": (1, -1), "NW": (-1, -1)}
POINTY = {"NE": (-1, 1), "E": (0, 2), "SE": (1, 1), "SW": (1, -1), "W": (0, -2), "NW": (-1, -1)}
BACK = dict(zip(SQUARE, ["S", "SW", "W", "NW", "N", "NE", "E", "SE"], strict=True))


def neighbors(grid, cell):
    """The cell in each direction that has one, clockwise from north."""
    row, col = cell
    parity = 1 if grid.layout.startswith("odd") else 0

    def shift(line):
        return int(line % 2 == parity)

    if grid.layout == "square":
        around = {name: (row + down, col + right) for name, (down, right) in SQUARE.items()}
    elif grid.layout.endswith("q"):
        around = {
            name: ((2 * row + shift(col) + down - shift(col + right)) // 2, col + right)
            for name, (down, right) in FLAT.items()
        }
    else:
        around = {
            name: (row + down, (2 * col + shift(row) + right - shift(row + down)) // 2)
            for name, (down, right) in POINTY.items()
        }
    found = {}
    for name, (row, col) in around.items():
        if grid.wrap in ("rows", "both"):
            row %= grid.rows
        if grid.wrap in ("cols", "both"):
            col %= grid.cols
        if 0 <= row < grid.rows and 0 <= col < grid.cols:
            found[name] = (row, col)
    return found


def all_cells(grid):
    return [(row, col) for row in range(grid.rows) for col in range(grid.cols)]


def body(grid, cell, size):
    """The cells that a unit covers, or None if some would be off the map."""
    cells = [cell]
    ways = ("E", "S") if grid.layout == "square" else grid.directions
    for round_of_ways in [[way] for way in ways] if grid.layout == "square" else [ways]:
        for _ in range(size - 1):
            cells += [neighbors(grid, part).get(way) for part in cells for way in round_of_ways]
            if None in cells:
                return None
            cells = list(dict.fromkeys(cells))
    return cells


class Steps:
    """Every legal step of a map: `self.of[cell][next_cell]` is its cost."""

    def __init__(self, grid, movement, entry_cost, is_closed=lambda cell, way: False):
        self.grid, self.movement = grid, movement
        cells = all_cells(grid)
        around = {cell: neighbors(grid, cell) for cell in cells}
        self.free = {
            cell for cell in cells if any(entry_cost(cell, s) < math.inf for s in grid.directions)
        }
        self.of = {cell: {} for cell in cells}
        for cell in self.free:
            for way, target in around[cell].items():
                cost = entry_cost(target, BACK[way])
                if cost == math.inf or is_closed(cell, way):
                    continue
                if grid.layout == "square" and len(way) == 2:
                    detours = [(around[cell][one], one, two) for one, two in (way, way[::-1])]
                    unfenced = [
                        corner
                        for corner, one, two in detours
                        if not is_closed(cell, one) and not is_closed(corner, two)
                    ]
                    walkable = [corner for corner in unfenced if corner in self.free]
                    allowed = {
                        "clear": len(walkable) == 2,
                        "corner": len(walkable) >= 1,
                        "always": len(unfenced) >= 1,
                        "never": False,
                    }
                    if not allowed[movement.diagonals]:
                        continue
                    cost *= movement.diagonal_cost
                self.of[cell][target] = cost

    @classmethod
    def on_array(cls, grid, movement, costs):
        def entry_cost(cell, side):
            parts = body(grid, cell, movement.size)
            return max(float(costs[part]) or math.inf for part in parts) if parts else math.inf

        return cls(grid, movement, entry_cost)

    @classmethod
    def on_board(cls, board, movement):
        grid = board.grid
        tiles = {cell: board.tile(cell) for cell in all_cells(grid)}
        around = {cell: neighbors(grid, cell) for cell in tiles}
        bodies = {cell: body(grid, cell, movement.size) for cell in tiles}

        def has(cell, terrain, side):
            return tiles[cell].terrain.get(terrain, 0) >> grid.directions.index(side) & 1

        def extra(name):
            other = movement.other_terrain_cost
            usual = board.terrains[name].cost if other is None else other
            return movement.terrain_costs.get(name, usual)

        def closes(cell, terrain, side):
            return has(cell, terrain, side) and extra(terrain) == math.inf

        def tile_cost(cell, side):
            terrain, attributes = tiles[cell].terrain, tiles[cell].attributes
            cost = movement.base_cost * (attributes.get("entry_cost", 1) or math.inf)
            for name, rate in movement.attribute_costs.items():
                cost += rate * attributes.get(name, 0)
            for name in terrain:
                is_side = board.terrains[name].kind == "side"
                if not is_side or (has(cell, name, side) and extra(name) < math.inf):
                    cost += extra(name)
            if movement.only_on and not terrain.keys() & set(movement.only_on):
                return math.inf
            cost = min(cost, movement.cap) if cost < math.inf else cost
            links = [price for name, price in movement.link_costs.items() if has(cell, name, side)]
            return min([cost, *links])

        def rise(source, target):
            return tiles[target].attributes.get("height", 0) - tiles[source].attributes.get(
                "height", 0
            )

        def entry_cost(cell, side):
            parts = bodies[cell]
            if parts is None or any(
                closes(part, "fence", way) and other in parts
                for part in parts
                for way, other in around[part].items()
            ):
                return math.inf
            cost = max(tile_cost(part, side) for part in parts)
            if side in around[cell]:
                up = rise(around[cell][side], cell)
                is_diagonal = grid.layout == "square" and len(side) == 2
                effort = max(up * movement.climb_cost, -up * movement.descent_cost)
                cost += effort / (movement.diagonal_cost if is_diagonal else 1)
            return cost

        def is_closed(cell, way):
            target = around[cell][way]
            return (
                any(closes(part, "fence", way) for part in bodies[cell] or ())
                or any(
                    closes(part, name, BACK[way])
                    for part in bodies[target] or ()
                    for name in ("fence", "ledge")
                )
                or rise(cell, target) > movement.steepest_climb
            )

        return cls(grid, movement, entry_cost, is_closed)

    def beside(self, cell):
        """The neighbors that count as next to a cell for this mover."""
        is_four_way = self.grid.layout == "square" and self.movement.diagonals == "never"
        return {
            c for way, c in neighbors(self.grid, cell).items() if len(way) == 1 or not is_four_way
        }

    def covering(self, cells):
        size = self.movement.size
        return {place for place in self.free if set(body(self.grid, place, size)) & set(cells)}

    def among(self, start, avoid, enemies, one_turn=True):
        """The same steps, for a mover that sets out from `start` among other units."""
        movement, crowded = self.movement, copy.copy(self)
        own = set(body(self.grid, start, movement.size) or ())
        taken = self.covering({*avoid, *enemies} - own) - {start}
        zones = self.covering({cell for enemy in enemies for cell in self.beside(enemy)})

        def price(cell, target, cost):
            is_diagonal = (
                self.grid.layout == "square" and cell[0] != target[0] and cell[1] != target[1]
            )
            factor = movement.diagonal_cost if is_diagonal else 1
            if movement.zones == "dearer" and target in zones:
                return max(cost, min(cost + movement.zone_cost * factor, movement.cap * factor))
            return cost

        def is_allowed(cell, target):
            is_held = {
                "stop": one_turn and cell != start,
                "no-sliding": target in zones,
                "dearer": False,
            }
            return target not in taken and not (cell in zones and is_held[movement.zones])

        crowded.free = self.free - taken
        crowded.of = {
            cell: {to: price(cell, to, cost) for to, cost in steps.items() if is_allowed(cell, to)}
            for cell, steps in self.of.items()
        }
        return crowded

    def cheapest_costs(self, *sources, toward=False):
        """By SciPy's Dijkstra, for the cells that are reached."""
        cells = list(self.of)
        number = {cell: index for index, cell in enumerate(cells)}
        edges = [(number[a], number[b], cost) for a in cells for b, cost in self.of[a].items()]
        starts, ends, costs = zip(*edges, strict=True) if edges else ((), (), ())
        graph = sparse.csr_matrix((costs, (starts, ends)), (len(cells),) * 2, float)
        indices = [number[source] for source in sources]
        best = csgraph.dijkstra(graph.T if toward else graph, indices=indices, min_only=True)
        return {
            cell: cost for cell, cost in zip(cells, best.tolist(), strict=True) if cost < math.inf
        }

    def cost_along(self, cells):
        """Raises KeyError at an illegal step."""
        return sum(self.of[cells[index]][cells[index + 1]] for index in range(len(cells) - 1))

    def wave(self, start, goals=()):
        """The labels at the moment of stopping, and the goal that was met."""
        labels, front = {start: 0}, [start]
        while front and start not in goals:
            label = labels[front[0]] + 1
            front = sorted({cell for source in front for cell in self.of[source]} - labels.keys())
            met = [cell for cell in front if cell in goals]
            labels.update(dict.fromkeys(met[:1] or front, label))
            if met:
                return labels, met[0]
        return labels, start if start in goals else None

    def trace_in_reading_order(self, labels, goal):
        route = [goal]
        while labels[route[-1]]:
            here = route[-1]
            lower = [cell for cell in labels if labels[cell] == labels[here] - 1]
            route.append(min(cell for cell in lower if here in self.of[cell]))
        return route[::-1]

    def regions(self):
        joined = {cell: set(targets) for cell, targets in self.of.items()}
        for cell, targets in self.of.items():
            for target in targets:
                joined[target].add(cell)
        labels, count = {}, 0
        for seed in sorted(self.free):
            if seed not in labels:
                count += 1
                stack = [seed]
                while stack:
                    cell = stack.pop()
                    labels[cell] = count
                    stack += joined[cell] - labels.keys()
        return labels


class Lines:
    """Lines of sight between the centers of cells, followed exactly, on a map with no seam.

    `opaque_sides` holds pairs of neighbors, in either order.
    """

    def __init__(self, grid, clear, opaque_sides=()):
        self.grid, self.clear = grid, clear
        self.walls = {frozenset(map(grid.to_axial, pair)) for pair in opaque_sides}
        self.strides = [(1, 0), (0, 1), (-1, 0), (0, -1)]
        if grid.is_hex:
            self.strides += [(1, -1), (-1, 1)]

    def is_clear(self, start, end):
        """A line may graze on one hand: it is clear if it is so when moved a little to a side."""
        steps = self.grid.distance(start, end)
        start, end = self.grid.to_axial(start), self.grid.to_axial(end)
        return not steps or any(self._passes(start, end, steps, hand) for hand in (-1, 1))

    def _passes(self, start, end, steps, hand):
        cells, times = self._cells_crossed(start, end, hand)
        if any(self._is_walled(*pair) for pair in pairwise(cells)):
            return False
        # It stands in one cell at each step of its length, and only cuts the corners of the rest.
        stops = [
            cells[sum(time < Fraction(step, steps) for time in times)] for step in range(steps + 1)
        ]
        if any(map(self._is_opaque, stops[1:-1])):
            return False
        for source, target in pairwise(stops):
            cut = cells[cells.index(source) + 1]
            if self.grid.is_hex:
                is_other_way_shut = self._is_walled(source, target)
            elif self._is_walled(source, target):  # the corner itself is flagged
                return False
            else:
                other = (source[0] + target[0] - cut[0], source[1] + target[1] - cut[1])
                is_other_way_shut = (
                    self._is_opaque(other)
                    or self._is_walled(source, other)
                    or self._is_walled(other, target)
                )
            if cut != target and self._is_opaque(cut) and is_other_way_shut:
                return False
        return True

    def _cells_crossed(self, start, end, hand):
        """The cells in order, and the share of the line at which each but the last is left."""

        def dot(a, b):
            return 2 * (a[0] * b[0] + a[1] * b[1]) + self.grid.is_hex * (a[0] * b[1] + a[1] * b[0])

        line, nudge = (end[0] - start[0], end[1] - start[1]), Fraction(hand, 10**6)
        origin = (start[0] - nudge * line[1], start[1] + nudge * line[0])
        cells, times = [start], []
        while cells[-1] != end:
            place = (cells[-1][0] - origin[0], cells[-1][1] - origin[1])
            time, stride = min(
                ((dot(stride, stride) // 2 + dot(stride, place)) / dot(stride, line), stride)
                for stride in self.strides
                if dot(stride, line) > 0
            )
            cells.append((cells[-1][0] + stride[0], cells[-1][1] + stride[1]))
            times.append(time)
        return cells, times

    def _is_walled(self, first, second):
        return frozenset((first, second)) in self.walls

    def _is_opaque(self, axial):
        cell = self.grid.from_axial(axial)
        return cell not in self.grid or not self.clear[cell]
