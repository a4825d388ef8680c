"""Tools for procedural art: repeatable randomness, smooth steps and color ramps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.rng import Rng
from tilewright.scene.palette import Color, rgb

Floats = NDArray[np.floating[Any]]
Stop = tuple[float, str] | tuple[float, str, float]

# A ramp is a lookup table of this many colors.
SHADES = 2048
# A random float is one of this many steps.
RANDOM_STEPS = 2**24


class SpriteRng(Rng):
    """Seeded by a sprite's name, so that the sprite comes out the same every time."""

    def __init__(self, *name: object) -> None:
        super().__init__(0, repr(name))

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.below(RANDOM_STEPS) / RANDOM_STEPS

    def jitter(self, most: float) -> float:
        """A number between -`most` and `most`."""
        return self.uniform(-most, most)

    def jitters(self, most: float, *shape: int) -> NDArray[np.float64]:
        return (self.below_each(RANDOM_STEPS, shape) * (2 / RANDOM_STEPS) - 1) * most


def smoothstep(start: float, end: float, values: Floats) -> Floats:
    """0 up to `start` and 1 from `end`, with a smooth step between. `end` may be the lower."""
    share = np.clip((values - start) / (end - start), 0, 1)
    eased: Floats = share * share * (3 - 2 * share)
    return eased


def shade(color: Color, light: float) -> Color:
    """Darker if `light` is under 1, and lighter if it is over."""
    red, green, blue = (min(255, round(part * light)) for part in color)
    return red, green, blue


class ColorRamp:
    """Color that follows a number, such as a depth or the slope of a rock.

    Stops are (value, color) or (value, color, opacity), in rising order.
    """

    def __init__(self, *stops: Stop) -> None:
        places = [stop[0] for stop in stops]
        colors = [(*rgb(stop[1]), 255 * stop[2] if len(stop) == 3 else 255) for stop in stops]
        self._lowest, self._span = places[0], places[-1] - places[0]
        samples = np.linspace(places[0], places[-1], SHADES)
        channels = [np.interp(samples, places, channel) for channel in np.transpose(colors)]
        self._shades = np.stack(channels, axis=-1).round().astype(np.uint8).view(np.uint32)

    def __call__(self, values: Floats) -> NDArray[np.uint8]:
        """The RGBA of each value, on one more axis."""
        places = (values - self._lowest) * ((SHADES - 1) / self._span)
        return self._shades.take(places.astype(np.intp), axis=0, mode="clip").view(np.uint8)
