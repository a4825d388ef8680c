"""What the user's own terrains, words, tints and fog add to the time of a default picture."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks.results import Growth, Result, WrongAnswer
from benchmarks.timing import best_heats

SEED, PLACES = 7, 12
LIMIT = 1.2
BARE = "bare"


def _with_terrains(board: tw.Board) -> tw.Board:
    """The left half of each of a few terrains becomes one of the user's."""
    own, is_left = board.copy(), np.indices(board.shape)[1] < board.grid.cols / 2
    with own.edit() as edit:
        for name, color in (("forest", "maroon"), ("hills", "peru"), ("water", "teal")):
            cells = (board.masks(name) != 0) & is_left
            edit.erase(name, cells)
            edit.paint(tw.Terrain(f"my_{name}", like=name, color=color), cells)
        edit.paint(tw.Terrain("ash", color="gray"), np.argwhere(board.masks("open"))[:20])
    return own


def _with_words(board: tw.Board) -> tw.Board:
    named, spots = board.copy(), np.argwhere(tw.Router(board).free_cells())
    with named.edit() as edit:
        edit.set_title("The Marches", subtitle="Third age", cell="6 miles")
        for number, cell in enumerate(spots[:: len(spots) // PLACES][:PLACES]):
            icon = tw.ICONS[number]
            edit.add_place(cell, f"The old {icon}", icon=icon, secret=number % 4 == 0)
    return named


def additions() -> Iterator[Result]:
    for generator in ("world", "crypt"):
        board = tw.generate(generator, seed=SEED)
        router = tw.Router(board)
        owners = router.field([board.cell("start"), board.cell("goal")]).source_index
        tint = tw.Tint(owners, names=["Ur", "Kish"], borders=True)
        fog = tw.Fog(tw.visible(board, "start", 8), explored=owners == 0)
        scenes = {
            BARE: (board,),
            "own terrains": (_with_terrains(board),),
            f"a title and {PLACES} places": (_with_words(board),),
            "a tint": (board, tint),
            "fog": (board, fog),
            "all four": (_with_words(_with_terrains(board)), tint, fog),
        }
        if len({tw.render(*each).tobytes() for each in scenes.values()}) < len(scenes):
            raise WrongAnswer(f"An addition does not show on the {generator}")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "map.png")
            saves = {name: partial(tw.save, b, path, *rest) for name, (b, *rest) in scenes.items()}
            seconds = best_heats(saves, [()])
        for name in list(scenes)[1:]:
            work = f"A {generator} to PNG, with {name}"
            yield Growth(work, "without, with", seconds[BARE], seconds[name], limit=LIMIT)
