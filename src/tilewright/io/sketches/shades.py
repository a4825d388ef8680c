"""Parts a color into its darker and lighter shade, above all forest from land."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Flags
from tilewright.io.sketches.colors import RINGING_CHROMA
from tilewright.io.sketches.paper import Scan
from tilewright.io.sketches.raster import Numbers, Pixels, Raster, share

# The only green is dark up to this level: that of CSS darkgreen, with a margin for JPEG. A
# photograph's light is only estimated, so there the limit is midway to CSS green.
LIGHTEST_DARK_GREEN, LIGHTEST_DARK_GREEN_IN_PHOTO = 104, 114
# A lighter green that is rarer than this, or only fringes the darker, is a highlight unless it has
# a patch with this radius in units. Crayon is uneven, so a photograph needs the larger one.
HIGHLIGHT_SHARE, DIGITAL_PATCH, PHOTO_PATCH = 0.1, 3, 12
# Two shades of one color differ at least by this ratio.
SHADE_RATIO = 0.84
# The rarer shade covers this many square units, and the histogram dips to this share of its peak.
SMALLEST_SHADE, VALLEY_RATIO = 40, 0.6
# What is left of a shadow has at least this share of the light, and shifts a channel's share of a
# color by at most this much.
FAINT_SHADOW, SHADOW_TINT = 0.55, 0.04
# Paint has a step along more than the first share of its edge. A shadow is abrupt along less than
# the second, and abrupt means that the third share of the change lies within a few units.
SHARP_EDGE, SOFT_EDGE, ABRUPT_SHARE = 0.8, 0.25, 0.65
# JPEG's errors reach this many of the picture's pixels from an edge, and at most this many units.
RINGING_PIXELS, WIDEST_RINGING = 12, 25
# They leave a color more than this share of its level.
DEEPEST_RINGING = 0.68
# In units: the height of the writing that a small picture blends into the land.
TALLEST_BLENDED_WORD = 24


def dark_green(colors: dict[str, Flags], scan: Scan, raster: Raster) -> Flags:
    """The darker of two greens, or the only one if it is dark. Black ink's edge is neither."""
    green = colors["green"] & ~raster.dilate(colors["black"], 1)
    if not green.any():
        return green
    levels = scan.pixels[1]
    lightest = LIGHTEST_DARK_GREEN_IN_PHOTO if scan.is_photo else LIGHTEST_DARK_GREEN
    is_mostly_dark = bool(np.median(levels[green]) <= lightest)
    dark = darker_shade(green, levels, raster)
    if dark is None:
        return colors["green"] & is_mostly_dark
    # JPEG leaves lighter and darker blotches beside the edges of a color, and they are uneven.
    reach = min(RINGING_PIXELS * raster.source_pixel, WIDEST_RINGING)
    radius = min(max(3, 2 * raster.source_pixel), reach)
    is_even = raster.local_range(levels, radius) == 0
    is_painted = is_even | raster.erode(green, reach)
    light = green & ~dark
    patches = raster.erode(light, PHOTO_PATCH if scan.is_photo else DIGITAL_PATCH) & is_painted
    patches &= np.ptp(scan.pixels, axis=0) >= RINGING_CHROMA
    if not patches.any() and (
        share(light, green) < HIGHLIGHT_SHARE or share(raster.dilate(dark, reach), light) > 0.95
    ):
        return colors["green"] & is_mostly_dark
    light_color = scan.pixels[:, light].mean(axis=1)
    if scan.is_photo and not is_mostly_dark:
        # A shadow dims every channel alike, and another crayon does not.
        near = raster.blur_colors(scan.pixels * green, 5)
        offsets = near / near.sum(axis=0) - (light_color / light_color.sum())[:, None, None]
        is_too_dark = near[1] < FAINT_SHADOW * light_color[1] * raster.density(green, 5)
        is_other_paint = is_too_dark | (np.abs(offsets).max(axis=0) > SHADOW_TINT)
        other = raster.opening(raster.closing(dark & is_other_paint, 3), 4)
        other = _outside_shadows(other, dark, colors, levels, raster)
        dark = other | _with_sharp_edges(dark, green, levels, raster)
        dark = raster.opening(raster.closing(dark, 3), 4)
    is_painted |= raster.dilate(levels, 1) < DEEPEST_RINGING * light_color[1]
    dark = raster.connected(dark, is_painted)
    if raster.source_pixel > 1:
        dark &= ~_blended_writing(dark, levels > SHADE_RATIO * light_color[1], raster)
    if dark.any():  # where strokes overlap, dark green is all but black
        limit = np.median(levels[dark & colors["green"]])
        is_as_dark = (colors["green"] | colors["black"]) & (levels <= limit)
        dark |= raster.connected(raster.opening(raster.closing(is_as_dark, 3), 6), dark)
    return colors["green"] & raster.dilate(dark, 1)


def _blended_writing(dark: Flags, is_light: Flags, raster: Raster) -> Flags:
    """Low patches with the land showing through. A small picture turns black letters dark green."""
    return raster.flags(
        *(
            nodes
            for nodes in raster.components(raster.closing(dark, 3))
            if np.ptp(nodes // raster.size[0]) < TALLEST_BLENDED_WORD * raster.unit
            and is_light.ravel()[nodes].mean() > 0.25
        )
    )


def _with_sharp_edges(dark: Flags, green: Flags, levels: Pixels, raster: Raster) -> Flags:
    """The dark patches that meet the lighter green in a step, as no shadow does."""
    levels = raster.blur(raster.opening(levels, 3), 1)
    is_step = raster.erode(levels, 3) < SHADE_RATIO * raster.dilate(levels, 3)
    patches = _edge_shares(is_step, dark, green, raster)
    return dark & raster.flags(*(nodes for nodes, each in patches if each > SHARP_EDGE))


def _outside_shadows(
    patches: Flags, dark: Flags, colors: dict[str, Flags], levels: Pixels, raster: Raster
) -> Flags:
    """A shadow is `dark` that reaches in across the coast and fades out.

    Of the patches within one, only those with an abrupt edge of their own are kept.
    """
    # Faint paint has only a small step, but unlike a shadow it makes most of the change at once.
    levels = raster.blur(raster.opening(levels, 3), 2)
    is_abrupt = raster.local_range(levels, 4) > ABRUPT_SHARE * raster.local_range(levels, 14)
    outer, inner = (_edge_shares(is_abrupt, p, colors["green"], raster) for p in (dark, patches))
    soft = raster.flags(*(nodes for nodes, each in outer if each < SOFT_EDGE))
    abrupt = raster.flags(*(nodes for nodes, each in inner if each >= SOFT_EDGE))
    shadows = raster.connected(soft, raster.dilate(raster.opening(colors["blue"], 8), 4))
    return patches & (abrupt | ~shadows)


def _edge_shares(
    flags: Flags, dark: Flags, green: Flags, raster: Raster
) -> Iterator[tuple[Numbers, float]]:
    """Each dark patch that borders the rest of the green, with the flagged share of that border."""
    solid = raster.closing(dark, 3)
    edge = (raster.rim(solid) & raster.dilate(raster.erode(green & ~dark, 4), 7)).ravel()
    for nodes in raster.components(solid, least_area=10 * SMALLEST_SHADE):
        if edge[nodes].any():
            yield nodes, share(flags.ravel()[nodes], edge[nodes])


def darker_shade(flags: Flags, levels: NDArray[np.uint8], raster: Raster) -> Flags | None:
    """The darker part of a color that has two shades: two peaks in its histogram of `levels`."""
    inner = flags & raster.erode(raster.closing(flags, 1), 2)
    if np.count_nonzero(inner) < 0.2 * np.count_nonzero(flags):
        inner = flags
    # Streaks of paper make a color lighter, so each pixel takes the level of the strokes near it.
    levels = raster.erode(np.where(inner, levels, np.uint8(255)), 2) * inner
    levels = (raster.blur(levels, 2) / np.maximum(raster.density(inner, 2), 0.01)).clip(0, 255)
    levels = levels.astype(np.uint8)
    bell = np.exp(-((np.arange(-9, 10) / 4) ** 2))
    counts = np.convolve(np.bincount(levels[inner], minlength=256), bell, "same")
    main, least = int(counts.argmax()), SMALLEST_SHADE * raster.unit**2
    darker = range(int(SHADE_RATIO * main), 0, -1)
    lighter = range(int(main / SHADE_RATIO) + 1, 256)
    for others in (darker, lighter):
        for other in sorted(others, key=lambda level: -counts[level]):
            low, high = sorted((main, other))
            between = counts[low : high + 1]
            if counts[other] > least and between.min() < VALLEY_RATIO * counts[other]:
                valley = np.flatnonzero(between <= between.min() + 0.05 * counts[other])
                is_dark: Flags = raster.closing(inner & (levels <= low + valley.mean()), 2)
                return flags & raster.dilate(raster.opening(is_dark, 3), 1)
    return None
