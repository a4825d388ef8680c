from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.graph import StepGraph

NO_GOAL: int

class TablesFull(MemoryError): ...

class DistanceTables:
    count: int
    pool_size: int
    is_even: bool
    def __init__(
        self,
        graph: StepGraph,
        most_items: int,
        wait: float | None = None,
        blocks: BlockCosts | None = None,
    ) -> None: ...
    def add(self, cells: Sequence[int], toward: int = ..., closed: Sequence[int] = ()) -> int: ...
    def costs(self, goals: NDArray[np.int32], cells: NDArray[np.int32]) -> NDArray[np.float64]: ...
    def steps(self, goal: int, cell: int) -> int | None: ...
