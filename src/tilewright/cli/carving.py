"""`carve`: one room being cut, as an animation."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright import api
from tilewright.board import Outline
from tilewright.cli.generating import Seed
from tilewright.errors import count_of
from tilewright.generators.registry import seed_or_any
from tilewright.log import log


def carve(
    output: Annotated[Path, Parameter(name=("--output", "-o"), help="The GIF to write.")],
    *,
    rows: Annotated[int, Parameter(help="The room's rows.")] = 12,
    cols: Annotated[int, Parameter(help="The room's columns.")] = 18,
    cuts: Annotated[int, Parameter(help="How many notches to cut.")] = 10,
    split: Annotated[str, Parameter(help="Where a notch cuts: halfway or random.")] = "halfway",
    bays: Annotated[int, Parameter(help="How many bays to cut first.")] = 0,
    seed: Seed = None,
) -> None:
    """Show a rectangle being notched into a cave, step by step."""
    chosen = seed_or_any(seed)
    steps = Outline.rectangle(0, 0, rows, cols).carve(cuts, split=split, bays=bays, seed=chosen)
    api.save_carving(steps, output)
    log.info("Wrote %s, with seed %s.", output, chosen)
    print(f"Made {len(steps) - 1} of {count_of(cuts + bays, 'cut')}. The area is {steps[-1].area}.")
