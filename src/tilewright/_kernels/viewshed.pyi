from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

OFF_MAP: int
UNLIMITED: int

class Viewshed:
    def __init__(
        self,
        ground: NDArray[np.int64],
        cover: NDArray[np.int64],
        side_masks: NDArray[np.uint8],
        side_heights: NDArray[np.int64],
        *,
        top: int,
        lefts: NDArray[np.int64],
        eye: int,
        steps: Sequence[tuple[int, int]],
        staggers_rows: bool,
        staggers_cols: bool,
        shift: int,
    ) -> None: ...
    def sees(self, row: int, col: int, is_lit: bool) -> bool: ...
    def scan(
        self, window: tuple[int, int, int, int], radius: float, lit: bytearray
    ) -> bytearray: ...
