"""Generating and drawing worlds."""

import compileall
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import tilewright as tw
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import HEATS, best_heats
from tilewright.drawing.atlas import blit_batches
from tilewright.drawing.atlas.cache import geometry_at
from tilewright.drawing.canvas import Box, Canvas, image_of
from tilewright.drawing.shape import CellShape
from tilewright.export.png import write_strips

SEED = 7
WARMING_SEEDS = range(100, 120)
# Seconds for the whole command, and megabytes for a poster.
WARM_BUDGET, COLD_BUDGET, ENGINE_BUDGET = 1, 5, 2
POSTER_SIDE, POSTER_BUDGET = 500, 500
BLACK = (0, 0, 0)
SKETCH, PHOTO_SIZE = Path(__file__).parents[1] / "examples/napkin.png", (4000, 3000)
PLANET: dict[str, Any] = {"wrap": "cols", "rows": 60, "cols": 110, "countries": 9, "sites": 30}
SKETCH_BUDGET, PLANET_BUDGET = 1, 2  # seconds


def _run(folder: Path, *arguments: object, output: str = "world.png") -> tuple[float, float]:
    """Draw a world in a new process. Returns its wall time, and its peak memory in megabytes.

    Linux counts this process's own peak as the child's too, so the figure errs high.
    """
    command = [sys.executable, "-m", "tilewright", "generate", "world", *map(str, arguments)]
    environment = os.environ | {"TILEWRIGHT_CACHE": str(folder / "cache")}
    began = time.perf_counter()
    process = subprocess.Popen(
        [*command, "-o", folder / output], env=environment, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise WrongAnswer(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 1024
    )


def whole_command() -> Iterator[Result]:
    compileall.compile_dir(Path(tw.__file__).parent, quiet=1)  # as an installed package is
    colds = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as name:
            colds.append(_run(Path(name), "--seed", SEED)[0])
    yield Budget("World to PNG, empty cache", statistics.median(colds), COLD_BUDGET)
    with tempfile.TemporaryDirectory() as name:
        for seed in WARMING_SEEDS:
            _run(Path(name), "--seed", seed)
        fresh = statistics.median(_run(Path(name), "--seed", SEED + n)[0] for n in range(HEATS))
        again = min(_run(Path(name), "--seed", SEED)[0] for _ in range(HEATS))
    yield Budget("World to PNG, new seed after 20 others", fresh, WARM_BUDGET)
    yield Budget("World to PNG, same seed again", again, WARM_BUDGET)


def for_engines() -> Iterator[Result]:
    """Each has a new seed and a new name, as files that are there already are not written again."""
    with tempfile.TemporaryDirectory() as name:
        for seed in WARMING_SEEDS:
            _run(Path(name), "--seed", seed, output="warming.tscn" if seed % 2 else "warming.tmx")
        for first, program, extension in (
            (SEED, "Godot", ".tscn"),
            (SEED + HEATS, "Tiled", ".tmx"),
        ):
            seeds = range(first, first + HEATS)
            times = (_run(Path(name), "--seed", n, output=f"{n}{extension}")[0] for n in seeds)
            work = f"World to {program}, new seed after 20 others"
            yield Budget(work, statistics.median(times), ENGINE_BUDGET)


def scaling() -> Iterator[Result]:
    small, large = (
        min(_seconds_to_generate(rows=side, cols=side) for _ in range(heats))
        for side, heats in ((256, HEATS), (1024, 2))
    )
    yield Growth("`world`, a cell", "256², 1024²", small / 256**2, large / 1024**2, 25 / 16)


def _seconds_to_generate(**options: Any) -> float:
    began = time.process_time()
    board = tw.generate("world", seed=SEED, **options)
    seconds = time.process_time() - began
    if tw.check(board) or not board.markers.get("town"):
        raise WrongAnswer(f"The world of {options} has a fault, or no town")
    return seconds


def sketches_and_planets() -> Iterator[Result]:
    def best(heats: int, **options: Any) -> float:
        return min(_seconds_to_generate(**options) for _ in range(heats))

    yield Budget("`world` from a sketch", best(HEATS, sketch=SKETCH), SKETCH_BUDGET)
    with tempfile.TemporaryDirectory() as name, Image.open(SKETCH) as picture:
        picture.convert("RGB").resize(PHOTO_SIZE).save(photo := Path(name, "photo.jpg"))
        work = "`world` from that sketch as a 4,000×3,000 JPEG"
        yield Budget(work, best(HEATS, sketch=photo), SKETCH_BUDGET)
    yield Budget(
        "A planet of 60×110, 9 countries and 30 sites", best(HEATS, **PLANET), PLANET_BUDGET
    )
    heights = np.asarray(tw.generate("world", seed=SEED, rows=256, cols=256).attribute("height"))
    for work, options in {
        "from a sketch": {"sketch": SKETCH},
        "from a heightmap": {"heightmap": heights},
        "as a planet with side rivers, countries and sites": PLANET | {"rivers": "sides"},
    }.items():
        small, large = (
            best(heats, **options | {"rows": side, "cols": side}) / side**2
            for side, heats in ((256, HEATS), (1024, 2))
        )
        yield Growth(f"`world` {work}, a cell", "256², 1024²", small, large, 25 / 16)


def compositing() -> Iterator[Result]:
    """The same sprites at the same places, all painted and listed beforehand."""
    board = tw.generate("world", seed=SEED)
    shape = CellShape(geometry_at(board.grid, 1))
    box = Box(0, 0, *shape.geometry.size)
    batches = list(blit_batches(box, board, shape))
    pastes = []
    for sprites, which, xs, ys in batches:
        images = [image_of(sprite).crop(image_of(sprite).getbbox()) for sprite in sprites]
        corners = [(image_of(sprite).getbbox() or (0, 0))[:2] for sprite in sprites]
        for index, x, y in zip(which.tolist(), xs.tolist(), ys.tolist(), strict=True):
            left, top = corners[index]
            place = (x + sprites[index].left + left, y + sprites[index].top + top)
            pastes.append((images[index], place))

    def ours() -> Canvas:
        canvas = Canvas.filled(box, BLACK)
        for batch in batches:
            canvas.blit_each(*batch)
        return canvas

    def pillow() -> Image.Image:
        picture = Image.new("RGB", shape.geometry.size)
        for image, place in pastes:
            picture.paste(image, place, image)
        return picture

    if not np.array_equal(ours().pixels[..., :3], pillow()):
        raise WrongAnswer("Compositing differs from Pillow's")
    best = best_heats({"ours": ours, "Pillow": pillow}, [()])
    yield Race(f"Blit {len(pastes):,} sprites", best["ours"], "Pillow paste", best["Pillow"], 3)


def png() -> Iterator[Result]:
    picture = tw.render(tw.generate("world", seed=SEED))
    pixels = np.asarray(picture.convert("RGBA"))

    def ours() -> io.BytesIO:
        write_strips(file := io.BytesIO(), *picture.size, [pixels])
        return file

    def pillow() -> io.BytesIO:
        picture.save(file := io.BytesIO(), "PNG", compress_level=1)
        return file

    if Image.open(ours()).tobytes() != picture.tobytes():
        raise WrongAnswer("The PNG does not read back as it was")
    best = best_heats({"ours": ours, "Pillow": pillow}, [()])
    work = f"Write a world's PNG, which is {ours().tell() / pillow().tell() - 1:.0%} larger"
    yield Race(work, best["ours"], "Pillow, level 1", best["Pillow"], 4)


def poster() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        sides = ("--rows", POSTER_SIDE, "--cols", POSTER_SIDE)
        seconds, megabytes = _run(Path(name), "--seed", SEED, *sides)
    work = f"World of {POSTER_SIDE}² to PNG, peak memory (in {seconds:.0f} s)"
    yield Budget(work, megabytes, POSTER_BUDGET, unit="MB")
