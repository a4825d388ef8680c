import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.whole_costs import WholeCosts

class WholeFieldSearch:
    def __init__(self, graph: StepGraph, whole: WholeCosts) -> None: ...
    def spread(
        self, sources: NDArray[np.int32], toward: bool
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]]: ...
