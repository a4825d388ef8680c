import numpy as np
from numpy.typing import NDArray

class Sprite:
    pixels: NDArray[np.uint8]
    left: int
    top: int
    def __init__(self, pixels: NDArray[np.uint8], left: int, top: int) -> None: ...

def blit(
    canvas: NDArray[np.uint8],
    sprites: tuple[Sprite, ...],
    which: NDArray[np.int64],
    xs: NDArray[np.int64],
    ys: NDArray[np.int64],
) -> None: ...
def blit_alpha(
    stencil: NDArray[np.uint8], sprite: Sprite, xs: NDArray[np.int64], ys: NDArray[np.int64]
) -> None: ...
def scanlines(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]: ...
