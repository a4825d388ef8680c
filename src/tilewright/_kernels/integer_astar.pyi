from tilewright._kernels.graph import StepGraph
from tilewright._kernels.heuristic import Landmarks
from tilewright._kernels.integer_costs import IntegerCosts
from tilewright._kernels.string_pulling import PathBuffer

def can_use_integers(graph: StepGraph) -> bool: ...

class IntegerAStar:
    effort: int
    def __init__(self, graph: StepGraph, integers: IntegerCosts, path: PathBuffer) -> None: ...
    def find(
        self,
        start: tuple[int, int],
        goal: tuple[int, int],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
