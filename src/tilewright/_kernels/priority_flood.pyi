from typing import Any

import numpy as np
from numpy.typing import NDArray

def priority_flood(
    neighbors: NDArray[np.int32],
    sources: NDArray[np.int64],
    floors: NDArray[np.int32],
    rises: NDArray[np.int32],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def sum_subtrees(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
def sum_to_root(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
