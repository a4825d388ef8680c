"""Opens a picture, and takes away what a camera adds: the table, the light, the paper's grain."""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from tilewright.board.colors import LUMA
from tilewright.errors import InputError, quote
from tilewright.files.images import PILLOW_ERRORS, open_image
from tilewright.grid import Flags
from tilewright.io.drawn.geometry import rim_sides
from tilewright.io.pictures.attachment import flattened
from tilewright.io.sketches import light, pigment
from tilewright.io.sketches.light import Paper
from tilewright.io.sketches.raster import UNITS, Floats, Pixels, Raster, share
from tilewright.log import log

# The most that a lamp, or daylight, takes from paper's blue or red, as a share of the other.
WARMEST, COOLEST = 0.4, 0.14
# Paper's own tint varies over a picture by at most this much.
TINT_SPREAD = 0.065
# In levels of 255: the darkest white, and the darkest paper in even light and in a dim photograph.
DARKEST_WHITE, DARKEST_PAPER, DIMMEST_PAPER = 218, 200, 70
# A photograph with no paper in it is brightened until its lightest paint has this level, but by no
# more than this factor.
BRIGHTEST_PAINT, MOST_GAIN = 235, 1.5
# A picture is flat if this share of the pixels of one paint are equal, and is grainy if this share
# differ from the very next.
FLAT_SHARE, GRAINY_SHARE = 0.5, 0.6
# A photograph of paper has at least this many pixels along its longer side. A lighter background
# than this level is a digital picture's.
SMALLEST_PHOTO, LIGHTEST_PAPER = UNITS, 245
# In levels of 255. Pixels that differ by less than this may have the same paint.
SAME_PAINT = 24
# Coloring that needs a higher gamma than this to look firm can have nearly the tint of paper.
FAINT_GAMMA = 1.2
# A page or a frame covers this share of the picture, and shows along this share of its outline.
SMALLEST_PAGE, LINED_SHARE = 0.4, 0.85
# In levels of 255: how far blue or green paint exceeds red, which no wood or lamp does.
COOL_MARGIN = 15
# In levels of 255. Lines that are darker than this were drawn.
DEEPEST_RULING = 190
# The paper's own edge and its shadow, or a frame's line, in units.
EDGE_WIDTH = 6


class Scan(NamedTuple):
    """`sheet` has the pixels that are not the table."""

    pixels: Pixels
    sheet: Flags
    is_photo: bool
    is_flat: bool  # its colors are exactly even, as no camera leaves them


def open_picture(source: bytes | Image.Image) -> Image.Image:
    """A picture from a file's bytes or from Pillow, turned upright, at its full depth."""
    if isinstance(source, bytes | bytearray):
        image = open_image(io.BytesIO(source))
        ImageOps.exif_transpose(image, in_place=True)
    elif isinstance(source, Image.Image):
        try:
            image = ImageOps.exif_transpose(source) or source
        except PILLOW_ERRORS:  # Pillow reads a file only now
            raise InputError(
                "The picture is damaged, or its file is closed. Open it again."
            ) from None
    else:
        raise InputError(f"{quote(source)} is not a picture: give a file or a Pillow image.")
    if not image.width or not image.height:
        raise InputError("The picture has no pixels. Use another one.")
    return image


def even_paper(image: Image.Image, raster: Raster) -> Scan:
    """The picture as if firmly colored, on white paper in even light."""
    image, is_small = flattened(image), image.width < raster.size[0]
    # Blends between the pixels of a small digital picture would be new colors.
    pixels = _resized(image, raster, Image.Resampling.NEAREST if is_small else Image.Resampling.BOX)
    is_flat = _is_flat(pixels)
    changes = np.mean(pixels[:, ::4, 1:] != pixels[:, ::4, :-1])
    is_grainy = changes > GRAINY_SHARE * min(1, image.width / raster.size[0])
    paper = _find_paper(pixels, raster, is_flat=is_flat)
    is_photo = bool(is_grainy or (paper and not is_flat))
    if is_photo:
        if paper and paper.color.min() < LIGHTEST_PAPER and max(image.size) < SMALLEST_PHOTO:
            raise InputError(
                f"The sketch is a photograph of only {image.width}×{image.height} pixels, in which "
                f"lines are lost. Use a copy with at least {SMALLEST_PHOTO} along its longer side."
            )
        if is_small:
            pixels = _resized(image, raster, Image.Resampling.BICUBIC)
        pixels = light.without_shadows(pixels, raster)
        paper = _find_paper(pixels, raster, is_flat=is_flat)
    sheet = _find_sheet(pixels, paper.flags, raster) if paper else _find_painting(pixels, raster)
    if is_photo:
        return Scan(_corrected(pixels, paper, sheet, raster), sheet, is_photo, is_flat)
    if paper:
        log.info(
            "The sketch's tinted background is read as bare paper. If it is meant as desert or "
            "mountains, make it a stronger yellow or a darker gray."
        )
        pixels = light.on_white(pixels, paper, sheet, raster)
    return Scan(_without_ruling(pixels, sheet, raster), sheet, is_photo, is_flat)


def _resized(image: Image.Image, raster: Raster, method: Image.Resampling) -> Pixels:
    return np.stack([np.asarray(band) for band in image.resize(raster.size, method).split()])


def _is_flat(pixels: Pixels) -> bool:
    """Pixels are compared far apart, as a poor JPEG makes any small part of a photograph flat."""
    sample = pixels[:, ::4, ::4].astype(np.int16)
    apart = max(1, sample.shape[2] // 12)
    steps = np.abs(sample[:, :, apart:] - sample[:, :, :-apart]).max(axis=0)
    return bool(np.sum(steps == 0) > FLAT_SHARE * np.sum(steps < SAME_PAINT))


def _corrected(pixels: Pixels, paper: Paper | None, sheet: Flags, raster: Raster) -> Pixels:
    """A photograph with white paper and firm colors. With no paper, it is only brightened."""
    if not paper:
        brightest = np.percentile(pixels[:, ::4, ::4].max(axis=0), 99.5) + 1
        gain = np.float32(np.clip(BRIGHTEST_PAINT / brightest, 1, MOST_GAIN))
        return np.asarray(np.minimum(pixels * gain, 255), np.uint8)
    coloring = pigment.find_coloring(pixels, paper.color, sheet, raster)
    if coloring.gamma > FAINT_GAMMA:
        paper = paper._replace(flags=paper.flags & ~raster.dilate(coloring.is_colored, 4))
    pixels = light.on_white(pixels, paper, sheet, raster)
    pixels = _without_ruling(pigment.with_gamma(pixels, coloring.gamma), sheet, raster)
    return pigment.with_sharp_lines(pixels, sheet, raster)


def within_border(flags: Flags, raster: Raster, lined: float = LINED_SHARE) -> Flags | None:
    """The inside of a large four-sided shape, such as a page or a frame, that these pixels line."""
    hull, is_four_sided = raster.hull(flags)
    if not is_four_sided or hull.mean() < SMALLEST_PAGE:
        return None
    is_lined = share(raster.dilate(flags, EDGE_WIDTH), raster.rim(hull)) > lined
    return raster.erode(hull, EDGE_WIDTH) if is_lined else None


def _find_paper(pixels: Pixels, raster: Raster, *, is_flat: bool) -> Paper | None:
    """The paper, if there is any and it is not a digital picture's pure white.

    Paint only takes light away, so paper is the lightest thing in every channel.
    """
    sample = np.stack([np.asarray(Image.fromarray(p).reduce(4), np.float32) for p in pixels]) + 1
    red, green, blue = sample
    is_pale = (blue > (1 - WARMEST) * red) & (red > (1 - COOLEST) * blue) & (green > DIMMEST_PAPER)
    is_pale &= np.abs(green - (red + blue) / 2) < 0.06 * green
    if is_pale.mean() < 0.01:
        return None
    lightness = sample.sum(axis=0)
    is_lightest = is_pale & (lightness >= np.percentile(lightness[is_pale], 98))
    white = np.median(sample[:, is_lightest], axis=1)
    if (white < 0.85 * np.percentile(sample, 98, axis=(1, 2))).any():
        return None
    # Under a lamp, a pale blue sea is gray. Unlike paper, it is no lighter than green land.
    is_land = (green > red) & (green / blue > 1.15 * white[1] / white[2])
    is_land &= np.tensordot(LUMA, sample, 1) > 0.97 * LUMA @ white
    if not is_flat and is_pale.mean() > 0.3 and is_land.mean() > 0.08:
        return None
    if is_flat and not _is_tinted_paper(white, sample):
        return None
    tints = (pixels[::2] + np.float32(1)) / (pixels[1] + np.float32(1))
    is_paper: Flags = (np.abs(tints - (white[::2] / white[1])[:, None, None]) < TINT_SPREAD).all(0)
    is_paper &= pixels[1] > 0.42 * white[1]
    # Gray mountains can be the lightest thing too, but they are not all over the picture.
    is_light = is_paper & (pixels[1] > 0.6 * white[1])
    is_everywhere = (raster.blocks(is_light, 8).mean(axis=2) > 0.02).mean() > 0.5
    if is_everywhere or raster.hull(raster.opening(is_light, 2))[0].mean() > 0.6:
        return Paper(white, is_paper)
    return None


def _is_tinted_paper(color: Floats, sample: Floats) -> bool:
    """Whether this color of a digital picture is a background that stands for paper."""
    is_color = np.abs(sample - color[:, None, None]).max(axis=0) <= 2
    if color.min() > 250 or np.concatenate(rim_sides(is_color)).mean() < 0.5:
        return False
    red, green, blue = sample
    is_tan, has_sea = (
        color[0] > color[2] + 40,
        np.mean((blue > red + 2 * COOL_MARGIN) & (blue >= green)) > 0.03,
    )
    is_dark, has_land = color[1] < DARKEST_PAPER, np.mean(green > red + 2 * COOL_MARGIN) > 0.15
    # Beside a blue sea, tan is sand. Around green land, a dark tint is sand or mountains.
    return not ((is_tan and has_sea) or (is_dark and has_land))


def _find_sheet(pixels: Pixels, is_paper: Flags, raster: Raster) -> Flags:
    """A sheet is convex, and is either bare along its edges or colored blue or green up to them."""
    papers = pixels[:, ::4, ::4][:, is_paper[::4, ::4]]
    lightest = np.percentile(papers[1], 90)
    balance = (papers[1].mean() / papers.mean(axis=1)).astype(np.float32)
    red, green, blue = pixels * balance[:, None, None]
    # A gray table has the paper's tint, but a step in brightness parts it from the paper.
    step = raster.local_range(pixels[1], 2)
    is_smooth = raster.opening(is_paper & (step < 0.1 * lightest), 2)
    bare = raster.dilate(raster.connected(is_smooth, green > 0.85 * lightest), 2)
    if (sheet := within_border(bare, raster)) is not None:
        return sheet
    is_yellow = (green - blue > 3 * (red - green)) & (green > blue + 40)
    is_drawn = bare | raster.opening((np.maximum(green, blue) > red + COOL_MARGIN) | is_yellow, 1)
    hull, is_four_sided = raster.hull(is_drawn)
    if not is_four_sided:  # what it leaves out may be a dim corner of the sheet, and no table
        hull = raster.hull(is_drawn | raster.connected(is_smooth, green > 0.7 * lightest))[0]
    return raster.erode(hull, EDGE_WIDTH) if hull.mean() > 0.25 else np.ones_like(hull)


def _find_painting(pixels: Pixels, raster: Raster) -> Flags:
    """With no paper to go by: four-sided blue, green or white, in a frame or on a table."""
    red, green, blue = pixels.astype(np.int16)
    is_drawn = (np.maximum(green, blue) > red + COOL_MARGIN) | (pixels.min(axis=0) > DARKEST_WHITE)
    everything = np.ones(raster.shape, bool)
    if share(is_drawn, raster.edge) > 0.2:
        return everything
    sheet = within_border(raster.opening(is_drawn, 1), raster)
    return everything if sheet is None else sheet


def _without_ruling(pixels: Pixels, sheet: Flags, raster: Raster) -> Pixels:
    """Faint, thin marks all over the page are its ruling or its grain."""
    darkest = pixels.min(axis=0)
    is_white = (raster.closing(darkest, 3) > DARKEST_WHITE) & sheet
    is_bare = raster.blocks(is_white, 16).all(axis=2)
    if is_bare.mean() < 0.25:
        return pixels
    # A blue ruling hardly shows in the blue channel, so take the one in which the pen stands out.
    depths = [(raster.closing(plane, 3) - plane) * sheet for plane in pixels]
    deepest = [raster.blocks(plane, 16)[is_bare].max(axis=1) for plane in depths]
    rulings = np.array([1.4 * np.percentile(each, 15) + 4 for each in deepest])
    contrasts = np.array([np.percentile(each, 95) for each in deepest]) / rulings
    best = int(contrasts.argmax())
    if not 20 <= rulings.max() <= DEEPEST_RULING or contrasts[best] < 1.2:
        return pixels
    is_drawn = np.any(
        [plane > ruling for plane, ruling in zip(depths, rulings, strict=True)], axis=0
    )
    is_drawn |= raster.dilate(is_drawn, 2) & (depths[best] > 0.7 * rulings[best])
    return np.where(is_white & ~is_drawn, np.uint8(255), pixels)
