"""Sight: against tcod, from several observers, and over the heights of a generated world."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import tcod

import tilewright as tw
from benchmarks import maps
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

EYE = 2


def one_observer() -> Iterator[Result]:
    eye, radius = 512, 20
    near = np.s_[eye - radius : eye + radius + 1, eye - radius : eye + radius + 1]
    symmetric = tcod.constants.FOV_SYMMETRIC_SHADOWCAST
    for name, share in (("open", 0), ("10% walls", 0.1)):
        clear = maps.scattered_walls(1024, share).astype(bool)
        asks = {
            "ours": lambda clear=clear: tw.visible(clear, (eye, eye), radius),
            "tcod": lambda clear=clear: tcod.map.compute_fov(
                clear[near], (radius, radius), radius, algorithm=symmetric
            ),
        }
        # tcod sees between walls that touch at a corner, so answers are compared with none such.
        parted = clear.copy()
        parted[1:, 1:] |= ~clear[:-1, :-1]
        parted[1:, :-1] |= ~clear[:-1, 1:]
        # It also leaves out the circle's rim, and rounds slopes as floats, so a few cells differ.
        differing = np.count_nonzero(asks["ours"](parted).mask[near] != asks["tcod"](parted))
        if differing > 2 * radius:
            raise WrongAnswer(f"Sight differs from tcod's in {differing} cells")
        best = best_heats(asks, [()] * 100)
        yield Race(f"Sight, radius 20, {name}", best["ours"], "tcod, cropped", best["tcod"], 1.5)


def several_observers() -> Iterator[Result]:
    def count_seen(clear: np.ndarray, cells: np.ndarray) -> int:
        return len(tw.visible(clear, cells, 8).cells)

    asks = {}
    for size in (256, 4096):
        cells = (np.argwhere(np.ones((10, 10))) + 1) * (size // 11)
        asks[str(size)] = partial(count_seen, np.ones((size, size), bool), cells)
    if {ask() for ask in asks.values()} != {100 * 197}:
        raise WrongAnswer("100 observers far apart do not see a disk of 197 cells each")
    best = best_heats(asks, [()])
    yield Growth("Sight, 100 observers, radius 8", "256², 4096²", best["256"], best["4096"], 1.5)


def heights() -> Iterator[Result]:
    world = tw.generate("world", seed=1, rows=512, cols=512)
    ground = world.attribute("height")
    land = tw.Cells(np.argwhere(ground > 0))
    observers = land[:: len(land) // 50]
    peak = np.unravel_index(ground.argmax(), ground.shape)
    from_peak = tw.visible(world, peak, eye=EYE)
    if any(tw.sees(world, peak, cell, eye=EYE) != (cell in from_peak) for cell in observers):
        raise WrongAnswer("With an eye, sees and visible disagree")

    look = partial(tw.visible, world, eye=EYE)
    near = best_heats({"ours": look}, [(cell, 20) for cell in observers])
    yield Budget("Sight with heights, radius 20", near["ours"], 1e-3)
    far = best_heats({"ours": look}, [(peak,)])
    yield Budget("Sight with heights, 512², from the highest peak", far["ours"], 0.5)

    ask = partial(tw.sees, world, (0, 0), eye=EYE)
    best = best_heats({str(far): partial(ask, (far, far)) for far in (63, 511)}, [()])
    yield Growth("One line with heights", "64 rows and cols, 512", best["63"], best["511"], 8)
