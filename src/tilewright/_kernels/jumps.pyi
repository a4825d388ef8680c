from tilewright._kernels.graph import StepGraph
from tilewright._kernels.landmarks import Landmarks
from tilewright._kernels.stops import StopMaps
from tilewright._kernels.trail import Trail

def can_jump(graph: StepGraph) -> bool: ...

class JumpSearch:
    def __init__(self, graph: StepGraph, stops: StopMaps, trail: Trail) -> None: ...
    @property
    def effort(self) -> int: ...
    def find(
        self,
        start: tuple[int, int],
        goal: tuple[int, int],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
