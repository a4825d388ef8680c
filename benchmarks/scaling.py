"""How time and memory grow with the map. These rows compare Tilewright with itself."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

import tilewright as tw
from benchmarks import maps
from benchmarks.results import Budget, Growth, Result, WrongAnswer
from benchmarks.timing import best_heats

TERRAIN_SIDE = 512
BYTES_PER_CELL = 40


def _walled_board(side: int) -> tw.Board:
    """The same rooms on a map of any size, with a door at (64, 64)."""
    is_wall = np.zeros((side, side), bool)
    is_wall[::16] = is_wall[:, ::16] = True
    is_wall[8::16] = is_wall[:, 8::16] = is_wall[64, 63:66] = False
    return tw.Board.from_costs(~is_wall)


def _local_queries(side: int) -> dict[str, Callable[[], object]]:
    board = _walled_board(side)
    with board.edit() as edit:
        edit.set_attribute("name", (60, 60), "Ashford")
    router, brushes = tw.Router(board), cycle(["paint", "erase"])

    def toggle_and_route() -> tw.Route:
        with board.edit() as edit:
            getattr(edit, next(brushes))("wall", (64, 64))
        return router.route((60, 62), (68, 66))

    weighted = tw.Router(np.tile(maps.speckled_costs(128), (side // 128,) * 2))
    costs = cycle([0.5, 3])

    def change_and_route() -> tw.Route:
        weighted.set_cost((64, 64), next(costs))
        return weighted.route((60, 60), (70, 76))

    return {
        "Toggle a door and route": toggle_and_route,
        "Short route": lambda: router.route((60, 60), (70, 76)),
        "Short route from a town's name": lambda: router.route("Ashford", (70, 76)),
        "Change a cost and route": change_and_route,
        "Short weighted route": lambda: weighted.route((60, 60), (70, 76)),
        "Reach, budget 12": lambda: router.reach((60, 60), 12),
    }


def local() -> Iterator[Result]:
    small, large = _local_queries(128), _local_queries(2048)
    for work in small:
        best = best_heats({"small": small[work], "large": large[work]}, [()])
        yield Growth(work, "128², 2048²", best["small"], best["large"], 1.5)


def _mark_one_by_one(count: int) -> None:
    board, outline = tw.Board(tw.Grid(128, 128)), tw.Outline.rectangle(0, 0, 2, 2)
    with board.edit() as edit:
        for number in range(count):
            edit.mark("tree", divmod(number, 128))
            edit.add_room("room", outline)
    if (len(board.markers["tree"]), len(board.rooms)) != (count, count):
        raise WrongAnswer(f"{count} marks and rooms did not all stay")


def many_marks() -> Iterator[Result]:
    best = best_heats(
        {"few": lambda: _mark_one_by_one(1000), "many": lambda: _mark_one_by_one(16_000)}, [()]
    )
    work = "A mark and a room, added one at a time"
    yield Growth(work, "1,000, 16,000", best["few"] / 1000, best["many"] / 16_000, 2)


def _kilobytes(measure: str) -> int:
    """Resident memory now or at its peak, on Linux. `getrusage` would count the parent's peak."""
    return int(re.search(rf"{measure}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _cross_the_map(side: int) -> dict[str, float]:
    """Route corner to corner over repeating terrain, with √2 diagonals. Run in a new process."""
    terrain = np.maximum(maps.rolling_terrain(TERRAIN_SIDE), 1)
    costs = np.tile(terrain, (side // TERRAIN_SIDE,) * 2)
    before, began = _kilobytes("VmRSS"), time.process_time()
    route = tw.Router(costs).route((0, 0), (side - 1, side - 1))
    seconds = time.process_time() - began
    kilobytes = _kilobytes("VmHWM") - before
    steps = np.hypot(*np.diff(route.array, axis=0).T)
    if not np.isclose(steps @ costs[route.indices][1:], route.cost):
        raise WrongAnswer(f"{route} does not cost what it says")
    return {"seconds": seconds / costs.size, "bytes": 1024 * kilobytes / costs.size}


def large() -> Iterator[Result]:
    per_cell = {}
    for side in (512, 8192):
        command = [sys.executable, "-m", "benchmarks.scaling", str(side)]
        per_cell[side] = json.loads(subprocess.check_output(command))
    small, large = per_cell.values()
    work = "A router and a route across the map, a cell"
    yield Growth(work, "512², 8192²", small["seconds"], large["seconds"], 2)
    yield Budget(f"{work} of 8192²", large["bytes"], BYTES_PER_CELL, unit="bytes")


if __name__ == "__main__":
    print(json.dumps(_cross_the_map(int(sys.argv[1]))))
