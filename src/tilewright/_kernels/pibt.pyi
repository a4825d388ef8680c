from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.distance_tables import DistanceTables
from tilewright._kernels.graph import StepGraph

class PIBT:
    def __init__(self, graph: StepGraph, parts: NDArray[np.int32], seed: int) -> None: ...
    def set_goals(self, tables: DistanceTables, goals: NDArray[np.int32]) -> None: ...
    def tick(
        self,
        cells: NDArray[np.int32],
        order: NDArray[np.int32],
        holders: Sequence[int] = (),
        urgent: Sequence[int] = (),
    ) -> NDArray[np.int32]: ...
