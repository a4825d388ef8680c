import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.pibt import PIBT

class LaCAM:
    is_solved: bool
    is_exhausted: bool
    bytes_held: int
    def __init__(
        self,
        pibt: PIBT,
        cells: NDArray[np.int32],
        order: NDArray[np.int32],
        is_awaited: NDArray[np.bool_] | None = None,
    ) -> None: ...
    def run(self, effort: int) -> None: ...
    def run_attempts(self, attempts: int) -> None: ...
    def history(self) -> NDArray[np.int32]: ...
