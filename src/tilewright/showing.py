"""Lets boards and results show as pictures in a notebook, and be pickled without their maps."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np


class Shown:
    """`api` supplies the painter, as drawing lies above all that it draws."""

    __slots__ = ()
    _painter: ClassVar[Callable[[Any], bytes | None]]

    def _backdrop(self) -> Any:
        """The board or the array that this lies on, or None if that was left behind."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        return Shown._painter(self)


class ShownOverSource(Shown):
    """A result that holds its map only to be shown over it. A pickle leaves the map out."""

    _source: Any = None

    def _backdrop(self) -> Any:
        return self._source

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_source": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for value in state.values():
            if isinstance(value, np.ndarray) and value is not self._source:
                value.flags.writeable = False

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        twin.__setstate__(deepcopy(vars(self), memo))
        return twin
