import numpy as np
from numpy.typing import NDArray

def fill_distances(
    distances: NDArray[np.float32], edges: NDArray[np.float64], left: int, top: int, reach: float
) -> None: ...
