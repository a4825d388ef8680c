import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.distance_tables import DistanceTables

class LNS:
    has_converged: bool
    def __init__(
        self,
        tables: DistanceTables,
        goals: NDArray[np.int32],
        history: NDArray[np.int32],
        seed: int,
        most_ticks: int,
    ) -> None: ...
    def run(self, effort: int) -> None: ...
    def history(self) -> NDArray[np.int32]: ...
