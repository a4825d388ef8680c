from typing import TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import Occupancy, StepGraph

@type_check_only
class Bounds(TypedDict):
    top: int
    left: int
    rows: int
    cols: int

class Dijkstra:
    def __init__(self, graph: StepGraph, occupancy: Occupancy) -> None: ...
    def spread(
        self,
        sources: NDArray[np.int32],
        head_starts: NDArray[np.float64],
        bounds: Bounds,
        toward: bool,
        budget: float = ...,
        dearest_step: float = ...,
        quantum: float = ...,
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]]: ...

def fewest_bends(
    graph: StepGraph,
    occupancy: Occupancy,
    bounds: Bounds,
    costs: NDArray[np.float64],
    headings: NDArray[np.uint8],
    goal: tuple[int, int],
) -> NDArray[np.int32]: ...
