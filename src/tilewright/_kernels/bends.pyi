import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.field import Frame
from tilewright._kernels.graph import StepGraph
from tilewright._kernels.traffic import Traffic

def fewest_bends(
    graph: StepGraph,
    traffic: Traffic,
    frame: Frame,
    costs: NDArray[np.float64],
    headings: NDArray[np.uint8],
    goal: tuple[int, int],
) -> NDArray[np.int32]: ...
