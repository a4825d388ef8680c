from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.tiles import BitTiles
from tilewright._kernels.trail import Trail

class WaveSearch:
    def __init__(self, graph: StepGraph, tiles: BitTiles, trail: Trail) -> None: ...
    def spread(
        self, start: tuple[int, int], goals: Sequence[tuple[int, int]], reading_order: bool
    ) -> tuple[int, int, NDArray[np.int32], bool]: ...
