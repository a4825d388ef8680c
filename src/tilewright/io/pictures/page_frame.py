"""A thin frame that stands free around a map, as on a worksheet or in a plot.

Its lines are the picture's longest, but need not lie on the map's lattice.
"""

import numpy as np
from PIL import Image

from tilewright.grid import Window
from tilewright.io.pictures.edges import (
    EdgedImage,
    EdgeMap,
    Edges,
    box_around,
    heaviest_groups,
    paper_of,
)

# No more than this share of a frame's edges lies within it, as ticks and round corners do.
INSIDE_SHARE = 0.1
# What it surrounds has at least this share of the picture's other edges.
CONTENT_SHARE = 0.5
# The steps into a line and out of it cancel, up to this share. Those of a wall's face do not.
UNCANCELED_SHARE = 0.5
# Pixels within a frame's inner edge that blur may have darkened.
FRINGE = 1


def without_frame(source: EdgedImage) -> EdgedImage | None:
    """With blank paper in place of the frame and of all beyond it, or None if there is no frame."""
    inside = min(_frame_insides(source), key=lambda box: box.area, default=None)
    if inside is None:
        return None
    content = source.image.crop((inside.left, inside.top, inside.right, inside.bottom))
    page = Image.new("RGB", source.image.size, paper_of(content))
    page.paste(content, (inside.left, inside.top))
    return EdgedImage.of(page)


def _frame_insides(source: EdgedImage) -> list[Window]:
    frames = [
        (group, inside)
        for group in heaviest_groups(source.strong, source.touching_gap)
        if (inside := _inside_of(group)) is not None
    ]
    others = source.edges.weights.sum() - sum(group.weights.sum() for group, _ in frames)
    return [box for _, box in frames if source.edges.weight_in(box) > CONTENT_SHARE * others]


def _inside_of(group: EdgeMap) -> Window | None:
    """What a group of edges surrounds, if it is a line around a rectangle."""
    box = box_around(*group.points)
    y, x = (box.top + box.bottom) // 2, (box.left + box.right) // 2
    rows, cols = _span_between(group.level, y, x), _span_between(group.upright, x, y)
    if rows is None or cols is None:
        return None
    inside = Window(rows[0], cols[0], rows[1], cols[1]).grown(-FRINGE)
    is_hollow = group.weight_in(inside) <= INSIDE_SHARE * group.weights.sum()
    return inside if is_hollow and 2 * inside.area > box.area else None


def _span_between(edges: Edges, middle: int, along: int) -> tuple[int, int] | None:
    """From the line before a group's middle to the line after it, if it has both."""
    is_near = np.abs(edges.along - along) <= 1
    sides = [edges.where(is_near & is_side) for is_side in (edges.at < middle, edges.at > middle)]
    if any(abs(side.step.sum()) >= UNCANCELED_SHARE * np.abs(side.step).sum() for side in sides):
        return None
    return int(sides[0].at.max()), int(sides[1].at.min())
