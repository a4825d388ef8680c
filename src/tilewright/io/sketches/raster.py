"""Morphology and searches on planes of pixels."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from tilewright._kernels import traversal
from tilewright.grid import Flags, Grid

Numbers = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Pixels = NDArray[np.uint8]  # planes of red, green and blue
Plane = TypeVar("Plane", bound=NDArray[Any])

# Lengths in this package are in units, of which a picture's longer side has this many.
UNITS = 640
# A picture that is longer than this for its width has the area in units of one with this ratio, or
# its shorter side would be only a few strokes wide. The second ratio bounds the raster's length.
LONG_RATIO, LONGEST_RATIO = 2, 100
# Finer detail than this many pixels to a unit costs time, and changes few hexes.
MOST_PIXELS_PER_UNIT = 2
PARTS_OF_PICTURE = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


class Raster:
    """A plane's pixels, of which `unit` make a unit. A node is a pixel's flat index."""

    def __init__(self, shape: tuple[int, ...], unit: float, source_width: int = 0) -> None:
        height, width = shape
        self.size, self.shape, self.count = (width, height), (height, width), width * height
        self.unit, self._source_width = unit, source_width or width

    @classmethod
    def for_picture(cls, size: tuple[int, int], wanted_length: int) -> Self:
        """With `wanted_length` pixels along the longer side, within the limits of a unit."""
        ratio = min(max(size) / min(size), LONGEST_RATIO)
        units = UNITS * max(1, ratio / LONG_RATIO) ** 0.5
        unit = min(max(1, min(wanted_length, max(size)) / units), MOST_PIXELS_PER_UNIT)
        width, height = (max(16, round(length * units * unit / max(size))) for length in size)
        return cls((height, width), unit, size[0])

    @cached_property
    def neighbors(self) -> NDArray[np.int32]:
        return Grid(*self.shape)._neighbor_table()

    @cached_property
    def edge(self) -> Flags:
        """The picture's outermost pixels."""
        return self.rim(np.ones(self.shape, bool))

    @property
    def source_pixel(self) -> float:
        """The width of a pixel of the user's own picture, in units."""
        return self.size[0] / self._source_width / self.unit

    def area(self, flags: Flags) -> float:
        """In square units."""
        return np.count_nonzero(flags) / self.unit**2

    def place(self, node: int) -> str:
        """Where a pixel is in the user's own picture."""
        (y, x), (width, height) = divmod(int(node), self.size[0]), self.size
        part = PARTS_OF_PICTURE[3 * y // height][3 * x // width]
        scale = self._source_width / width
        return f"pixel ({int((x + 0.5) * scale)}, {int((y + 0.5) * scale)}), at the {part}"

    def middle(self, nodes: Numbers) -> int:
        """The one that is nearest to their center."""
        ys, xs = np.divmod(nodes, self.size[0])
        return int(nodes[np.hypot(ys - ys.mean(), xs - xs.mean()).argmin()])

    def blocks(self, plane: NDArray[Any], count: int) -> NDArray[Any]:
        """Rows and columns of blocks, `count` of them to `UNITS`, and the pixels of each."""
        side = min(round(UNITS * self.unit) // count, *self.shape)
        rows, cols = (length // side for length in self.shape)
        blocks = plane[: rows * side, : cols * side].reshape(rows, side, cols, side)
        return blocks.swapaxes(1, 2).reshape(rows, cols, -1)

    # Morphology, by an octagon. It takes gray levels as well as flags.

    def dilate(self, plane: Plane, radius: float) -> Plane:
        if not plane.any():
            return plane
        for step in range(round(radius * self.unit)):
            # Shifting the flat array is quicker, but carries each row's ends into the next row.
            flat, wide = plane.ravel(), plane.copy(order="C")
            np.maximum(flat[:-2], flat[2:], out=wide.ravel()[1:-1])
            wide[:, 0], wide[:, -1] = plane[:, 1], plane[:, -2]
            np.maximum(wide, plane, out=wide)
            source = wide.copy() if step % 2 else plane
            np.maximum(wide[1:], source[:-1], out=wide[1:])
            np.maximum(wide[:-1], source[1:], out=wide[:-1])
            plane = wide
        return plane

    def erode(self, plane: Plane, radius: float) -> Plane:
        if not plane.any():
            return plane
        return ~self.dilate(~plane, radius)

    def opening(self, plane: Plane, radius: float) -> Plane:
        """Without the parts that are at most twice the radius wide."""
        return self.dilate(self.erode(plane, radius), radius)

    def closing(self, plane: Plane, radius: float) -> Plane:
        """With the gaps filled that are at most twice the radius wide."""
        return self.erode(self.dilate(plane, radius), radius)

    def local_range(self, levels: Pixels, radius: float) -> Pixels:
        """The highest level around each pixel, less the lowest."""
        return self.dilate(levels, radius) - self.erode(levels, radius)

    def blur(self, levels: NDArray[np.uint8], radius: float) -> NDArray[np.uint8]:
        return np.asarray(Image.fromarray(levels).filter(ImageFilter.BoxBlur(radius * self.unit)))

    def blur_colors(self, pixels: Pixels, radius: float) -> Floats:
        """Each level is raised by 1, so that one channel can be divided by another."""
        return np.stack([self.blur(plane, radius) for plane in pixels]) + np.float32(1)

    def density(self, flags: Flags, radius: float) -> Floats:
        """The share of the pixels around each that are flagged."""
        return self.blur(flags.view(np.uint8) * np.uint8(255), radius) / np.float32(255)

    def rim(self, flags: Flags) -> Flags:
        """The outermost pixels of an area, including those on the picture's edge."""
        inner = self.erode(flags, 1).copy()
        inner[[0, -1]] = inner[:, [0, -1]] = False
        return flags & ~inner

    def hull(self, flags: Flags) -> tuple[Flags, bool]:
        """The convex hull, by Andrew's monotone chain, and whether it is about four-sided."""
        ys = np.flatnonzero(flags.any(axis=1))
        lefts, rights = flags.argmax(axis=1), self.size[0] - 1 - flags[:, ::-1].argmax(axis=1)
        points: list[tuple[int, int]] = []
        for xs, order in ((lefts, ys), (rights, ys[::-1])):
            chain: list[tuple[int, int]] = []
            for point in zip(xs[order].tolist(), order.tolist(), strict=True):
                while len(chain) > 1 and _turn(chain[-2], chain[-1], point) >= 0:
                    chain.pop()
                chain.append(point)
            points += chain
        image = Image.new("1", self.size)
        if len(points) < 3:
            return np.array(image), False
        ImageDraw.Draw(image).polygon(points, fill=1)
        diagonals = ((1, 1), (1, -1), (-1, -1), (-1, 1))
        corners = [min(points, key=lambda p: p[0] * a + p[1] * b) for a, b in diagonals]
        return np.asarray(image) != 0, abs(_signed_area(corners)) > 0.9 * abs(_signed_area(points))

    # Searches

    def label(self, flags: Flags) -> Numbers:
        """A number from 1 for each connected component, and 0 elsewhere."""
        return traversal.label_components(self.neighbors, _bytes(flags)).reshape(self.shape)

    def components(self, flags: Flags, least_area: float = 0) -> Iterator[Numbers]:
        """The nodes of each connected component, the largest first."""
        nodes = np.flatnonzero(flags)
        if len(nodes) > least_area * self.unit**2:
            labels = self.label(flags).ravel()[nodes]
            if labels.max() == 1:
                yield nodes
                return
            nodes, sizes = nodes[np.argsort(labels, kind="stable")], np.bincount(labels)
            ends = sizes.cumsum()
            for label in np.argsort(-sizes, kind="stable"):
                if sizes[label] <= least_area * self.unit**2:
                    return
                yield nodes[ends[label] - sizes[label] : ends[label]]

    def flags(self, *groups: Numbers) -> Flags:
        plane = np.zeros(self.shape, bool)
        for nodes in groups:
            plane.ravel()[nodes] = True
        return plane

    def connected(self, flags: Flags, seeds: Flags) -> Flags:
        """The components that hold a seed."""
        if not (flags & seeds).any():
            return np.zeros(self.shape, bool)
        return self.steps(flags & seeds, flags) >= 0

    def steps(self, sources: Flags, through: Flags | None = None) -> Numbers:
        """The fewest steps from a source, or -1."""
        is_open = ~sources if through is None else through
        starts = np.flatnonzero(sources).astype(np.int64)
        return traversal.bfs(self.neighbors, _bytes(is_open), starts)[0].reshape(self.shape)

    def spread(self, values: NDArray[Any], into: Flags) -> NDArray[Any]:
        """Give these pixels the nearest value that is not 0 and can be reached through them."""
        sources = np.flatnonzero(self.dilate(into, 1) & ~into & (values != 0)).astype(np.int64)
        if not len(sources):
            return values
        _, parents, order = traversal.bfs(self.neighbors, _bytes(into), sources)
        known = np.where(into, 0, values).ravel()
        return traversal.sum_to_root(parents, order, known).astype(values.dtype).reshape(self.shape)

    def flood(self, sources: Numbers, floors: Numbers, rises: Numbers, limit: int) -> list[Numbers]:
        """The levels and the parents from a priority flood, flat."""
        floors32, rises32 = (np.ascontiguousarray(p, np.int32).ravel() for p in (floors, rises))
        starts = sources.astype(np.int64)
        return list(traversal.priority_flood(self.neighbors, starts, floors32, rises32, limit)[:2])


def share(flags: Flags, among: Flags) -> float:
    return int(np.count_nonzero(flags & among)) / max(1, int(np.count_nonzero(among)))


def _bytes(flags: Flags) -> NDArray[np.uint8]:
    return flags.ravel().view(np.uint8)


def _turn(a: tuple[int, int], b: tuple[int, int], c: tuple[int, int]) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _signed_area(points: list[tuple[int, int]]) -> float:
    return sum(_turn(points[0], *pair) for pair in pairwise(points)) / 2
