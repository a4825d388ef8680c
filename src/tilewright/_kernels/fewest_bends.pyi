import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.dijkstra import Bounds
from tilewright._kernels.graph import StepGraph
from tilewright._kernels.occupancy import Occupancy

def fewest_bends(
    graph: StepGraph,
    occupancy: Occupancy,
    bounds: Bounds,
    costs: NDArray[np.float64],
    headings: NDArray[np.uint8],
    goal: tuple[int, int],
) -> NDArray[np.int32]: ...
