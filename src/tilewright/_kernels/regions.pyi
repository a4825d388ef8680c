import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph

def label_regions(graph: StepGraph) -> NDArray[np.int32]: ...
