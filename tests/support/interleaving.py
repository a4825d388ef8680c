"""Stands in for a second thread, which may take its turn before any line of the first.

Only the lines of `tilewright.board` count, as every read or write of a board runs one of them.
Those of `functools` count too, for the moment between computing a cached value and storing it.
"""

import functools
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import tilewright.board

LONG_LOOP = 8
BOARD = str(Path(tilewright.board.__file__).parent)


class SwitchPoint(NamedTuple):
    """`line` is a function's code and a line's number, and then the same for its caller."""

    line: tuple
    visit: int

    @property
    def function(self):
        return self.line[0].co_name


def _is_watched(frame):
    if frame.f_code.co_filename == functools.__file__:
        frame = frame.f_back
    return frame.f_code.co_filename.startswith(BOARD)


def _run_traced(action, on_line):
    """Tell `on_line` of each line that is about to run, with the line that called its function."""

    def trace_lines(frame, event, _):
        if event == "line":
            on_line((frame.f_code, frame.f_lineno, frame.f_back.f_code, frame.f_back.f_lineno))
        return trace_lines

    usual = sys.gettrace()
    sys.settrace(lambda frame, *_: trace_lines if _is_watched(frame) else None)
    try:
        action()
    finally:
        sys.settrace(usual)


def switch_points(action):
    """Each visit to a line that `action` runs. Of a long loop's, only the first and the last."""
    visits = Counter()
    _run_traced(action, lambda line: visits.update([line]))
    return [
        SwitchPoint(line, visit)
        for line, count in visits.items()
        for visit in (range(1, count + 1) if count <= LONG_LOOP else (1, count))
    ]


def run_interrupted(action, point, interruption):
    """Run `action`, and `interruption` at one of its `switch_points`, or else after it."""
    wanted, visits_left = point

    def on_line(line):
        nonlocal visits_left
        if line == wanted and (visits_left := visits_left - 1) == 0:
            interruption()

    _run_traced(action, on_line)
    if visits_left > 0:
        interruption()
