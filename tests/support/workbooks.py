"""Mazes drawn in workbooks by other programs, in the ways that people draw them."""

import csv
import subprocess

import openpyxl
from openpyxl.styles import Border, Color, PatternFill, Side

# Six steps for a king, and two if the walls are missed.
MAZE = ["#######", "#S#G..#", "#.#...#", "#.#.###", "#.....#", "#######"]


def solid(*rgb, **color):
    return PatternFill("solid", fgColor=Color(*rgb, **color))


BLACK, BLUE, YELLOW = solid("FF000000"), solid(theme=4), solid("FFFFFF00")


def lines(style="thin", sides=("left", "right", "top", "bottom"), color=None):
    return Border(**{side: Side(style, color=color) for side in sides})


def draw(sheet, rows=MAZE, at=(0, 0), **looks):
    """Each symbol becomes what `looks` gives for it: a value, a fill, or both in a tuple.

    `wall` and `floor` stand for "#" and ".". Other symbols are typed as they are.
    """
    looks |= {"#": looks.get("wall", "q"), ".": looks.get("floor")}
    for row, line in enumerate(rows, start=at[0] + 1):
        for col, symbol in enumerate(line, start=at[1] + 1):
            look = looks.get(symbol, symbol)
            for part in look if isinstance(look, tuple) else [look]:
                if isinstance(part, PatternFill):
                    sheet.cell(row, col).fill = part
                elif part is not None:
                    sheet.cell(row, col).value = part
    return sheet


def drawn(*arguments, **looks):
    """The sheet of a new workbook."""
    return draw(openpyxl.Workbook().active, *arguments, **looks)


def dig_and_build(board):
    """In MAZE: opens the wall between S and G, builds another, and moves the goal."""
    with board.edit() as edit:
        edit.erase("wall", (1, 2))
        edit.paint("wall", (4, 3))
        edit.move("G", (2, 5))
    return board


def convert(office, paths, kind, folder):
    """LibreOffice's own conversion of each file, into a folder."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=240)


# Every sheet, each to a file of its own, in UTF-8.
EVERY_SHEET_AS_CSV = (
    "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false,false,false,-1"
)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))
