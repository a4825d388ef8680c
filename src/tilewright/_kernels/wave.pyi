from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.string_pulling import PathBuffer

class Bitboards:
    def __init__(self, graph: StepGraph) -> None: ...
    def refresh(self, top: int, left: int, bottom: int, right: int) -> None: ...

class WaveSearch:
    def __init__(self, graph: StepGraph, boards: Bitboards, path: PathBuffer) -> None: ...
    def spread(
        self, start: tuple[int, int], goals: Sequence[tuple[int, int]], reading_order: bool
    ) -> tuple[int, int, NDArray[np.int32], bool]: ...
