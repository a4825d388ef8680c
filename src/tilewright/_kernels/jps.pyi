from tilewright._kernels.graph import StepGraph
from tilewright._kernels.heuristic import Landmarks
from tilewright._kernels.jps_bitmaps import JumpBitmaps
from tilewright._kernels.string_pulling import PathBuffer

def can_use_jps(graph: StepGraph) -> bool: ...

class JumpPointSearch:
    effort: int
    def __init__(self, graph: StepGraph, bitmaps: JumpBitmaps, path: PathBuffer) -> None: ...
    def find(
        self,
        start: tuple[int, int],
        goal: tuple[int, int],
        effort_limit: int,
        landmarks: Landmarks | None,
    ) -> bool: ...
