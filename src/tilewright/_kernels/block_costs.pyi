from tilewright._kernels.graph import StepGraph

class BlockCosts:
    is_valid: bool
    quantum: float
    has_equal_lengths: bool
    def __init__(self, graph: StepGraph) -> None: ...
    def refresh(self, top: int, left: int, bottom: int, right: int) -> None: ...
