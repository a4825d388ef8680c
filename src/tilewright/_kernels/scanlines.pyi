import numpy as np
from numpy.typing import NDArray

def scanlines(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]: ...
