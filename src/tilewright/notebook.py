"""Lets boards and results show as pictures in a notebook, and be pickled without their maps."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np


class Displayable:
    """`api` supplies the function that renders it, as drawing lies above all that it draws."""

    __slots__ = ()
    _render_png: ClassVar[Callable[[Any], bytes | None]]

    def _underlying_map(self) -> Any:
        """The board or the array that this lies on, or None if that was left behind."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        return Displayable._render_png(self)


class ResultOnMap(Displayable):
    """A result that holds its map only to be shown over it. A pickle leaves the map out."""

    _source: Any = None

    def _underlying_map(self) -> Any:
        return self._source

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_source": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for value in state.values():
            if isinstance(value, np.ndarray) and value is not self._source:
                value.flags.writeable = False

    def __copy__(self) -> Self:
        copied = object.__new__(type(self))
        vars(copied).update(vars(self))
        return copied

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copied = object.__new__(type(self))
        copied.__setstate__(deepcopy(vars(self), memo))
        return copied
