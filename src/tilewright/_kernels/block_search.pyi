from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.heuristic import Landmarks
from tilewright._kernels.string_pulling import PathBuffer

class BlockSearch:
    effort: int
    is_unfit: bool
    def __init__(self, costs: BlockCosts, path: PathBuffer) -> None: ...
    def find(
        self,
        start: tuple[int, int],
        goals: Sequence[tuple[int, int]],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
    def spread(
        self,
        sources: NDArray[np.int32],
        head_starts: NDArray[np.float64],
        toward: bool,
        budget: float,
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]] | None: ...
    def potentials(self, source: tuple[int, int], toward: bool) -> NDArray[np.int32]: ...
