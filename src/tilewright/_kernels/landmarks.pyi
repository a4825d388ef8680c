import numpy as np
from numpy.typing import NDArray

class Landmarks:
    def __init__(self, cell_count: int, quantum: float, is_two_sided: bool) -> None: ...
    @property
    def table(self) -> NDArray[np.int32]: ...
