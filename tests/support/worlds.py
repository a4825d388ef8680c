"""Plain loops over a world's tiles, which check what every world promises."""

import random
from collections import defaultdict

import numpy as np

import tilewright as tw

RIVERS = ("river", "super_river")
PEAKS = ("mountains", "alpine")


def cells_of(board, *terrains):
    return {tuple(cell) for name in terrains for cell in np.argwhere(board.masks(name)).tolist()}


def linked(board, cell, *terrains):
    """The cells that a line leads to from here, with None for the way off the map."""
    masks = [int(board.masks(name)[cell]) for name in terrains]
    sides = sorted(side for mask in masks if mask for side in board.grid.sides(mask))
    return [board.grid.neighbor(cell, side) for side in sides]


def spread(start, neighbors):
    seen, frontier = {start}, [start]
    while frontier:
        for other in neighbors(frontier.pop()):
            if other not in seen:
                seen.add(other)
                frontier.append(other)
    return seen


def landmasses(board):
    return pieces(board, set(np.ndindex(board.shape)) - cells_of(board, "water"))


def assert_rivers_run_down(board):
    height, water = board.attribute("height"), cells_of(board, "water")
    rivers = cells_of(board, *RIVERS)
    assert not rivers & water
    for cell in rivers:
        ways = linked(board, cell, *RIVERS)
        down = [way for way in ways if way is None or height[way] < height[cell]]
        assert len(down) == 1, f"The river at {cell} needs exactly one way down"
        assert down[0] is None or down[0] in rivers or down[0] in water
        if board.masks("super_river")[cell] and down[0] in rivers:
            assert board.masks("super_river")[down[0]], "A super river never shrinks"


def assert_roads_join_towns(board):
    towns = set(board.markers.get("town", ()))
    for land in landmasses(board):
        if here := sorted(towns & land):
            assert spread(here[0], lambda cell: linked(board, cell, "road")) >= set(here)
    roads = cells_of(board, "road")
    assert not roads & cells_of(board, "water", "alpine")
    for cell in roads:
        ways = linked(board, cell, "road")
        assert len(ways) > 1 or cell in towns, f"The road at {cell} leads nowhere"
        assert not any(set(ways) & set(linked(board, way, "road")) for way in ways), "A triangle"
    for bridge in roads & cells_of(board, *RIVERS):
        first, second = board.grid.sides(int(board.masks("road")[bridge]))
        assert board.grid.opposite(first) == second
        assert not set(linked(board, bridge, "road")) & set(linked(board, bridge, *RIVERS))


def pieces(board, cells):
    """The connected parts of a set of cells."""
    found = []
    while left := cells.difference(*found):
        found.append(spread(min(left), lambda cell: cells & set(board.grid.neighbors(cell))))
    return found


def river_sides(board):
    """Each side with a river, as the set of its two hexes."""
    grid, masks = board.grid, board.masks("side_river")
    return {
        frozenset((cell, grid.neighbor(cell, side)))
        for cell in cells_of(board, "side_river")
        for side in grid.sides(int(masks[cell]))
    }


def river_corners(board):
    """The graph of those sides. A corner is a set of three hexes, with None for one off the map."""
    graph = defaultdict(list)
    for side in river_sides(board):
        first, second = (set(board.grid.neighbors(cell)) for cell in side)
        one, other = (side | {third} for third in [*(first & second), None, None][:2])
        graph[one].append(other)
        graph[other].append(one)
    return graph


def assert_side_rivers_run_down(board):
    height, water = board.attribute("height"), cells_of(board, "water")
    for side in river_sides(board):
        assert not side & water
        assert side <= cells_of(board, "side_river")

    def level(corner):
        return -1 if None in corner else sum(int(height[cell]) for cell in corner)

    for corner, others in river_corners(board).items():
        if None not in corner and not corner & water:
            down = [other for other in others if level(other) < level(corner)]
            assert len(down) == 1, f"The river at {set(corner)} needs exactly one way down"


def territories(board):
    found = defaultdict(set)
    for cell in map(tuple, np.argwhere(board.has_attribute("country")).tolist()):
        found[board.attribute("country")[cell]].add(cell)
    return found


def assert_countries_share_the_land(board, count):
    lands = territories(board)
    assert len(lands) == count
    assert set().union(*lands.values()) == set(np.ndindex(board.shape)) - cells_of(board, "water")
    castles = {
        cell for cell in board.markers["town"] if board.attribute("fortification")[cell] == 3
    }
    whole_islands = landmasses(board)
    for name, land in lands.items():
        assert len(land & castles) == 1, f"{name} needs one capital"
        for piece in pieces(board, land):
            assert piece & castles or piece in whole_islands, f"{name} has an exclave"


def assert_sites_can_be_visited(board, count):
    assert len({place.cell for place in board.places}) == len(board.places) == count
    reach = tw.Router(board).field([*board.markers.get("town", ()), *board.markers["start"]])
    for place in board.places:
        assert place.cell in reach
        assert place.icon
        assert place.note
        assert not board.tile(place.cell).markers
        assert not {"urban", "water", *RIVERS} & set(board.tile(place.cell).terrain)


def assert_coherent(board):
    options = board.recipe.options
    assert tw.check(board) == []
    assert board.markers["start"] != board.markers["goal"]
    assert_rivers_run_down(board)
    assert_side_rivers_run_down(board)
    assert_roads_join_towns(board)
    if options["countries"]:
        assert_countries_share_the_land(board, options["countries"])
    assert_sites_can_be_visited(board, options["sites"])
    towns = [board.attribute("name")[cell] for cell in board.markers.get("town", ())]
    names = [*towns, *territories(board), *(place.name for place in board.places)]
    assert len(set(names)) == len(names)


def hills_and_dales(seed, shape=(40, 60)):
    """Smooth heights, as a sum of waves. They are rounded, to be the same on every machine."""
    rng, (ys, xs) = random.Random(seed), np.indices(shape) / max(shape)
    waves = [[rng.uniform(-14, 14) for _ in range(3)] for _ in range(9)]
    return np.rint(100 * sum(np.sin(a * xs + b * ys + c) for a, b, c in waves)) + 1000


def rough_board(seed, rows=24, cols=36, layout="even-q"):
    """Blobs of sea, mountains, forest and desert."""
    board = tw.Board(tw.Grid(rows, cols, layout))
    heights, wetness = (hills_and_dales(seed + n, board.shape) - 1000 for n in (0, 1000))
    with board.edit() as edit:
        edit.paint("water", heights < -60)
        edit.paint("mountains", heights > 290)
        is_plain = (heights >= -60) & (heights <= 290)
        edit.paint("forest", is_plain & (wetness > 200))
        edit.paint("sand", is_plain & (wetness < -260))
    return board


def detailed_board():
    """An island with a range, a river that stops short, a road, two towns and a secret place."""
    board = tw.Board(tw.Grid(24, 36, "odd-r"), terrains=[tw.Terrain("heath", cost=0.5)])
    grid = board.grid
    with board.edit() as edit:
        island = {*grid.disk((12, 13), 10), *grid.disk((11, 24), 8)}
        edit.paint("water", sorted(set(np.ndindex(grid.shape)) - island))
        edit.paint("mountains", [*grid.line((6, 15), (15, 19)), *grid.line((6, 16), (15, 20))])
        edit.paint("forest", grid.disk((8, 10), 2))
        edit.paint("heath", grid.disk((8, 26), 2))
        edit.link("river", grid.line((11, 15), (14, 7)))
        edit.link("road", grid.line((9, 13), (18, 12)))
        edit.paint("urban", [(18, 12), (14, 26)])
        edit.set_attribute("name", (18, 12), "Oldbury")
        edit.add_place((17, 16), "Ash Tower", icon="tower", note="A lich sleeps.", secret=True)
        edit.set_title("The Marches")
    return board


def any_options(seed):
    """A mix of the options that shape a world, on a map large enough for all of them."""
    rng = random.Random(seed)
    options = {
        "rows": rng.randint(24, 36),
        "cols": 2 * rng.randint(18, 26),
        "layout": rng.choice(["even-q", "odd-q", "even-r", "odd-r"]),
        "wrap": rng.choice(["none", "cols"]),
        "climate": rng.choice(["temperate", "temperate", "arctic", "desert", "tropical"]),
        "rivers": rng.choice(["centers", "sides"]),
        "wind": rng.choice(["west", "east", "north", "south"]),
        "countries": rng.choice([0, 1, 3]),
        "sites": rng.choice([0, 1, 12]),
    }
    ground = rng.choice(["continent", "islands", "inland", "sketch", "heightmap", "both"])
    if ground in ("sketch", "both"):
        options["sketch"] = rough_board(seed, layout=rng.choice(["square", "odd-r"]))
    if ground in ("heightmap", "both"):
        options["heightmap"] = hills_and_dales(seed + 1)
    return options if len(options) > 9 else options | {"shape": ground}
