import numpy as np
from numpy.typing import NDArray

def noise(
    xs: NDArray[np.int32], ys: NDArray[np.int32], key: int, wavelength: int, octaves: int
) -> NDArray[np.int32]: ...
