from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.heuristic import Landmarks
from tilewright._kernels.string_pulling import PathBuffer

class AStar:
    effort: int
    def __init__(self, graph: StepGraph, path: PathBuffer) -> None: ...
    def find(
        self,
        start: tuple[int, int],
        goals: Sequence[tuple[int, int]],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
    def find_fewest_turns(
        self,
        start: tuple[int, int],
        goals: Sequence[tuple[int, int]],
        points: float,
        halts: NDArray[np.intp],
        landmarks: Landmarks | None,
    ) -> bool: ...
