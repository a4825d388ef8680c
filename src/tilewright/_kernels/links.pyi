import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.dijkstra import Bounds
from tilewright._kernels.graph import Occupancy, StepGraph
from tilewright._kernels.lattice import Lattice

def follow_links(
    lattice: Lattice, bounds: Bounds, links: NDArray[np.uint8], cell: tuple[int, int]
) -> NDArray[np.int32]: ...
def label_by_source(
    lattice: Lattice,
    bounds: Bounds,
    costs: NDArray[np.float64],
    links: NDArray[np.uint8],
    sources: NDArray[np.int32],
    numbers: NDArray[np.intp],
    labels: NDArray[np.int32],
) -> None: ...
def add_up_steps(
    graph: StepGraph,
    occupancy: Occupancy,
    costs: NDArray[np.float64],
    links: NDArray[np.uint8],
    toward: bool,
    lowest: float,
) -> None: ...
def best_steps(
    graph: StepGraph,
    occupancy: Occupancy,
    bounds: Bounds,
    costs: NDArray[np.float64],
    links: NDArray[np.uint8],
    headings: NDArray[np.uint8],
    units: NDArray[np.int32],
    footprint: NDArray[np.int32],
    avoided: NDArray[np.intp],
    stays_on_sources: bool,
) -> NDArray[np.int32]: ...
