"""The rules in plain Python and SciPy, sharing no code or tables with the package."""

import math
from bisect import bisect_left
from collections import defaultdict
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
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
# Of the furniture that `maps.random_edit` puts down.
SOLID = ("pillar", "coffin")


@lru_cache(maxsize=4096)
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


@lru_cache(maxsize=4096)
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


class TileRules:
    """What the cells of a board, and the sides between them, mean to a mover of one cell."""

    def __init__(self, board, movement):
        self.grid, self.movement, self.terrains = board.grid, movement, board.terrains
        self.tiles = {cell: board.tile(cell) for cell in all_cells(self.grid)}
        self.around = {cell: neighbors(self.grid, cell) for cell in self.tiles}
        # The names of the terrains on each side of a cell, by (cell, side, kind of terrain).
        self.on_side = defaultdict(frozenset)
        for cell, tile in self.tiles.items():
            for name, mask in tile.terrain.items():
                for bit, side in enumerate(self.grid.directions):
                    if mask >> bit & 1:
                        self.on_side[cell, side, self.terrains[name].kind] |= {name}
        fences = [
            (cell, side, self.terrains[name].two_way)
            for (cell, side, kind), names in self.on_side.items()
            for name in names
            if kind == "side" and self._extra(name) == math.inf
        ]
        self.closed_entries = {(cell, side) for cell, side, _ in fences}
        self.closed_exits = {(cell, side) for cell, side, is_two_way in fences if is_two_way}
        self.has_crossings = any(kind != "area" for _, _, kind in self.on_side)
        self.own_costs = {cell: self._own_cost(cell) for cell in self.tiles}

    def cost(self, cell, side):
        """Of entering a cell by a side, before the factor for a diagonal."""
        cost = self.own_costs[cell]
        if self.has_crossings:
            cost += sum(map(self._extra, self._crossed(cell, side)))
        cost = min(cost, self.movement.cap) if cost < math.inf else cost
        return min([cost, *self._links(cell, side)])

    def is_bridge(self, cell, way):
        """A diagonal along a link passes anything that is not solid, and in a tunnel that too."""
        target = self.around[cell].get(way)
        if target is None or not self._links(cell, way) + self._links(target, BACK[way]):
            return False
        beside = [self.around[cell][one] for one in way]
        return any(map(self._is_solid, (cell, target))) or not any(map(self._is_solid, beside))

    def _extra(self, name):
        costs, other = self.movement.terrain_costs, self.movement.other_terrain_cost
        if name == "fence" and self.terrains[name].blocks_sight and costs.get("wall") == math.inf:
            other = math.inf
        return costs.get(name, self.terrains[name].cost if other is None else other)

    def _is_shut_out(self, cell):
        """Even a link does not lead in."""
        only_on = set(self.movement.only_on)
        is_barred = only_on and not self.tiles[cell].terrain.keys() & only_on
        return is_barred or self._obstacles(cell) == math.inf

    def _links(self, cell, side):
        names = self.on_side[cell, side, "line"] & self.movement.link_costs.keys()
        return [self.movement.link_costs[name] for name in names if not self._is_shut_out(cell)]

    def _is_walled(self, cell, way):
        other = self.around[cell].get(way)
        sides = self.on_side[cell, way, "side"]
        if other is not None:
            sides |= self.on_side[other, BACK[way], "side"]
        is_thin = any(
            self.terrains[name].impassable and self.terrains[name].blocks_sight for name in sides
        )
        return is_thin or (other is not None and "wall" in self.tiles[other].terrain)

    def _shuts_in(self, cell, way):
        other = self.tiles.get(self.around[cell].get(way))
        if other is None or "wall" in other.terrain:
            return True
        return (self.grid.is_hex or len(way) == 1) and bool(other.attributes.get("secret"))

    def _lines_from(self, cell):
        """Pairs of directions to take by turns: straight on, or a zigzag along a row or col."""
        lines = [(way, way) for way in self.grid.directions if self.grid.is_hex or len(way) == 1]
        if self.grid.is_hex:
            endless = type(self.grid)(6, 6, self.grid.layout)
            row, col = 2 + cell[0] % 2, 2 + cell[1] % 2
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                cells = [(row + down * step, col + right * step) for step in range(3)]
                lines.append(
                    tuple(
                        next(way for way in endless.directions if endless.neighbor(at, way) == to)
                        for at, to in pairwise(cells)
                    )
                )
        return lines

    def _spans_walls(self, cell, ways):
        ahead, first_end = self._secret_run(cell, ways)
        behind, last_end = self._secret_run(cell, (BACK[ways[1]], BACK[ways[0]]))
        is_wide_enough = ways[0] == ways[1] or ahead + 1 + behind >= 3
        return is_wide_enough and {first_end, last_end} in ({"wall"}, {"wall", "edge"})

    def _secret_run(self, cell, ways):
        """How many secret cells follow, and what ends them. These maps are too small for a hall."""
        for length in range(len(self.tiles)):
            if self._is_walled(cell, ways[length % 2]):
                return length, "wall"
            cell = self.around[cell].get(ways[length % 2])
            if cell is None:
                return length, "edge"
            if not self.tiles[cell].attributes.get("secret"):
                break
        return length, "floor"

    def _obstacles(self, cell):
        movement, (_, terrain, attributes, _) = self.movement, self.tiles[cell]
        cost = movement.furniture_cost if attributes.get("furniture") in SOLID else 0
        if not attributes.get("secret"):
            return cost
        walls = {way for way in self.grid.directions if self._is_walled(cell, way)}
        is_gap = any(self._spans_walls(cell, ways) for ways in self._lines_from(cell))
        ring = [self._shuts_in(cell, way) for way in self.grid.directions]
        runs = sum(is_shut and not ring[place - 1] for place, is_shut in enumerate(ring))
        is_gap |= runs > 1 and any(self.grid.is_hex or len(way) == 1 for way in walls)
        if is_gap or terrain.keys() & {"corridor", "door"}:
            own = movement.secret_corridor_cost
            cost += movement.terrain_costs.get("secret_door", 0) if own is None else own
        return cost

    def _is_solid(self, cell):
        return self._obstacles(cell) == math.inf or any(
            terrain.kind != "side"
            and terrain.blocks_sight
            and self._extra(terrain.name) == math.inf
            for terrain in map(self.terrains.get, self.tiles[cell].terrain)
        )

    def _own_cost(self, cell):
        _, terrain, attributes, _ = self.tiles[cell]
        cost = self.movement.base_cost * (attributes.get("entry_cost", 1) or math.inf)
        for name, rate in self.movement.attribute_costs.items():
            cost += rate * attributes.get(name, 0)
        cost += sum(self._extra(name) for name in terrain if self.terrains[name].kind != "side")
        return math.inf if self._is_shut_out(cell) else cost + self._obstacles(cell)

    def _between(self, cell, side):
        """The side terrains that bear on a step into a cell from its neighbor on that side."""
        source = self.around[cell].get(side)
        left = self.on_side[source, BACK[side], "side"] if source else ()
        entered = self.on_side[cell, side, "side"]
        return entered | {name for name in left if self.terrains[name].two_way}

    def _crossed(self, cell, side):
        """The terrains that a step pays for, besides those in the cell."""

        def passable(names):
            return {name for name in names if self._extra(name) < math.inf}

        direct = passable(self._between(cell, side))
        is_diagonal = self.grid.layout == "square" and len(side) == 2
        if not is_diagonal or side not in self.around[cell] or self.movement.diagonals == "never":
            return direct
        detours, lines = [], set()
        for one, two in (side, side[::-1]):
            corner = self.around[cell][one]
            met = self._between(cell, one) | self._between(corner, two)
            is_blocked = self.own_costs[corner] == math.inf and not any(
                self._links(corner, way) for way in SQUARE
            )
            paid = direct | passable(met)
            detours.append((met != passable(met), is_blocked, sum(map(self._extra, paid)), paid))
            across = "".join(sorted(BACK[one] + two, key="NSEW".index))
            lines |= self.on_side[corner, across, "line"]
        lines = {name for name in lines - self.tiles[cell].terrain.keys() if self._extra(name) > 0}
        return min(detours, key=lambda detour: detour[:3])[3] | lines


def _never(cell, way):
    return False


class Steps:
    """Every legal step of a map: `self.of[cell][next_cell]` is its cost."""

    def __init__(self, grid, movement, entry_cost, is_closed=_never, is_bridge=_never):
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
                    walkable = [
                        corner for corner in unfenced if corner in self.free or is_bridge(cell, way)
                    ]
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
        @cache
        def cost_of(cell):
            parts = body(grid, cell, movement.size)
            return max(float(costs[part]) or math.inf for part in parts) if parts else math.inf

        return cls(grid, movement, lambda cell, side: cost_of(cell))

    @classmethod
    def on_board(cls, board, movement):
        grid, rules = board.grid, TileRules(board, movement)
        tiles, around = rules.tiles, rules.around
        bodies = {cell: body(grid, cell, movement.size) for cell in tiles}
        heights = {cell: tile.attributes.get("height", 0) for cell, tile in tiles.items()}
        part_cost = cache(rules.cost)

        def rise(source, target):
            return heights[target] - heights[source]

        @cache
        def fits(cell):
            """Whether a unit there is on the map, and not astride a fence."""
            parts = bodies[cell]
            return parts is not None and not any(
                (part, way) in rules.closed_exits and other in parts
                for part in parts
                for way, other in around[part].items()
            )

        def entry_cost(cell, side):
            if not fits(cell):
                return math.inf
            cost = max([part_cost(part, side) for part in bodies[cell]])
            if side in around[cell]:
                up = rise(around[cell][side], cell)
                is_diagonal = grid.layout == "square" and len(side) == 2
                effort = max(up * movement.climb_cost, -up * movement.descent_cost)
                cost += effort / (movement.diagonal_cost if is_diagonal else 1)
            return cost

        @cache
        def is_closed(cell, way):
            target = around[cell][way]
            return (
                any((part, way) in rules.closed_exits for part in bodies[cell] or ())
                or any((part, BACK[way]) in rules.closed_entries for part in bodies[target] or ())
                or rise(cell, target) > movement.steepest_climb
            )

        def is_bridge(cell, way):
            return all(rules.is_bridge(part, way) for part in bodies[cell])

        return cls(grid, movement, entry_cost, is_closed, is_bridge)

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
        movement = self.movement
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

        priced = {
            cell: {to: price(cell, to, cost) for to, cost in steps.items() if is_allowed(cell, to)}
            for cell, steps in self.of.items()
        }
        return self.with_steps(priced, self.free - taken)

    def with_steps(self, steps, free):
        """The same map, with other steps and free cells."""
        other = object.__new__(Steps)
        other.grid, other.movement, other.of, other.free = self.grid, self.movement, steps, free
        return other

    @cached_property
    def _matrix(self):
        number = {cell: index for index, cell in enumerate(self.of)}
        edges = [(number[a], number[b], cost) for a in self.of for b, cost in self.of[a].items()]
        starts, ends, costs = zip(*edges, strict=True) if edges else ((), (), ())
        return sparse.csr_matrix((costs, (starts, ends)), (len(number),) * 2, float)

    def cheapest_costs(self, *sources, toward=False):
        """By SciPy's Dijkstra, for the cells that are reached."""
        cells, graph = list(self.of), self._matrix
        indices = list(map(cells.index, sources))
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
            front = sorted({to for cell in front for to in self.of[cell] if to not in labels})
            met = [cell for cell in front if cell in goals]
            labels.update(dict.fromkeys(met[:1] or front, label))
            if met:
                return labels, met[0]
        return labels, start if start in goals else None

    def trace_in_reading_order(self, labels, goal):
        route = [goal]
        while labels[route[-1]]:
            here = route[-1]
            around = neighbors(self.grid, here).values()
            lower = [cell for cell in around if labels.get(cell) == labels[here] - 1]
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
                    if cell not in labels:
                        labels[cell] = count
                        stack += joined[cell]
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
        """A line may graze on one side: it is clear if moving it a little to one side clears it."""
        steps = self.grid.distance(start, end)
        start, end = self.grid.to_axial(start), self.grid.to_axial(end)
        return not steps or any(self._passes(start, end, steps, hand) for hand in (-1, 1))

    def _passes(self, start, end, steps, hand):
        cells, times = self._cells_crossed(start, end, hand)
        if any(self._is_walled(*pair) for pair in pairwise(cells)):
            return False
        # It stands in one cell at each step of its length, and only cuts the corners of the rest.
        stops = [cells[bisect_left(times, Fraction(step, steps))] for step in range(steps + 1)]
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

        # Places count millionths of a cell, and the line is moved aside by a millionth of itself.
        line, unit = (end[0] - start[0], end[1] - start[1]), 10**6
        origin = (unit * start[0] - hand * line[1], unit * start[1] + hand * line[0])
        ahead = [(way, speed) for way in self.strides if (speed := dot(way, line)) > 0]
        cells, times = [start], []
        while cells[-1] != end:
            place = (unit * cells[-1][0] - origin[0], unit * cells[-1][1] - origin[1])
            time, stride = min(
                (Fraction(unit * (dot(way, way) // 2) + dot(way, place), unit * speed), way)
                for way, speed in ahead
            )
            cells.append((cells[-1][0] + stride[0], cells[-1][1] + stride[1]))
            times.append(time)
        return cells, times

    def _is_walled(self, first, second):
        return frozenset((first, second)) in self.walls

    def _is_opaque(self, axial):
        cell = self.grid.from_axial(axial)
        return cell not in self.grid or not self.clear[cell]


class LinesOverHeights(Lines):
    """The same from `eye` above the `ground`, in exact fractions.

    `ground` and `cover` have a height for each cell. `sides` has two neighbors and a height each.
    """

    def __init__(self, grid, ground, cover, sides, eye):
        super().__init__(grid, None)
        self.eye = eye
        self.ground = {grid.to_axial(cell): ground[cell] for cell in all_cells(grid)}
        self.cover = {grid.to_axial(cell): cover[cell] for cell in all_cells(grid)}
        self.sides = defaultdict(int)
        for *cells, height in sides:
            pair = frozenset(map(grid.to_axial, cells))
            self.sides[pair] = max(self.sides[pair], height)
        self.corners = [] if grid.is_hex else [(1, 1), (1, -1)]
        self.edges = {
            tuple(sorted([(q, r), (q + right, r + down)])): (right, down) in self.corners
            for q, r in self.ground
            for right, down in self.strides + self.corners
        }

    def is_clear(self, start, end):
        ends = self.grid.to_axial(start), self.grid.to_axial(end)
        is_above = all(self._level(*ends, share) >= top for share, top in self._profile(*ends))
        return is_above and super().is_clear(start, end)

    def _level(self, start, end, share):
        return self.ground[start] * (1 - share) + self.ground[end] * share + self.eye

    def _passes(self, start, end, steps, hand):
        level = partial(self._level, start, end)
        cells, times = self._cells_crossed(start, end, hand)
        stops = [cells[bisect_left(times, Fraction(step, steps))] for step in range(steps + 1)]
        for step, (source, target) in enumerate(pairwise(stops), start=1):
            if target != end and self._top(target) > level(Fraction(step, steps)):
                return False
            way = cells[cells.index(source) : cells.index(target) + 1]
            if self._top_of_step(way) > level(Fraction(2 * step - 1, 2 * steps)):
                return False
        return True

    def _profile(self, start, end):
        """The ground's height wherever the line crosses the edge between two neighbors' centers."""

        def cross(a, b, c, d):
            return (b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0])

        for (a, b), is_corner in self.edges.items():
            if not (turn := cross(start, end, a, b)):
                continue
            of_line, of_edge = cross(start, a, a, b), cross(start, a, start, end)
            if not (0 < of_line * turn < turn**2 and 0 <= of_edge * turn <= turn**2):
                continue
            share, part = Fraction(of_line, turn), Fraction(of_edge, turn)
            heights = [self.ground[cell] for cell in (a, b) if cell in self.ground]
            if is_corner:
                yield share, min(heights)
            else:
                yield share, self._height_at(a, b) * (1 - part) + self._height_at(b, a) * part

    def _height_at(self, cell, neighbor):
        """Off the map, a slope that falls from within to `neighbor` goes on falling."""
        if cell in self.ground:
            return self.ground[cell]
        edge, within = self.ground[neighbor], (2 * neighbor[0] - cell[0], 2 * neighbor[1] - cell[1])
        return min(edge, 2 * edge - self.ground.get(within, edge))

    def _top_of_step(self, way):
        source, cut, target = way[0], way[1], way[-1]
        tops = [self._top_of_side(*pair) for pair in pairwise(way)]
        direct = self._top_of_side(source, target)
        if cut != target and self.grid.is_hex:
            tops.append(min(self._top(cut), direct))
        elif cut != target:
            other = (source[0] + target[0] - cut[0], source[1] + target[1] - cut[1])
            around = self._top_of_side(source, other), self._top_of_side(other, target)
            tops += [direct, min(self._top(cut), max(self._top(other), *around))]
        return max(tops)

    def _top(self, cell):
        if cell not in self.ground:
            return math.inf
        return self.ground[cell] + self.cover[cell] if self.cover[cell] else -math.inf

    def _top_of_side(self, *pair):
        if frozenset(pair) not in self.sides:
            return -math.inf
        return max(self.ground[cell] for cell in pair) + self.sides[frozenset(pair)]
