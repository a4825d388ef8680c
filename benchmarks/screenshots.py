"""Reading a maze from a JPEG of 4,000×3,000 pixels, by its cells and by its pixels."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

import tilewright as tw
from benchmarks.results import Budget, Result, WrongAnswer
from benchmarks.timing import best_heats

SIZE, MARGIN, SECONDS = (4000, 3000), 150, 2
# The rooms down and across, a wall's width in those of a corridor, and the degrees of turn.
LOOKS = {
    "61×81 blocks": (30, 40, 1, 0),
    "301×401 blocks": (150, 200, 1, 0),
    "a scan of 45×60 lines": (45, 60, 0.1, 1.5),
}


def _draw(path: Path, down: int, across: int, thickness: float, turn: float) -> int:
    """Returns the steps from gate to gate."""
    is_wall = tw.generate("maze", seed=1, rows=2 * down + 1, cols=2 * across + 1).masks("wall") != 0
    is_wall[0, 1] = is_wall[-1, -2] = False
    rows, cols = (np.resize([round(10 * thickness), 10], count) for count in is_wall.shape)
    maze = Image.fromarray(~is_wall.repeat(rows, 0).repeat(cols, 1)).convert("RGB")
    page = Image.new("RGB", SIZE, "white")
    page.paste(maze.resize([side - 2 * MARGIN for side in SIZE]), (MARGIN, MARGIN))
    page = page.rotate(turn, Image.Resampling.BILINEAR, fillcolor="white")
    page.filter(ImageFilter.GaussianBlur(1)).save(path, quality=80)
    steps = tw.route(~is_wall, (0, 1), (2 * down, 2 * across - 1)).steps
    return steps if thickness == 1 else steps // 2 - 1


def reading() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "maze.jpg")
        for name, look in LOOKS.items():
            steps = _draw(path, *look)
            if (found := tw.route(tw.load(path, cells="auto"), "start", "goal").steps) != steps:
                raise WrongAnswer(f"The route in {name} has {found} steps, and not {steps}")
            loads = {"auto": partial(tw.load, path, cells="auto"), "pixel": partial(tw.load, path)}
            best = best_heats(loads, [()])
            yield Budget(f"Read 4,000×3,000 pixels, {name}, finding cells", best["auto"], SECONDS)
            yield Budget(f"Read 4,000×3,000 pixels, {name}, one to a cell", best["pixel"], SECONDS)
