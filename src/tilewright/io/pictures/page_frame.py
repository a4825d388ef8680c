"""A thin frame that stands free around a map, as on a worksheet or in a plot.

Its lines are the picture's longest, but need not lie on the map's lattice. So it is painted out
before any cells are known. `outer_wall` deals with a frame that has been read as cells.
"""

import numpy as np
from PIL import Image

from tilewright.grid import Window
from tilewright.io.pictures.colors import distance
from tilewright.io.pictures.edges import (
    EdgedImage,
    EdgeMap,
    Edges,
    box_around,
    heaviest_groups,
    paper_of,
)

# This share of a frame's edges lies along a rectangle. The others are ticks and round corners.
STRAIGHT_SHARE = 0.9
# What it surrounds has at least this share of the picture's other edges.
CONTENT_SHARE = 0.5
# It is thinner than this many times the gap between edges that touch.
THICKNESS = 4
# The paper within it and around it differs by less than this many levels. A wall's face has more.
PAPER_STEP = 48


def without_page_frames(source: EdgedImage) -> list[EdgedImage]:
    """With blank paper in place of a frame and of all beyond it, for the innermost frame first.

    There may be two, as a plot may lie on a framed page, and an outer wall may look like one.
    """
    content = _without_frame(source)
    return list(filter(None, [content and _without_frame(content), content]))


def _without_frame(source: EdgedImage) -> EdgedImage | None:
    for edges in (source.strong, source.edges):
        for group in heaviest_groups(edges, source.touching_gap):
            if (inside := _inside_of_frame(group, source)) is not None:
                content = _cropped(source, inside)
                page = Image.new("RGB", source.image.size, paper_of(content))
                page.paste(content, (inside.left, inside.top))
                return EdgedImage.of(page)
    return None


def _inside_of_frame(group: EdgeMap, source: EdgedImage) -> Window | None:
    """What a group of edges surrounds, if it is a frame around most of the picture's edges."""
    box, gap = box_around(*group.points), source.touching_gap
    y, x = (box.top + box.bottom) // 2, (box.left + box.right) // 2
    rows, cols = _nearest_lines(group.level, y, x), _nearest_lines(group.upright, x, y)
    if rows is None or cols is None:
        return None
    # Blur darkens a few pixels beside the line.
    inside = Window(rows[0], cols[0], rows[1], cols[1]).grown(-gap - 1).within(box)
    around = inside.grown((1 + THICKNESS) * gap).within(source.box)
    straight = group.weight_in(around) - group.weight_in(inside)
    if not inside.area or straight < STRAIGHT_SHARE * group.weights.sum():
        return None
    within, beyond = (paper_of(_cropped(source, each)) for each in (inside, around))
    content = source.edges.weight_in(inside)
    others = content + source.edges.weights.sum() - source.edges.weight_in(around)
    is_line = distance(within, beyond) < PAPER_STEP
    return inside if is_line and content > CONTENT_SHARE * others else None


def _nearest_lines(edges: Edges, middle: int, along: int) -> tuple[int, int] | None:
    """The last edge before the middle and the first after it, on one cut through a group."""
    places = edges.at[np.abs(edges.along - along) <= 1]
    before, after = places[places < middle], places[places > middle]
    return (int(before.max()), int(after.min())) if len(before) and len(after) else None


def _cropped(source: EdgedImage, box: Window) -> Image.Image:
    return source.image.crop((box.left, box.top, box.right, box.bottom))
