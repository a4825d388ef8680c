import numpy as np
from numpy.typing import NDArray

HIGHEST_POTENTIAL: int

class Landmarks:
    is_two_sided: bool
    suits_blocks: bool
    table: NDArray[np.int32]
    def __init__(
        self, cell_count: int, quantum: float, is_two_sided: bool, suits_blocks: bool
    ) -> None: ...
