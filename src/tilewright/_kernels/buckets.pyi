from tilewright._kernels.graph import StepGraph
from tilewright._kernels.landmarks import Landmarks
from tilewright._kernels.trail import Trail
from tilewright._kernels.whole_costs import WholeCosts

def can_use_buckets(graph: StepGraph) -> bool: ...

class BucketSearch:
    def __init__(self, graph: StepGraph, whole: WholeCosts, trail: Trail) -> None: ...
    @property
    def effort(self) -> int: ...
    def find(
        self,
        start: tuple[int, int],
        goal: tuple[int, int],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
