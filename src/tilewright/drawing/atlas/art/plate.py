"""A sheet of samples to paint on with fields of numbers, for shapes that a pen cannot draw."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilewright._kernels.noise import noise
from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.procedural import Floats, SpriteRng
from tilewright.scene.palette import Color

# Left, top, right and bottom, in units.
Bounds = tuple[float, float, float, float]

NOISE_GRAIN = 64  # whole-number steps to a unit
NOISE_DEVIATION = 1000


class Raster:
    """`xs` and `ys` are the samples' places, ready to broadcast."""

    def __init__(self, bounds: Bounds, zoom: int, samples_per_pixel: int) -> None:
        left, top = (math.floor(edge) for edge in bounds[:2])
        right, bottom = (math.ceil(edge) for edge in bounds[2:])
        self.density = density = zoom * samples_per_pixel
        self.xs: Floats = (np.arange(left * density, right * density, dtype=np.float32) + 0.5)[None]
        self.ys: Floats = (
            np.arange(top * density, bottom * density, dtype=np.float32)[:, None] + 0.5
        )
        self.xs /= density
        self.ys /= density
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
        coat = np.empty((*self.shape, 4), np.uint8)
        coat[:] = (*colors, 255) if isinstance(colors, tuple) else colors
        if opacity is not None:
            coat[..., 3] = coat[..., 3] * np.clip(opacity, 0, 1) + 0.5
        self._image = Image.alpha_composite(self._image, Image.fromarray(coat))

    def pixels(self) -> NDArray[np.uint8]:
        """The samples as they stand."""
        return np.asarray(self._image)

    def sprite(self, shift: tuple[int, int] = (0, 0)) -> Sprite:
        left, top = self._corner
        image = self._image.reduce(self._samples_per_pixel)
        return sprite_of(image, left + shift[0], top + shift[1])
