import numpy as np
from numpy.typing import NDArray

HIGHEST_POTENTIAL: int

class Landmarks:
    table: NDArray[np.int32]
    def __init__(self, cell_count: int, quantum: float, is_two_sided: bool) -> None: ...
