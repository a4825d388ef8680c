import numpy as np
from numpy.typing import NDArray

def cast_shadows(
    clear: NDArray[np.bool_],
    opaque_sides: bytes | None,
    eye: tuple[int, int],
    radius: float,
    is_hex: bool,
    is_flat: bool,
    shift: int,
) -> bytearray: ...
