import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph

def is_even(graph: StepGraph) -> bool: ...
def wait_cost(graph: StepGraph) -> float: ...
def summed_costs(
    graph: StepGraph, wait: float, history: NDArray[np.int32]
) -> tuple[float, ...]: ...
