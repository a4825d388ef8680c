"""Color that follows a number, such as a depth or the slope of a rock."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.scene.palette import Color, rgb

Field = NDArray[np.floating[Any]]
Stop = tuple[float, str] | tuple[float, str, float]

SHADES = 2048


def ease(start: float, end: float, values: Field) -> Field:
    """0 up to `start` and 1 from `end`, with a smooth step between. `end` may be the lower."""
    share = np.clip((values - start) / (end - start), 0, 1)
    eased: Field = share * share * (3 - 2 * share)
    return eased


def shaded(color: Color, light: float) -> Color:
    red, green, blue = (min(255, round(part * light)) for part in color)
    return red, green, blue


class Ramp:
    """Stops are (value, color) or (value, color, opacity), in rising order."""

    def __init__(self, *stops: Stop) -> None:
        places = [stop[0] for stop in stops]
        colors = [(*rgb(stop[1]), 255 * (*stop[2:], 1)[0]) for stop in stops]
        self._lowest, self._span = places[0], places[-1] - places[0]
        samples = np.linspace(places[0], places[-1], SHADES)
        channels = [np.interp(samples, places, channel) for channel in np.transpose(colors)]
        self._shades = np.stack(channels, axis=-1).round().astype(np.uint8).view(np.uint32)

    def __call__(self, values: Field) -> NDArray[np.uint8]:
        """The RGBA of each value, on one more axis."""
        places = (values - self._lowest) * ((SHADES - 1) / self._span)
        return self._shades.take(places.astype(np.intp), axis=0, mode="clip").view(np.uint8)
