from typing import Any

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
def priority_flood(
    neighbors: NDArray[np.int32],
    sources: NDArray[np.int64],
    floors: NDArray[np.int32],
    rises: NDArray[np.int32],
    limit: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def cheapest_path(
    neighbors: NDArray[np.int32],
    costs: NDArray[np.int32],
    distances: NDArray[np.int32],
    start: int,
    goal: int,
) -> list[int]: ...
def sum_around(neighbors: NDArray[np.int32], values: NDArray[np.int64]) -> NDArray[np.int64]: ...
def sum_subtrees(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
def sum_to_root(
    parents: NDArray[np.int32], order: NDArray[np.int32], amounts: NDArray[Any]
) -> NDArray[np.int64]: ...
