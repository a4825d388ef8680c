"""Paper and hatching. Both repeat, so they are worked out once and looked up by position."""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box
from tilewright.drawing.procedural import ColorRamp, SpriteRng

PAPER_SIDE = 640  # pixels
PAPER = ColorRamp((-4, "#F1E6CA"), (0, "#EBDDBC"), (4, "#E3D2AC"))
FIBERS = 0.45

# Hatching repeats after this many cells, which hold this many patches each way.
HATCH_CELLS, PATCHES = 7, 15
# Shares of a cell.
STROKE_GAP, STROKE_WIDTH = 0.135, 0.04
HATCH_DEPTH = (0.52, 0.8)
HATCH_OPACITY = 225


def repeated(texture: NDArray[Any], box: Box) -> NDArray[Any]:
    rows = texture.take(np.arange(box.top, box.bottom), axis=0, mode="wrap")
    return rows.take(np.arange(box.left, box.right), axis=1, mode="wrap")


@cache
def paper() -> NDArray[np.uint8]:
    """RGBA. White noise, filtered so that broad stains are the strongest part of it."""
    grain = SpriteRng("paper").jitters(1, PAPER_SIDE, PAPER_SIDE)
    waves = np.hypot(np.fft.fftfreq(PAPER_SIDE)[:, None], np.fft.rfftfreq(PAPER_SIDE)) * PAPER_SIDE
    stains = np.fft.irfft2(np.fft.rfft2(grain) / (waves + 3) ** 1.3 * (waves > 0))
    return PAPER(stains / stains.std() * 0.8 + grain * FIBERS)


class Hatching(NamedTuple):
    """Patches of parallel strokes, each at its own angle.

    For each pixel: its ink, the way to its patch's middle, and how far from the floor that middle
    may lie for the patch to be drawn. Whole patches come and go, which gives the ragged edge.
    """

    ink: NDArray[np.uint8]
    down: NDArray[np.int16]
    right: NDArray[np.int16]
    depth: NDArray[np.float32]


@lru_cache(maxsize=2)
def hatching(size: int) -> Hatching:
    rng, side = SpriteRng("hatching"), HATCH_CELLS * size
    pitch = side / PATCHES
    nudges = (0.5 + rng.jitters(0.35, 2, PATCHES, PATCHES)).astype(np.float32)
    places = np.arange(side, dtype=np.float32) + 0.5
    own = (places // pitch).astype(np.intp)
    nearest = np.full((side, side), np.inf, np.float32)
    down, right = np.zeros((2, side, side), np.float32)
    patch = np.zeros((side, side), np.int16)
    for row_step, col_step in np.ndindex(3, 3):
        rows, cols = own[:, None] + row_step - 1, own + col_step - 1
        nudge = nudges[:, rows % PATCHES, cols % PATCHES]
        dy, dx = (rows + nudge[0]) * pitch - places[:, None], (cols + nudge[1]) * pitch - places
        is_nearer = dx * dx + dy * dy < nearest
        for kept, value in ((nearest, dx * dx + dy * dy), (down, dy), (right, dx)):
            np.copyto(kept, value, where=is_nearer, casting="same_kind")
        np.copyto(
            patch, rows % PATCHES * PATCHES + cols % PATCHES, where=is_nearer, casting="unsafe"
        )
    # Neighbors differ by about a third of a half turn, so that no two run together.
    rows, cols = np.indices((PATCHES, PATCHES))
    angles = ((cols + 2 * rows) * math.pi / 3 + rng.jitters(0.4, PATCHES, PATCHES)).ravel()
    across = (right * np.cos(angles)[patch] + down * np.sin(angles)[patch]) / (STROKE_GAP * size)
    off_stroke = np.abs(across - np.rint(across)) * STROKE_GAP * size
    width = STROKE_WIDTH * size
    ink = np.clip(width / 2 - off_stroke + 0.5, 0, min(1, width)) * HATCH_OPACITY
    depths = np.interp(rng.jitters(1, PATCHES**2), (-1, 1), HATCH_DEPTH) * size
    steps = (np.rint(way).astype(np.int16) for way in (down, right))
    return Hatching(
        ink.astype(np.uint8), next(steps), next(steps), depths[patch].astype(np.float32)
    )
