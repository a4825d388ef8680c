import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.integer_costs import IntegerCosts

class IntegerDijkstra:
    def __init__(self, graph: StepGraph, integers: IntegerCosts) -> None: ...
    def spread(
        self, sources: NDArray[np.int32], toward: bool
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]]: ...
