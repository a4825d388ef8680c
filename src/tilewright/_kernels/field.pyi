from typing import TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.lattice import Lattice
from tilewright._kernels.traffic import Traffic

@type_check_only
class Frame(TypedDict):
    top: int
    left: int
    rows: int
    cols: int

class FieldSearch:
    def __init__(self, graph: StepGraph, traffic: Traffic) -> None: ...
    def spread(
        self,
        sources: NDArray[np.int32],
        head_starts: NDArray[np.float64],
        frame: Frame,
        toward: bool,
        budget: float,
        quantum: float,
    ) -> tuple[NDArray[np.float64], NDArray[np.uint8]]: ...

def follow_links(
    lattice: Lattice, frame: Frame, links: NDArray[np.uint8], cell: tuple[int, int], most_steps: int
) -> NDArray[np.int32]: ...
