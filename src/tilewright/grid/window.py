"""A rectangle of cells."""

from typing import NamedTuple

CELLS_PER_BAND = 2**18


class Window(NamedTuple):
    """The cells from row `top` and col `left`, up to but not including the other two."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of this window in a whole-map array."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols), as NumPy gives it."""
        return self.bottom - self.top, self.right - self.left

    @property
    def area(self) -> int:
        """The number of cells."""
        return (self.bottom - self.top) * (self.right - self.left)

    def within(self, other: "Window") -> "Window":
        """The part that `other` covers too. It may be empty."""
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Window(top, left, max(top, bottom), max(left, right))

    def joined(self, other: "Window") -> "Window":
        """The smallest window that covers both it and `other`."""
        return Window(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def covers(self, other: "Window") -> bool:
        """Whether all of `other` lies within it."""
        return self.joined(other) == self

    def moved(self, rows: int, cols: int) -> "Window":
        """The same size, this many `rows` down and `cols` to the right."""
        return Window(self.top + rows, self.left + cols, self.bottom + rows, self.right + cols)

    def grown(self, cells: int) -> "Window":
        """Larger by this much on every side."""
        return Window(self.top - cells, self.left - cells, self.bottom + cells, self.right + cells)

    def _bands(self) -> list["Window"]:
        """Cut into runs of whole rows, small enough that temporary arrays stay in the cache."""
        height = max(1, CELLS_PER_BAND // (self.right - self.left))
        return [
            self._replace(top=top, bottom=min(top + height, self.bottom))
            for top in range(self.top, self.bottom, height)
        ]
