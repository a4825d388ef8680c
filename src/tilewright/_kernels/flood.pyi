from typing import Any

import numpy as np
from numpy.typing import NDArray

def flood(
    neighbors: NDArray[np.int32],
    sources: NDArray[np.int64],
    floors: NDArray[np.int32],
    rises: NDArray[np.int32],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def gather(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
def inherit(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
