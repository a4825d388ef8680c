"""What every generator in the registry promises."""

import hashlib
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import tilewright as tw
from tests.support.worlds import detailed_board, hills_and_dales, rough_board
from tilewright.generators import GENERATORS

CATALOG = Path(__file__).with_name("catalog.json")
CATALOG_SEEDS = (0, 1, 7, 2**64 - 1)
VARIATIONS = {
    "rogue": [{"depth": 27, "locks": 2}, {"rows": 40, "sector_rows": 5, "sector_cols": 4}],
    "notched": [{"split": "random", "bays": 3, "lakes": 0.2}],
    "accretion": [{"liquid": "lava", "locks": 4}],
    "cellular": [{"layout": "odd-r", "lakes": 0.2, "locks": 2}],
    "maze": [{"layout": "even-q", "braid": 0.5}],
    "crypt": [{"levels": 3, "level": 3, "locks": 1}],
    "world": [
        {"layout": "odd-q", "shape": "islands", "wind": "east"},
        {"layout": "even-r", "shape": "inland", "players": 4, "wind": "north"},
        {"layout": "odd-r", "rows": 90, "cols": 70, "water": 0.2, "towns": 30, "wind": "south"},
        {"wrap": "cols", "rows": 60, "cols": 110, "countries": 9, "sites": 30},
        {"wrap": "cols", "layout": "odd-r", "shape": "islands", "wind": "north", "rivers": "sides"},
        {"wrap": "cols", "shape": "inland", "climate": "tropical", "names": "island"},
        {"climate": "arctic", "rivers": "sides", "countries": 3, "players": 2},
        {"climate": "desert", "sites": 12, "names": {"towns": ["Ur"], "seas": ["The Bitter Sea"]}},
        {"sketch": rough_board(1, layout="square"), "rows": 36, "countries": 2},
        {"sketch": detailed_board(), "sites": 5},
        {"sketch": detailed_board(), "rivers": "sides", "climate": "tropical"},
        {"heightmap": hills_and_dales(1, (28, 48)), "rows": 28, "cols": 48, "water": 0.3},
    ],
}


def digest(board):
    masks = {name: plane.tolist() for name, plane in board.layers().items()}
    rooms = [(room.kind, room.outline.corners, room.links, room.name) for room in board.rooms]
    attributes = [(name, board.attribute(name).tolist()) for name in sorted(board.attribute_names)]
    places = [(*vars(place).values(),) for place in board.places]
    contents = json.dumps([masks, dict(board.markers), rooms, *attributes, *places], sort_keys=True)
    return hashlib.sha256(contents.encode()).hexdigest()[:16]


@cache
def catalog():
    return {
        f"{name} version {generator.version}": [
            *(digest(tw.generate(name, seed=seed)) for seed in CATALOG_SEEDS),
            *(digest(tw.generate(name, seed=3, **options)) for options in VARIATIONS.get(name, ())),
        ]
        for name, generator in GENERATORS.items()
    }


def test_a_seeds_map_changes_only_with_its_generators_version():
    assert catalog() == json.loads(CATALOG.read_text())


def test_another_process_makes_the_same_maps():
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    command = [sys.executable, "-m", "tests.generators.test_every_generator"]
    printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[2])
    assert json.loads(printed) == catalog()


@pytest.mark.parametrize("name", GENERATORS)
def test_the_recipe_makes_the_map_again(name):
    board = tw.generate(name, rows=20, cols=35)
    assert board.shape == (20, 35)
    assert tw.generate(name, seed=board.recipe.seed, **board.recipe.options) == board
    assert tw.generate(name, seed=board.recipe.seed + 1, **board.recipe.options) != board


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"row": 30}, "Did you mean 'rows'"),
        ({"rows": 10**6, "cols": 10**6}, "too large"),
        ({"rows": "30"}, "rows must be a whole number"),
    ],
)
def test_bad_options_are_refused(name, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.generate(name, **options)


if __name__ == "__main__":
    print(json.dumps(catalog(), indent=2))
