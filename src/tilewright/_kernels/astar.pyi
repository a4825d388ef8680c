from collections.abc import Sequence

from tilewright._kernels.graph import StepGraph
from tilewright._kernels.landmarks import Landmarks
from tilewright._kernels.trail import Trail

class WeightedSearch:
    def __init__(self, graph: StepGraph, trail: Trail) -> None: ...
    @property
    def effort(self) -> int: ...
    def find(
        self,
        start: tuple[int, int],
        goals: Sequence[tuple[int, int]],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
