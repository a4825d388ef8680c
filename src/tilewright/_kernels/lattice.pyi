from typing import TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

@type_check_only
class Lattice(TypedDict):
    rows: int
    cols: int
    staggers_rows: bool
    staggers_cols: bool
    shifted_parity: int
    wraps_rows: bool
    wraps_cols: bool

def distance(lattice: Lattice, start: tuple[int, int], end: tuple[int, int]) -> int: ...
def distances(
    lattice: Lattice, cells: NDArray[np.int32], end: tuple[int, int], four_way: bool
) -> NDArray[np.int32]: ...
def line(
    lattice: Lattice, start: tuple[int, int], end: tuple[int, int]
) -> list[tuple[int, int]]: ...
