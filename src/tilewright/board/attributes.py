"""Attribute planes: a number or a text on some of the cells."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote

AttributeValue = bool | int | float | str

TEXT = np.dtype(object)
DTYPE_OF_KIND = {"b": np.dtype(bool), "i": np.dtype(np.int64), "f": np.dtype(np.float64)}


class AttributePlane(NamedTuple):
    """Cells without the attribute hold 0, False or "" in `values`."""

    values: NDArray[Any]
    is_set: NDArray[np.bool_]

    @classmethod
    def blank(cls, shape: tuple[int, ...], dtype: np.dtype[Any]) -> "AttributePlane":
        values = np.full(shape, "", TEXT) if dtype == TEXT else np.zeros(shape, dtype)
        return cls(values, np.zeros(shape, bool))

    @property
    def holds_text(self) -> bool:
        return bool(self.values.dtype == TEXT)

    def at(self, place: Any) -> "AttributePlane":
        """A copy of some cells."""
        return AttributePlane(self.values[place].copy(), self.is_set[place].copy())

    def equals(self, other: "AttributePlane") -> bool:
        return np.array_equal(self.is_set, other.is_set) and same_values(
            self.values[self.is_set], other.values[self.is_set]
        )

    def can_take(self, values: NDArray[Any]) -> bool:
        """Whether one type of array can hold these values beside those already set."""
        if self.holds_text != (values.dtype == TEXT):
            return not self.is_set.any()
        common = np.promote_types(self.values.dtype, values.dtype)
        return converts_exactly(values, common) and converts_exactly(self.values, common)


def read_values(name: str, values: object) -> NDArray[Any]:
    """One value or an array of them, as booleans, int64, float64 or text."""
    is_array = isinstance(values, np.ndarray)
    try:
        # Through objects, so that NumPy does not turn numbers beside a text into texts.
        items = values if isinstance(values, np.ndarray) else np.array(values, TEXT)
        if items.dtype.kind in "OUT" and all(isinstance(item, str) for item in items.flat):
            return np.array([str(item) for item in items.flat], TEXT).reshape(items.shape)
        array = np.asarray(items.tolist()) if items.dtype == TEXT or not is_array else items
    except ValueError:
        array = np.array(None)
    fits_int64 = array.dtype.kind == "u" and array.max(initial=0) <= np.iinfo(np.int64).max
    kind = "i" if fits_int64 else array.dtype.kind
    if kind not in DTYPE_OF_KIND:
        raise InputError(
            f"The attribute {name!r} cannot hold {quote(values)}: "
            "give numbers that fit in 64 bits, or text."
        )
    return array.astype(DTYPE_OF_KIND[kind], copy=False)


def converts_exactly(values: NDArray[Any], dtype: np.dtype[Any]) -> bool:
    """Whether numbers survive in another type. Large whole numbers do not survive as floats."""
    if values.dtype == dtype:
        return True
    with np.errstate(invalid="ignore"):
        return same_values(values.astype(dtype).astype(values.dtype), values)


def same_values(first: NDArray[Any], second: NDArray[Any]) -> bool:
    """Whether two arrays are equal, counting NaN as equal to itself."""
    both_floats = first.dtype.kind == second.dtype.kind == "f"
    return np.array_equal(first, second, equal_nan=both_floats)
