from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph

UNREACHABLE: int
NO_GOAL: int

class TablesFull(MemoryError): ...

class DistanceTables:
    count: int
    pool_size: int
    def __init__(self, graph: StepGraph, most_cells: int) -> None: ...
    def add(self, cells: Sequence[int], toward: int = ..., closed: Sequence[int] = ()) -> int: ...
    def steps(self, goals: NDArray[np.int32], cells: NDArray[np.int32]) -> NDArray[np.int32]: ...
