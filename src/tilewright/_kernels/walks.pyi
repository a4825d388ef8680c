import numpy as np
from numpy.typing import NDArray

def spread(
    neighbors: NDArray[np.int32], is_open: NDArray[np.uint8], sources: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def label(neighbors: NDArray[np.int32], is_open: NDArray[np.uint8]) -> NDArray[np.int32]: ...
def cut_offs(
    neighbors: NDArray[np.int32], is_open: NDArray[np.uint8], start: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
