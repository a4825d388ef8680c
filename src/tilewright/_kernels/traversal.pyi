import numpy as np
from numpy.typing import NDArray

def bfs(
    neighbors: NDArray[np.int32], is_open: NDArray[np.uint8], sources: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def label_components(
    neighbors: NDArray[np.int32], is_open: NDArray[np.uint8]
) -> NDArray[np.int32]: ...
def articulation_points(
    neighbors: NDArray[np.int32], is_open: NDArray[np.uint8], start: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
