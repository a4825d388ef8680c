"""The rules in plain Python, sharing no code or tables with the package."""

import heapq
import math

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


class Steps:
    """Every legal step of a map: `self.of[cell][next_cell]` is its cost."""

    def __init__(self, grid, movement, entry_cost, is_closed=lambda cell, way: False):
        self.grid = grid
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
        return cls(grid, movement, lambda cell, side: float(costs[cell]) or math.inf)

    @classmethod
    def on_board(cls, board, movement):
        grid = board.grid
        tiles = {cell: board.tile(cell) for cell in all_cells(grid)}

        def has(cell, terrain, side):
            return tiles[cell].terrain.get(terrain, 0) >> grid.directions.index(side) & 1

        def entry_cost(cell, side):
            cost = tiles[cell].attributes.get("entry_cost", 1) or math.inf
            for name in tiles[cell].terrain.keys() - {"fence", "ledge"}:
                if board.terrains[name].kind != "side" or has(cell, name, side):
                    cost += board.terrains[name].cost
            return min(cost, 1) if has(cell, "road", side) else cost

        def is_closed(cell, way):
            target = neighbors(grid, cell)[way]
            return (
                has(cell, "fence", way)
                or has(target, "fence", BACK[way])
                or has(target, "ledge", BACK[way])
            )

        return cls(grid, movement, entry_cost, is_closed)

    def cheapest_costs(self, start):
        best, queue = {}, [(0, start)]
        while queue:
            cost, cell = heapq.heappop(queue)
            if cell not in best:
                best[cell] = cost
                for target, step in self.of[cell].items():
                    heapq.heappush(queue, (cost + step, target))
        return best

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
