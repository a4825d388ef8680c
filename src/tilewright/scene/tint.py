"""`Tint`: the user's own regions or heat, to be drawn over a map."""

import colorsys
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board.colors import read_color
from tilewright.errors import InputError, count_of, quote, whole_number
from tilewright.grid import Flags
from tilewright.scene import palette
from tilewright.scene.heat import Heat
from tilewright.scene.palette import Color

# In `regions`. No border is drawn toward a cell that the fog hides.
NO_REGION, UNKNOWN = -1, -2
# Beyond this many regions the colors repeat, which keeps the sprites few.
MAX_COLORS = 60
GOLDEN_TURN = 0.381966


class Tint:
    """Color over a map, from `values` in an array of its shape.

    Whole numbers are regions, and those below 0 are none. True is one region, and so is each text
    but "". Floats are heat, with none where they are not finite.

    `names` and `colors` are lists or dicts by a region's number or text. `borders` outlines each
    one. `label` says in the legend what heat stands for.

    >>> Tint([[0, 0, -1], [1, 1, -1]], names=["Ur", "Kish"], borders=True)
    <Tint of 2 regions>
    """

    def __init__(
        self,
        values: ArrayLike,
        names: Sequence[str] | Mapping[Any, str] = (),
        *,
        borders: bool = False,
        colors: Sequence[Any] | Mapping[Any, Any] = (),
        label: str = "",
    ) -> None:
        plane, texts = _read_values(values)
        self._values, self._has_borders, self._label = plane, bool(borders), str(label)
        self._texts = texts
        named = dict(enumerate(texts)) | _by_region("names", names, texts)
        self._names = {key: str(name) for key, name in named.items()}
        self._colors = {
            key: palette.rgb(read_color(f"The color of region {key}", color))
            for key, color in _by_region("colors", colors, texts).items()
        }
        if self._is_heat and (self._names or self._colors or borders):
            raise InputError(
                "A tint of floats is heat, which has no names, colors or borders. Give whole "
                "numbers for regions, as with values.astype(int), or leave those out."
            )

    @property
    def _is_heat(self) -> bool:
        return self._values.dtype.kind == "f"

    @cached_property
    def _heat(self) -> Heat:
        return Heat.of_values(self._values, np.isfinite(self._values))

    @cached_property
    def _regions(self) -> list[int]:
        """The numbers of those that lie on some cell."""
        return [] if self._is_heat else np.unique(self._values[self._values >= 0]).tolist()

    @cached_property
    def _text_indices(self) -> NDArray[np.int64]:
        """A text decides its color, unless another that is shown has taken that one.

        Its number would tell how many hidden regions come before it in the alphabet.
        """
        count = min(max(len(self._regions), len(palette.REGION_COLORS)), MAX_COLORS)
        indices = np.zeros(len(self._texts), np.int64)
        names = (ascii(self._texts[region]).encode() for region in self._regions)
        indices[self._regions] = [slot for slot, _ in palette.slots_by_hash(names, count)]
        return indices

    def _looks_of(self, regions: NDArray[np.int64]) -> NDArray[np.int64]:
        """Keys for the cache of sprites, which the methods below take as they do a region's number.

        Regions that get the same color of ours share a key, which is below 0.
        """
        indices = self._text_indices[regions] if self._texts else regions % MAX_COLORS
        return np.where(np.isin(regions, list(self._colors)), regions, indices - MAX_COLORS)

    def _index_of(self, look: int) -> int:
        """Among our colors and patterns."""
        return int(self._text_indices[look]) if look >= 0 and self._texts else look % MAX_COLORS

    def _color_of(self, look: int) -> Color:
        if look in self._colors:
            return self._colors[look]
        if (index := self._index_of(look)) < len(palette.REGION_COLORS):
            return palette.REGION_COLORS[index]
        parts = colorsys.hls_to_rgb(index * GOLDEN_TURN % 1, 0.4 + 0.12 * (index % 3), 0.7)
        red, green, blue = (round(255 * part) for part in parts)
        return red, green, blue

    def _without(self, cells: Flags, mark: int = NO_REGION) -> "Tint":
        """The same, but with nothing on these cells."""
        rest = copy(self)
        rest._values = np.where(cells, np.nan if self._is_heat else mark, self._values)
        for cached in ("_heat", "_regions", "_text_indices"):
            vars(rest).pop(cached, None)
        return rest

    def __repr__(self) -> str:
        return f"<Tint of {'heat' if self._is_heat else count_of(len(self._regions), 'region')}>"


def _read_values(values: ArrayLike) -> tuple[NDArray[Any], list[str]]:
    """A copy as int64 or float64, and any texts that the regions stand for."""
    try:
        plane = np.array(values)
    except ValueError:  # rows of different lengths
        plane = np.array(None)
    is_text = plane.dtype.kind in "OUT" and all(isinstance(each, str) for each in plane.flat)
    if plane.ndim != 2 or not (is_text or plane.dtype.kind in "biuf"):
        raise InputError(
            f"A tint cannot be made of {quote(values)}: give a number or a text for each cell, in "
            "an array of the map's shape."
        )
    is_masked, texts = np.ma.asarray(values).mask, list[str]()
    if plane.dtype.kind == "f":
        return np.where(is_masked, np.nan, plane.astype(np.float64)), texts
    if is_text:
        texts = sorted(set(map(str, plane.flat)) - {""})
        numbers = {text: number for number, text in enumerate(texts)}
        plane = np.reshape([numbers.get(text, NO_REGION) for text in plane.flat], plane.shape)
    regions = plane.astype(np.int64) - (plane.dtype == bool)
    return np.where(is_masked | (regions < 0), NO_REGION, regions), texts


def _by_region(what: str, given: Any, texts: list[str]) -> dict[int, Any]:
    if isinstance(given, Mapping) and texts and all(isinstance(key, str) for key in given):
        return {number: given[text] for number, text in enumerate(texts) if text in given}
    if isinstance(given, Mapping):
        return {whole_number(f"A key of a tint's {what}", key): given[key] for key in given}
    if not isinstance(given, Iterable):
        raise InputError(f"A tint's {what} cannot be {quote(given)}: give a list or a dict.")
    listed = [given] if isinstance(given, str) else given
    return {region: each for region, each in enumerate(listed) if each is not None}
