"""Opens a picture, and takes away what a camera adds: the table, the light, the paper's grain."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from tilewright._kernels import traversal
from tilewright.errors import InputError, quote
from tilewright.files.images import open_image
from tilewright.grid import Flags, Grid
from tilewright.io.pictures.attachment import flattened
from tilewright.io.sketches.raster import Floats, Raster, share

Pixels = NDArray[np.uint8]  # planes of red, green and blue

# The light is measured in blocks, this many along the longer side.
BLOCKS = 64
# The most that a lamp, or daylight, takes from paper's blue or red, as a share of the other.
WARMEST, COOLEST = 0.36, 0.14
# Paper's own tint varies over a picture by at most this much.
TINT_SPREAD = 0.065
DARKEST_PAPER = 70
# Paper under less than this share of the light that is expected there lies in a shadow.
SHADOW = 0.9
# The paper's own edge and its shadow, or a frame's line, in units.
EDGE_WIDTH = 6


def open_picture(source: bytes | Image.Image) -> Image.Image:
    """A picture from a file's bytes or from Pillow, turned upright, at its full depth."""
    if isinstance(source, bytes | bytearray):
        image = open_image(io.BytesIO(source))
        ImageOps.exif_transpose(image, in_place=True)
    elif isinstance(source, Image.Image):
        image = ImageOps.exif_transpose(source) or source
    else:
        raise InputError(f"{quote(source)} is not a picture: give a file or a Pillow image.")
    if not image.width or not image.height:
        raise InputError("The picture has no pixels. Use another one.")
    return image


def even_paper(image: Image.Image, raster: Raster) -> tuple[Pixels, Flags]:
    """The picture as if on white paper in even light, and the pixels that are not the table."""
    is_small = image.width < raster.size[0]  # blends between its pixels would be new colors
    method = Image.Resampling.NEAREST if is_small else Image.Resampling.BOX
    image = flattened(image).resize(raster.size, method)
    pixels = np.stack([np.asarray(band) for band in image.split()])
    sheet = np.ones(raster.shape, bool)
    is_paper = _find_paper(pixels, raster)
    if is_paper is not None:
        sheet = _find_sheet(pixels, is_paper, raster)
        light = _light(pixels, is_paper & sheet, sheet, raster)
        pixels = np.minimum(pixels * (255 / light), 255).astype(np.uint8)
    return _without_ruling(pixels, sheet, raster), sheet


def within_border(flags: Flags, raster: Raster) -> Flags | None:
    """The inside of a large four-sided shape, such as a page or a frame, that these pixels line."""
    hull, is_four_sided = raster.hull(flags)
    if not is_four_sided or hull.mean() < 0.4:
        return None
    is_lined = share(raster.dilate(flags, EDGE_WIDTH), raster.rim(hull)) > 0.85
    return raster.erode(hull, EDGE_WIDTH) if is_lined else None


def _find_paper(pixels: Pixels, raster: Raster) -> Flags | None:
    """Pixels with the tint of the paper, if there is paper and it is not pure white.

    Paint only takes light away, so paper is the lightest thing in every channel.
    """
    sample = pixels[:, ::4, ::4].astype(np.float32) + 1
    red, green, blue = sample
    is_pale = (blue > (1 - WARMEST) * red) & (red > (1 - COOLEST) * blue) & (green > DARKEST_PAPER)
    is_pale &= np.abs(green - (red + blue) / 2) < 0.06 * green
    if is_pale.mean() < 0.03:
        return None
    darkest = sample.min(axis=0)
    is_lightest = is_pale & (darkest >= np.percentile(darkest[is_pale], 75))
    white = np.median(sample[:, is_lightest], axis=1)
    if (white < 0.85 * np.percentile(sample, 98, axis=(1, 2))).any():
        return None
    is_flat = share((np.abs(sample - white[:, None, None]) <= 1).all(axis=0), is_pale) > 0.4
    is_on_rim = np.concatenate([is_pale[0], is_pale[-1], is_pale[:, 0], is_pale[:, -1]]).mean()
    if is_flat and (white.min() > 250 or is_on_rim < 0.5):
        return None
    tints = (pixels[::2] + np.float32(1)) / (pixels[1] + np.float32(1))
    is_paper: Flags = (np.abs(tints - (white[::2] / white[1])[:, None, None]) < TINT_SPREAD).all(0)
    is_paper &= pixels[1] > 0.42 * white[1]
    # Gray mountains can be the lightest thing too, but they are not all over the picture.
    return is_paper if (_blocks(is_paper, raster, 8).mean(axis=2) > 0.02).mean() > 0.5 else None


def _find_sheet(pixels: Pixels, is_paper: Flags, raster: Raster) -> Flags:
    """A sheet is convex, and is either bare along its edges or colored blue or green up to them."""
    red, green, blue = pixels.astype(np.int16)
    lightest = np.percentile(green[::4, ::4][is_paper[::4, ::4]], 90)
    # A gray table has the paper's tint, but a step in brightness parts it from the paper.
    step = raster.dilate(pixels[1], 2) - raster.erode(pixels[1], 2)
    is_smooth = raster.opening(is_paper & (step < 0.1 * lightest), 2)
    bare = raster.dilate(raster.connected(is_smooth, green > 0.85 * lightest), 2)
    if (sheet := within_border(bare, raster)) is not None:
        return sheet
    is_drawn = bare | raster.opening((np.maximum(green, blue) > red + 15) | (green > lightest), 1)
    hull, is_four_sided = raster.hull(is_drawn)
    is_sheet = is_four_sided or share(is_drawn, raster.rim(np.ones_like(hull))) > 0.2
    return raster.erode(hull, EDGE_WIDTH) if is_sheet else np.ones_like(hull)


def _blocks(plane: NDArray[Any], raster: Raster, count: int = BLOCKS) -> NDArray[Any]:
    """Rows and columns of blocks, and the pixels of each."""
    side = min(max(raster.shape) // count, *raster.shape)
    rows, cols = (length // side for length in raster.shape)
    blocks = plane[: rows * side, : cols * side].reshape(rows, side, cols, side)
    return blocks.swapaxes(1, 2).reshape(rows, cols, -1)


def _light(pixels: Pixels, is_paper: Flags, sheet: Flags, raster: Raster) -> Floats:
    """The color of bare paper at each pixel: a smooth surface, with the shadows that lie on it."""
    greens = _blocks(pixels[1] * is_paper, raster)
    is_bare = greens > 0.9 * greens.max(axis=2, keepdims=True)
    counts = is_bare.sum(axis=2)
    colors = [(_blocks(p, raster) * is_bare).sum(axis=2) / np.maximum(counts, 1) for p in pixels]
    is_seen = is_lit = counts > 0.06 * greens.shape[2]
    if not is_seen.any():
        return np.full((3, 1, 1), 255, np.float32)
    ys, xs = np.indices(counts.shape) / BLOCKS - 0.5
    terms = np.stack([np.ones_like(xs), xs, ys, xs * xs, xs * ys, ys * ys], axis=-1)
    for _ in range(4):
        fit = terms @ np.linalg.lstsq(terms[is_lit], colors[1][is_lit], rcond=0.01)[0]
        is_lit = is_seen & (colors[1] > SHADOW * fit)
    # A shadow reaches in from the edge. Gray that does not was drawn.
    coarse = Grid(*counts.shape)._neighbor_table()
    is_dim = is_seen & ~is_lit & (counts > 0.3 * greens.shape[2])
    labels = traversal.label_components(coarse, is_dim.ravel().view(np.uint8)).reshape(is_dim.shape)
    is_outer = _blocks(raster.dilate(raster.rim(sheet), 2 * EDGE_WIDTH), raster).any(axis=2)
    is_known = is_lit | np.isin(labels, labels[is_dim & is_outer])
    planes = [Image.fromarray(_filled(color, is_known).astype(np.float32)) for color in colors]
    resized = [np.asarray(plane.resize(raster.size, Image.Resampling.BILINEAR)) for plane in planes]
    return np.maximum(np.stack(resized), 1)


def _filled(values: Floats, is_known: Flags) -> Floats:
    """Each unknown value is a mean of the known ones, in which the nearest count the most."""
    filled, is_left = values.copy(), ~is_known
    for reach in (2, 4, 8, 16, 1000):
        down, across = (
            np.exp(-((np.subtract.outer(np.arange(n), np.arange(n)) / reach) ** 2))
            for n in values.shape
        )
        weights = down @ is_known @ across
        is_reached = is_left & (weights > 0.5)
        filled[is_reached] = (down @ (values * is_known) @ across)[is_reached] / weights[is_reached]
        is_left &= ~is_reached
    return filled


def _without_ruling(pixels: Pixels, sheet: Flags, raster: Raster) -> Pixels:
    """Faint, thin marks all over the page are its ruling or its grain."""
    darkest = pixels.min(axis=0)
    ground = raster.closing(darkest, 3)
    depths = (ground - darkest) * sheet
    is_bare = _blocks((ground > 220) & sheet, raster, 16).all(axis=2)
    if is_bare.mean() < 0.25:
        return pixels
    blocks = _blocks(depths, raster, 16)[is_bare]
    ruling = 1.35 * np.percentile(blocks.max(axis=1), 35)
    if ruling < 15 or np.mean(depths > 1.2 * ruling) < 0.001:
        return pixels
    return np.where((ground > 220) & (depths <= ruling), np.uint8(255), pixels)
