"""What the atlas's painters draw with: the geometry of one hex at one zoom, rasters and noise."""

import math
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright._kernels.noise import noise
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import Floats, SpriteRng
from tilewright.drawing.registry import HEX_SIZE
from tilewright.grid.hex_sides import SIDES, sides_of
from tilewright.scene.palette import Color

Points = NDArray[np.float64]
# Returns the cached sprite of a name, or else paints and caches it.
CacheLookup = Callable[[str, Callable[[], Sprite]], Sprite]
# Left, top, right and bottom, in units.
Bounds = tuple[float, float, float, float]

# A hex from corner to corner and from side to side, and the step between staggered lanes of hexes.
LENGTH, BREADTH, PITCH = 60, HEX_SIZE, 45
# No sprite reaches beyond this around its hex's center.
SPRITE_BOX = Box(-60, -60, 60, 52)
FLAT_SPOKES = ((0, -52), (45, -26), (45, 26), (0, 52), (-45, 26), (-45, -26))
POINTY_SPOKES = ((26, -45), (52, 0), (26, 45), (-26, 45), (-52, 0), (-26, -45))
# A hex's weight falls to 0 at `LENGTH` from its center, so only its six neighbors feel it. A sprite
# therefore depends on its six-bit mask alone, and the two hexes at a border compute the same depth.
WEIGHT_FALLOFF = 2.3
# Ground noise repeats over a cluster of seven hexes. A hex's phase is its place in the cluster.
PHASES = 7
PHASE_STEP = 3
WAVES_IN_NOISE = 20
HIGHEST_WAVE_NUMBER = 40
# At a greater zoom, keeping the noise would take hundreds of megabytes.
LARGEST_CACHED_NOISE = 2
NOISE_GRAIN = 64  # the noise kernel takes integers, this many to a unit
NOISE_DEVIATION = 1000


class Raster:
    """A supersampled image that is painted with arrays, for shapes that a pen cannot draw.

    `xs` and `ys` are the coordinates of the samples, ready to broadcast.
    """

    def __init__(self, bounds: Bounds, zoom: int, samples_per_pixel: int) -> None:
        left, top = (math.floor(edge) for edge in bounds[:2])
        right, bottom = (math.ceil(edge) for edge in bounds[2:])
        self.density = density = zoom * samples_per_pixel
        xs = np.arange(left * density, right * density, dtype=np.float32)
        ys = np.arange(top * density, bottom * density, dtype=np.float32)
        self.xs: Floats = (xs[None] + 0.5) / density
        self.ys: Floats = (ys[:, None] + 0.5) / density
        self.shape = (self.ys.size, self.xs.size)
        self._corner = (left * zoom, top * zoom)
        self._samples_per_pixel = samples_per_pixel
        self._image = Image.new("RGBA", self.shape[::-1])

    def noise(self, rng: SpriteRng, wavelength: float) -> Floats:
        """Smooth noise, with a standard deviation of about 1."""
        xs, ys = (
            np.broadcast_to(axis * NOISE_GRAIN, self.shape).astype(np.int32).ravel()
            for axis in (self.xs, self.ys)
        )
        values = noise(xs, ys, rng.below(2**32), round(wavelength * NOISE_GRAIN), 2)
        return values.astype(np.float32).reshape(self.shape) / NOISE_DEVIATION

    def inside(self, distance: Floats) -> Floats:
        """The coverage of the shape where a signed distance is negative."""
        coverage: Floats = np.clip(0.5 - distance * self.density, 0, 1)
        return coverage

    def paint(self, colors: NDArray[np.uint8] | Color, opacity: Floats | None = None) -> None:
        """Paint one color, or each sample's RGBA, over what is there."""
        layer = np.empty((*self.shape, 4), np.uint8)
        layer[:] = (*colors, 255) if isinstance(colors, tuple) else colors
        if opacity is not None:
            layer[..., 3] = layer[..., 3] * np.clip(opacity, 0, 1) + 0.5
        self._image = Image.alpha_composite(self._image, Image.fromarray(layer))

    def pixels(self) -> NDArray[np.uint8]:
        """The samples, before they are reduced to pixels."""
        return np.asarray(self._image)

    def sprite(self, shift: tuple[int, int] = (0, 0)) -> Sprite:
        left, top = self._corner
        image = self._image.reduce(self._samples_per_pixel)
        return sprite_of(image, left + shift[0], top + shift[1])


def phase_of(q: NDArray[Any], r: NDArray[Any]) -> NDArray[Any]:
    """The phase of each hex, from its axial coordinates."""
    phase: NDArray[Any] = (q + PHASE_STEP * r) % PHASES
    return phase


class Placement(NamedTuple):
    """A prop with its foot at a point, and the shadow that it casts."""

    x: float
    y: float
    body: Sprite
    shadow: Sprite | None = None


class ArtContext:
    """One hex at one zoom. Every painter is given one.

    A finished sprite's offset is in pixels, from the top left of the hex's bounding box.
    """

    def __init__(self, is_pointy: bool, zoom: int, load_or_paint: CacheLookup) -> None:
        self.is_pointy = is_pointy
        self.zoom = zoom
        self.width, self.height = (BREADTH, LENGTH) if is_pointy else (LENGTH, BREADTH)
        self.middle = (self.width * zoom // 2, self.height * zoom // 2)
        # The neighbors' centers, and the corner at which each side begins, going clockwise.
        self.spokes: Points = np.array(POINTY_SPOKES if is_pointy else FLAT_SPOKES, float)
        self.corners: Points = (self.spokes + np.roll(self.spokes, 1, axis=0)) / 3
        self.outward: Points = self.spokes / np.hypot(*self.spokes.T)[:, None]
        self._axes = self.spokes[[1, 2] if is_pointy else [2, 3]]  # the steps along axial q and r
        self._load_or_paint = load_or_paint
        self._waves = cache(self._choose_waves)
        self.prop = cache(self._load_prop)
        self.ground_noise: Callable[[str, float, int], Floats] = self._ground_noise
        if zoom <= LARGEST_CACHED_NOISE:
            self.ground_noise = cache(self._ground_noise)

    def _load_prop(self, paint: Callable[..., Sprite], *arguments: float | str) -> Sprite:
        """The sprite of a small thing, such as a tree or a house. It is cached on disk too."""
        name = "-".join(map(str, (paint.__name__, *arguments)))
        return self._load_or_paint(name, lambda: paint(self, *arguments))

    # Surfaces to paint on

    def ground(self, margin: int = 0) -> Raster:
        """A raster over the hex's bounding box. Finish it with `raster.sprite(context.middle)`."""
        across, down = self.width / 2 + margin, self.height / 2 + margin
        return Raster((-across, -down, across, down), self.zoom, max(1, 2 // self.zoom))

    def raster(self, bounds: Bounds) -> Raster:
        """A finer raster, for a prop."""
        return Raster(bounds, self.zoom, {1: 3, 2: 2, 4: 2}.get(self.zoom, 1))

    def pen(self, reach: float, size: float = 1) -> Pen:
        """A pen for a prop, which draws `size` times as large as it is told."""
        return Pen(reach, unit=self.zoom * size)

    def hex_pen(self, reach: float) -> Pen:
        return Pen(reach, self.middle, self.zoom)

    def compose(self, placements: Iterable[Placement]) -> Sprite:
        """One sprite of all the shadows, and over them the bodies from back to front."""
        canvas = Canvas.blank(Box(*(edge * self.zoom for edge in SPRITE_BOX.grown(BREADTH // 2))))
        ordered = sorted(placements, key=lambda item: item.y)
        stamps = [(item.shadow, item) for item in ordered if item.shadow]
        stamps += [(item.body, item) for item in ordered]
        feet = np.reshape([(item.x, item.y) for _, item in stamps], (-1, 2)) * self.zoom
        canvas.blit_each([sprite for sprite, _ in stamps], range(len(stamps)), *feet.round().T)
        box = canvas.box.moved(*self.middle)
        return sprite_of(canvas.image(), box.left, box.top)

    # Functions of position in the hex

    def inset(self, xs: Floats, ys: Floats) -> Floats:
        """How far points lie inside the hex's outline."""
        sides = zip(self.outward.tolist(), self.corners.tolist(), strict=True)
        inset: Floats = np.min(
            [(x - xs) * dx + (y - ys) * dy for (dx, dy), (x, y) in sides], axis=0
        )
        return inset

    def weights(self, xs: Floats, ys: Floats) -> Floats:
        """How much each neighbor, and last the hex itself, counts at each point. They sum to 1."""
        centers = [*self.spokes.tolist(), (0, 0)]
        nearness = np.array([1 - ((xs - x) ** 2 + (ys - y) ** 2) / LENGTH**2 for x, y in centers])
        weights: Floats = np.maximum(nearness, 0) ** WEIGHT_FALLOFF
        weights /= weights.sum(axis=0)
        return weights

    @cached_property
    def ground_inset(self) -> Floats:
        raster = self.ground()
        return self.inset(raster.xs, raster.ys)

    @cached_property
    def ground_weights(self) -> Floats:
        raster = self.ground()
        return self.weights(raster.xs, raster.ys)

    def neighbor_phases(self, phase: int) -> list[int]:
        steps = np.rint(self.spokes @ np.linalg.inv(self._axes)).astype(int)
        phases: list[int] = ((phase + phase_of(*steps.T)) % PHASES).tolist()
        return phases

    def _ground_noise(self, name: str, wavelength: float, phase: int) -> Floats:
        """Noise that runs on unbroken into the neighbors, each in its own phase.

        It is a sum of plane waves, each split into a part across and a part down.
        """
        frequencies, offsets = self._waves(name, wavelength)
        raster, (x, y) = self.ground(), self._axes[0] * phase
        across = math.tau * frequencies[:, :1] * (raster.xs + x)
        down = math.tau * frequencies[:, 1] * (raster.ys + y) + offsets
        rows = np.hstack([np.cos(down), -np.sin(down)]) * math.sqrt(2 / len(offsets))
        cols = np.vstack([np.cos(across), np.sin(across)])
        noise: Floats = np.einsum("yw,wx->yx", rows.astype(np.float32), cols.astype(np.float32))
        return noise

    def _choose_waves(self, name: str, wavelength: float) -> tuple[Points, Points]:
        """Waves of about this length that fit the seven hexes a whole number of times."""
        numbers = np.arange(-HIGHEST_WAVE_NUMBER, HIGHEST_WAVE_NUMBER + 1)
        first, second = (axis.ravel() for axis in np.meshgrid(numbers[numbers > 0], numbers))
        per_step = np.stack([first / PHASES, first * PHASE_STEP / PHASES + second], axis=1)
        frequencies = per_step @ np.linalg.inv(self._axes).T
        mismatch = np.abs(np.log(np.hypot(*frequencies.T) * wavelength))
        rng = SpriteRng("noise", name, wavelength)
        chosen = np.argsort(mismatch + rng.jitters(0.3, len(mismatch)), kind="stable")
        count = min(WAVES_IN_NOISE, max(6, int((mismatch < 0.5).sum())))
        return frequencies[chosen[:count]], rng.jitters(math.pi, count)


def depth_of(weights: Floats, mask: int, *, has_center: bool = True) -> Floats:
    """1 deep inside an area, 0 far outside it, and a half along its border."""
    members = [*sides_of(mask), SIDES] if has_center else sides_of(mask)
    depth: Floats = weights[members].sum(axis=0)
    return depth


def distance_to(path: Points, xs: Floats, ys: Floats, radii: Points | float = 0) -> Floats:
    """The signed distance from points to a stroke with a radius at each point of its path."""
    points, widths = path.tolist(), np.broadcast_to(radii, len(path)).tolist()
    nearest = np.full(np.broadcast_shapes(xs.shape, ys.shape), np.inf, xs.dtype)
    for index, (x, y) in enumerate(points[:-1]):
        dx, dy = points[index + 1][0] - x, points[index + 1][1] - y
        reach = 1 / (dx * dx + dy * dy + 1e-9)
        share = np.clip((xs - x) * (dx * reach) + (ys - y) * (dy * reach), 0, 1)
        across, down = xs - x - share * dx, ys - y - share * dy
        radius = widths[index] + (widths[index + 1] - widths[index]) * share
        np.minimum(nearest, np.sqrt(across * across + down * down) - radius, out=nearest)
    return nearest
