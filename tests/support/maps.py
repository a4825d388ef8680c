"""Maps for tests: drawn as text, or drawn at random."""

import math
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

import tilewright as tw
from tilewright.board.terrain import THIN_WALL

LAYOUTS = ["square", "even-q", "odd-q", "even-r", "odd-r"]
HEX_LAYOUTS = LAYOUTS[1:]
RULES = ["clear", "corner", "always", "never"]
FOUR_WAY = tw.Movement(diagonals="never")


def costs_from(drawing):
    """Rows are split by "/". "#" is a wall, a digit is a cost, and anything else costs 1."""
    return np.array(
        [
            [0 if symbol == "#" else int(symbol) if symbol.isdigit() else 1 for symbol in row]
            for row in drawing.split("/")
        ]
    )


def board_from(drawing, layout="square", **markers):
    """The same as a board. Keywords name the marker that a letter stands for."""
    symbols = np.array([list(row) for row in drawing.split("/")])
    board = tw.Board(tw.Grid(*symbols.shape, layout))
    with board.edit() as edit:
        edit.paint("wall", symbols == "#")
        for letter, name in {"S": "start", "G": "goal", **markers}.items():
            edit.mark(name, symbols == letter)
    return board


randoms = st.integers(0, 2**32).map(np.random.default_rng)
movements = st.builds(
    tw.Movement,
    diagonals=st.sampled_from(RULES),
    diagonal_cost=st.sampled_from([math.sqrt(2), math.sqrt(2), 1, 1, 1.5, 2, 0.5, 3]),
)


def random_movement(random):
    """A preset, with some of its rules changed at random."""
    choices = {
        "diagonals": RULES,
        "diagonal_cost": [1, 1, 1.5, 0.5, 3],
        "size": [2, 2, 3],
        "terrain_costs": [{"forest": -0.25, "water": 4}, {"fence": 2, "hills": math.inf}],
        "furniture_cost": [0, 1.5],
        "secret_corridor_cost": [2, math.inf],
        "attribute_costs": [{"mud": 1.5}],
        "cap": [2, 4],
        "link_costs": [{}, {"road": 0.5, "river": 2}],
        "climb_cost": [1, 0.3],
        "descent_cost": [0.5],
        "steepest_climb": [1],
        "zones": ["stop", "no-sliding"],
        "zone_cost": [0.5, 7],
    }
    changes = {
        key: values[random.integers(len(values))]
        for key, values in choices.items()
        if random.random() < (0.5 if key in ("diagonals", "zones") else 0.2)
    }
    preset = random.choice([*tw.MOVEMENTS, *["standard", "king", "foot", "motorized"] * 3])
    return replace(tw.MOVEMENTS[preset], **changes)


def random_grid(random, longest=20, layouts=("square", "square", *LAYOUTS), wraps=True):
    """Mostly oblong, down to a single row or column, and wrapped one time in four."""
    rows, cols = random.integers(1, longest + 1, 2).tolist()
    wrap = "none"
    if wraps and random.random() < 0.25:
        wrap = str(random.choice(["rows", "cols", "both"]))
    try:
        return tw.Grid(rows, cols, str(random.choice(layouts)), wrap)
    except tw.InputError:
        return random_grid(random, longest, layouts, wraps)


def random_cell(random, grid):
    """One time in three it lies on an edge."""
    return tuple(
        int(random.choice([0, size - 1]) if random.random() < 0.2 else random.integers(size))
        for size in grid.shape
    )


def random_walls(random, shape):
    """Specks, long bars, or both."""
    is_wall = random.random(shape) < random.choice([0, 0, 0.02, 0.1, 0.25, 0.4])
    for _ in range(random.integers(0, 8)):
        row, col = random.integers(shape[0]), random.integers(shape[1])
        height, width = random.permutation(
            [random.integers(1, 3), random.integers(1, max(shape) + 1)]
        )
        is_wall[row : row + height, col : col + width] = True
    return is_wall


def random_costs(random, shape):
    kinds = [
        np.ones(shape),
        np.full(shape, 0.3),
        random.integers(1, 5, shape),
        np.where(random.random(shape) < 0.1, 300, 1),
        random.choice([0.5, 1.25, 0.3], shape),
        random.uniform(0.5, 3, shape),
        10 ** random.uniform(-6, 12, shape),
    ]
    return np.where(random_walls(random, shape), 0, kinds[random.integers(len(kinds))])


def random_edit(random, edit, grid):
    """Make one change of any kind that affects movement."""
    cell = random_cell(random, grid)
    blob = grid.disk(cell, int(random.integers(0, 2)))
    chain = grid.line(cell, random_cell(random, grid))
    area = str(random.choice(["wall", "wall", "water", "forest", "hills", "door"]))
    line = str(random.choice(["road", "road", "river", "super_river", "rail"]))
    side = str(random.choice(["fence", "ledge", "escarpment"]))
    changes = [
        lambda: edit.paint(area, blob),
        lambda: edit.paint(area, chain),
        lambda: edit.paint(area, random.random(grid.shape) < 0.1),
        lambda: edit.link(line, chain),
        lambda: edit.unlink(line, chain),
        lambda: edit.set_mask(side, chain, int(random.integers(1, grid.center_mask + 1))),
        lambda: edit.set_mask(side, cell, str(random.choice(grid.directions))),
        lambda: edit.erase(str(random.choice([area, line, side])), chain),
        lambda: edit.paint("open", blob),
        lambda: edit.set_attribute(
            str(random.choice(["height", "mud"])), blob, int(random.integers(4))
        ),
        lambda: edit.set_attribute("entry_cost", blob, [0, 0.5, 3][random.integers(3)]),
    ]
    changes[random.integers(len(changes))]()


STREAM = tw.Terrain("stream", "side", cost=2, two_way=True)


def random_crossing(random, edit, grid):
    """Make one change among those whose effect depends on the cells around, densely."""
    cell = random_cell(random, grid)
    chain = grid.line(cell, random_cell(random, grid))
    some = random.random(grid.shape) < 0.25
    side = [STREAM, STREAM, "escarpment", "escarpment", "fence", "ledge"][random.integers(6)]
    changes = [
        lambda: edit.set_mask(side, some, str(random.choice(grid.directions))),
        lambda: edit.set_mask(side, cell, int(random.integers(1, grid.center_mask))),
        lambda: edit.link(str(random.choice(["road", "road", "river", "super_river"])), chain),
        lambda: edit.paint(str(random.choice(["wall", "water", "corridor"])), some),
        lambda: edit.paint(str(random.choice(["wall", "water", "open"])), cell),
        lambda: edit.set_attribute(
            "furniture", some, str(random.choice(["pillar", "coffin", "rug", "piano"]))
        ),
        lambda: edit.set_attribute("secret", some, bool(random.random() < 0.8)),
        lambda: edit.clear_attribute(str(random.choice(["furniture", "secret"])), chain),
        lambda: edit.define(THIN_WALL),
    ]
    changes[random.choice([0, 0, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8])]()


def random_board(random, grid, edits=12):
    board = tw.Board(grid)
    with board.edit() as edit:
        for _ in range(random.integers(0, edits)):
            random_edit(random, edit, grid)
    return board


NAMES = [
    "=1+1",
    "+A1",
    "-2",
    "@x",
    "'quoted",
    " Tver ",
    "50%",
    "",
    "a\nb\x01",
    "007",
    "_x000D_",
    "Ñ<&>",
]


def awkward_board(random):
    grid = random_grid(random, longest=8)
    ice = tw.Terrain("X", cost=0.5, blocks_sight=True)
    origin = tuple(random.integers(-3, 9, 2))
    board = tw.Board(grid, terrains=[ice], origin=origin, edges=random.choice(["stop", "continue"]))
    with board.edit() as edit:
        for _ in range(random.integers(12)):
            random_edit(random, edit, grid)
        edit.paint("X", random_cell(random, grid))
        edit.set_mask("marsh", random_cell(random, grid), 5)
        for name in ("start", "U", "@", "key:1", '=1+1, "Тверь"; [50%]'):
            edit.mark(name, random_cell(random, grid))
        edit.set_attributes("name", random.choice(np.array(NAMES, object), grid.shape))
        edit.set_attribute("=big", (0, 0), -(2**62) + 1)
        edit.set_attribute("seen", random_cell(random, grid), False)
        edit.set_attribute("odd", (0, 0), random.choice([0.1 + 0.2, -np.inf, np.nan, 1e-30]))
    return board
