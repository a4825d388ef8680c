"""Reading and solving workbooks."""

import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import odfdo
import openpyxl
from numpy.typing import NDArray
from openpyxl.styles import PatternFill

import tilewright as tw
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

BLACK = PatternFill("solid", fgColor="FF000000")
COMMAND_BUDGET = 1
# No slower than openpyxl's load, plus a quarter; and stray formatting within the clock's noise.
READING_TARGET, STRAY_LIMIT = 1 / 1.25, 1.25
ODS_TARGET = 2  # at less, a reader of our own would not be worth its code
REPEATED_ROW = (
    '<table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
)


def _walls(side: int) -> NDArray[np.bool_]:
    is_wall = np.pad(np.random.default_rng(1).random((side - 2,) * 2) < 0.3, 1, constant_values=1)
    is_wall[1, 1] = is_wall[-2, -2] = False
    return is_wall


def _drawn(path: Path, side: int, *, has_stray: bool = False) -> Path:
    """Ones on black and plain zeros, so that every cell has a value."""
    book, is_wall = openpyxl.Workbook(), _walls(side)
    sheet = book.active
    for (row, col), wall in np.ndenumerate(is_wall):
        cell = sheet.cell(row + 1, col + 1, int(wall))
        if wall:
            cell.fill = BLACK
    sheet["B2"], sheet.cell(side - 1, side - 1).value = "S", "G"
    if has_stray:
        sheet["B1000000"].fill = BLACK
    book.save(path)
    if not np.array_equal(tw.load(path).masks("wall") != 0, is_wall):
        raise WrongAnswer(f"{path.name} was misread")
    return path


def _with_repeated_row(plain: Path, path: Path) -> Path:
    with zipfile.ZipFile(plain) as before, zipfile.ZipFile(path, "w") as after:
        for name in before.namelist():
            text = before.read(name).decode()
            after.writestr(name, text.replace("</table:table>", REPEATED_ROW + "</table:table>", 1))
    if tw.load(path) != tw.load(plain):
        raise WrongAnswer(f"{path.name} was misread")
    return path


def _read_with_odfdo(path: Path) -> list[list[tuple[object, str | None]]]:
    """Each cell's value and the name of its style, which is less than a map needs."""
    table = odfdo.Document(path).body.get_table(0)
    return [[(cell.value, cell.style) for cell in row] for row in table.get_cells()]


def _against_plain(work: str, path: Path, plain: Path) -> Result:
    best = best_heats({"ours": partial(tw.load, path), "plain": partial(tw.load, plain)}, [()])
    return Growth(work, "without it, with it", best["plain"], best["ours"], STRAY_LIMIT)


def workbooks() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = _drawn(folder / "small.xlsx", 25), _drawn(folder / "large.xlsx", 500)
        command = [sys.executable, "-m", "tilewright", "wave", small, "-o", folder / "solved.xlsx"]
        solve = partial(subprocess.run, command, check=True, capture_output=True)
        ours = best_heats({"ours": solve}, [()], time.perf_counter)["ours"]
        yield Budget("25×25 xlsx solved, whole command", ours, COMMAND_BUDGET)

        best = best_heats({"ours": tw.load, "theirs": openpyxl.load_workbook}, [(large,)])
        yield Race("Read 500×500 xlsx", best["ours"], "openpyxl", best["theirs"], READING_TARGET)

        opened = folder / "large.ods"
        tw.save(tw.Board.from_costs(~_walls(500)), opened)
        best = best_heats({"ours": tw.load, "theirs": _read_with_odfdo}, [(opened,)])
        yield Race("Read 500×500 ods", best["ours"], "odfdo", best["theirs"], ODS_TARGET)

        stray = _drawn(folder / "stray.xlsx", 25, has_stray=True)
        yield _against_plain("25×25 xlsx, a fill in row 1,000,000", stray, small)
        tw.save(tw.load(small), folder / "small.ods")
        repeated = _with_repeated_row(folder / "small.ods", folder / "repeated.ods")
        yield _against_plain("25×25 ods, a row 1,000,000 times", repeated, folder / "small.ods")
