"""Reads a heightmap: a gray picture, or an array."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from tilewright.errors import InputError, OptionName, quote
from tilewright.grid import Grid
from tilewright.io.sketches.sampling import Sampler

# What surveys put where they have no height. So is anything as large as `LARGEST_HEIGHT`.
NO_DATA = (-32768, -32767, -9999, -99999)
LARGEST_HEIGHT = 1e30
# A pixel is colored if its channels differ by this much, and a picture if this share of it is.
LEAST_CHROMA, COLORED_SHARE = 48, 0.1
# A larger source is first averaged in blocks, down to about this many pixels across a hex.
PIXELS_PER_HEX = 12


def read_heights(source: Image.Image | ArrayLike, grid: Grid) -> NDArray[np.float64]:
    """The mean height under each hex, in the source's units. A missing height is the lowest."""
    values = _of_picture(source) if isinstance(source, Image.Image) else _of_array(source)
    heights = np.ma.getdata(values)
    is_real = ~np.ma.getmaskarray(values)
    if heights.dtype.kind != "u":
        heights = heights.astype(np.promote_types(heights.dtype, np.float32), copy=False)
        is_real &= (np.abs(heights) < LARGEST_HEIGHT) & ~np.isin(heights, NO_DATA)
    if not is_real.any():
        raise InputError("The heightmap has no heights: every value is missing or transparent.")
    real = heights if is_real.all() else heights[is_real]
    lowest = real.min()
    if lowest == real.max():
        raise InputError(
            f"The heightmap is flat: every height is {lowest:g}. Use one that is light where the "
            "ground is high, and dark where it is low."
        )
    if real is not heights:
        heights = np.where(is_real, heights, lowest)
    if heights.shape != grid.shape:
        heights = _fitted(_fitted(heights, grid.rows).T, grid.cols).T
        heights = Sampler(grid, heights.shape).means(heights)
    return heights.astype(np.float64)


def _fitted(heights: NDArray[Any], hexes: int) -> NDArray[Any]:
    """Averages rows, where there are more of them than the hexes need."""
    count = PIXELS_PER_HEX * hexes
    if len(heights) < 2 * count:
        return heights
    starts = np.arange(count) * len(heights) // count
    sums = np.add.reduceat(heights, starts, dtype=np.float64)
    return np.asarray(sums / np.diff(starts, append=len(heights))[:, None])


def _of_picture(image: Image.Image) -> NDArray[Any]:
    if image.mode.startswith(("I", "F")):
        heights = np.asarray(image)
        clear = image.info.get("transparency")
        return heights if clear is None else np.ma.masked_equal(heights, clear)
    if image.mode == "L" and not image.has_transparency_data:
        return np.asarray(image)
    image = image.convert("RGBA")
    sample = np.asarray(image.resize((128, 128), Image.Resampling.NEAREST))
    colored = np.mean((np.ptp(sample[..., :3], axis=2) >= LEAST_CHROMA) & (sample[..., 3] > 0))
    if colored > COLORED_SHARE:
        raise InputError(
            f"The heightmap is {colored:.0%} colored, so its lightness is not its height. Use a "
            "gray picture, or give this one as the ",
            OptionName("sketch"),
            ".",
        )
    return np.ma.array(np.asarray(image.convert("L")), mask=np.asarray(image.getchannel("A")) == 0)


def _of_array(source: ArrayLike) -> NDArray[Any]:
    try:
        heights = np.asanyarray(source)
        if heights.dtype == object and heights.ndim == 2:  # None is a missing height
            heights = heights.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"The heightmap cannot be {quote(source)}: give rows of numbers, all of one length."
        ) from None
    if heights.dtype.kind not in "biuf":
        raise InputError(f"The heightmap cannot be {quote(source)}: give rows of real numbers.")
    if heights.ndim != 2 or not heights.size:
        raise InputError(
            f"The heightmap has the shape {heights.shape}: give a 2-D array, with one height for "
            "each row and column."
        )
    return heights if np.ma.isMaskedArray(heights) else np.asarray(heights)
