"""One hex at one size, and what all its painters need to know about it."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art.plate import Bounds, Raster
from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.pen import Pen
from tilewright.drawing.procedural import Floats, SpriteRng
from tilewright.grid.hex_sides import SIDES, sides_of

Points = NDArray[np.float64]
# Finds a sprite by its name, or else has it painted.
Keeper = Callable[[str, Callable[[], Sprite]], Sprite]

LENGTH, BREADTH, PITCH = 60, 52, 45
# No sprite reaches beyond this around its hex's center.
CELL = Box(-60, -60, 60, 52)
FLAT_SPOKES = ((0, -52), (45, -26), (45, 26), (0, 52), (-45, 26), (-45, -26))
POINTY_SPOKES = ((26, -45), (52, 0), (26, 45), (-26, 45), (-52, 0), (-26, -45))
# A hex's weight falls to nothing at `LENGTH` from its center, which is the nearest that a hex of
# the second ring comes to this one. So six bits tell all, and both sides of a border agree.
WEIGHT_FALLOFF = 2.3
# Ground noise repeats over a flower of seven hexes. A hex's phase is its place in the flower.
PHASES = 7
PHASE_STEP = 3
WAVES_IN_NOISE = 20
HIGHEST_WAVE_NUMBER = 40
# At a greater zoom, keeping the noise would take hundreds of megabytes.
LARGEST_NOISE_KEPT = 2


def phase_of(q: NDArray[Any], r: NDArray[Any]) -> NDArray[Any]:
    """From axial coordinates."""
    phase: NDArray[Any] = (q + PHASE_STEP * r) % PHASES
    return phase


class Placement(NamedTuple):
    """A prop with its foot at a point, and the shadow that it casts."""

    x: float
    y: float
    body: Sprite
    shadow: Sprite | None = None


class ArtContext:
    """Finished sprites are placed from the top left of the hex's bounding box, in pixels."""

    def __init__(self, is_pointy: bool, zoom: int, keeper: Keeper) -> None:
        self.is_pointy = is_pointy
        self.zoom = zoom
        self.width, self.height = (BREADTH, LENGTH) if is_pointy else (LENGTH, BREADTH)
        self.middle = (self.width * zoom // 2, self.height * zoom // 2)
        # The neighbors' centers, and the corner at which each side begins, going clockwise.
        self.spokes: Points = np.array(POINTY_SPOKES if is_pointy else FLAT_SPOKES, float)
        self.corners: Points = (self.spokes + np.roll(self.spokes, 1, axis=0)) / 3
        self.outward: Points = self.spokes / np.hypot(*self.spokes.T)[:, None]
        self._keeper = keeper
        self._known: dict[Hashable, Any] = {}

    def once(self, work: Callable[..., Any], *arguments: Hashable) -> Any:
        """`work(context, *arguments)`, done the first time only."""
        key = (work, arguments)
        if key not in self._known:
            self._known[key] = work(self, *arguments)
        return self._known[key]

    def prop(self, paint: Callable[..., Sprite], *arguments: int | float) -> Sprite:
        """The same for a sprite, which is kept between runs too."""
        prop: Sprite = self.once(ArtContext._kept, paint, arguments)
        return prop

    def _kept(self, paint: Callable[..., Sprite], arguments: tuple[int | float, ...]) -> Sprite:
        name = "-".join(map(str, (paint.__name__, *arguments)))
        return self._keeper(name, lambda: paint(self, *arguments))

    # Things to paint on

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
        """All the shadows, and then the bodies from the back to the front."""
        canvas = Canvas.blank(Box(*(edge * self.zoom for edge in CELL.grown(BREADTH // 2))))
        ordered = sorted(placements, key=lambda item: item.y)
        stamps = [(item.shadow, item) for item in ordered if item.shadow]
        stamps += [(item.body, item) for item in ordered]
        xs, ys = np.rint(
            np.reshape([(item.x, item.y) for _, item in stamps], (-1, 2)) * self.zoom
        ).T
        canvas.blit_each([sprite for sprite, _ in stamps], np.arange(len(stamps)), xs, ys)
        left, top, *_ = canvas.box.moved(*self.middle)
        return sprite_of(canvas.image(), left, top)

    # Fields over the hex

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

    def ground_noise(self, name: str, wavelength: float, phase: int) -> Floats:
        """Noise that runs on unbroken into the neighbors, each in its own phase."""
        if self.zoom > LARGEST_NOISE_KEPT:
            return self._ground_noise(name, wavelength, phase)
        noise: Floats = self.once(ArtContext._ground_noise, name, wavelength, phase)
        return noise

    def _ground_noise(self, name: str, wavelength: float, phase: int) -> Floats:
        """A sum of plane waves, each split into a part across and a part down."""
        frequencies, offsets = self.once(ArtContext._waves, name, wavelength)
        raster, (x, y) = self.ground(), self._axes[0] * phase
        across = math.tau * frequencies[:, :1] * (raster.xs + x)
        down = math.tau * frequencies[:, 1] * (raster.ys + y) + offsets
        rows = np.hstack([np.cos(down), -np.sin(down)]) * math.sqrt(2 / len(offsets))
        cols = np.vstack([np.cos(across), np.sin(across)])
        noise: Floats = np.einsum("yw,wx->yx", rows.astype(np.float32), cols.astype(np.float32))
        return noise

    @property
    def _axes(self) -> Points:
        """The steps along axial q and r."""
        return self.spokes[[1, 2] if self.is_pointy else [2, 3]]

    def _waves(self, name: str, wavelength: float) -> tuple[Points, Points]:
        """Waves of about this length that fit the flower a whole number of times."""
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
    depth: Floats = weights[sides_of(mask) + [SIDES] * has_center].sum(axis=0)
    return depth
