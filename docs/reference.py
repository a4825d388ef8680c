"""Lists the public interface. `python -m docs.reference` writes it to api.md.

The page is made of the source's own annotations and docstrings. A parameter is described in its
docstring, or once for all in `PARAMETERS`.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple

import tilewright as tw
from tilewright.api.formats import FORMATS
from tilewright.board import Source
from tilewright.board.rooms import Wall
from tilewright.drawing import STYLES, PictureOptions
from tilewright.options import defaults_of
from tilewright.routing.explanation import ExplainedStep, Explanation
from tilewright.routing.wave import Stage
from tilewright.surveys.report import Histogram

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """\
# API

All of this is under `import tilewright as tw`, and stays in every later release. What is not listed
here is internal, and may change. The other pages explain, with examples.

A record such as `Tile` or `Grid` has its constructor's arguments as attributes. Records may gain
fields, so read them by name: only `Cell` and `Window` are for unpacking.

Boards, results and pictures show as images in Jupyter, up to 2²⁰ cells. Boards, results, routers
and crowds can be copied and pickled. A deep copy of a result lies on a copy of its map. A pickled
one leaves its map behind: it keeps its cells and costs, but a route has no `explain` or
`waypoints`, and a field no `step` or `flee`. Pickles are for one version, so store a board as
`.twmap`.
"""
TYPES = {
    "CellLike": "One cell: `(row, col)`, a marker's or a place's name, or A1 notation such as "
    '`"R14"`',
    "CellsLike": "One cell or several, an n×2 array, a NumPy index, or a boolean for each cell",
    "MaskLike": 'A [mask](grids.md#masks): its number, a name like `"N_SE"`, or a set of sides',
    "MovementLike": "A `Movement`, the name of a [preset](movement.md), or a TOML file",
    "MapLike": "A `Board`, or an array of entry costs in which 0 and infinity are walls",
    "Result": "A `Route`, `Wave`, `Search`, `Field`, `Sight`, `Plan` or `Gathering`. None is "
    "passed over",
    "FilePath": "Text, or a path",
    "AttributeValue": "A boolean, a number or text",
    "PixelWindow": "Left, top, right and bottom, in pixels",
    "Corner": "The (row, col) of the cell whose top left corner it is",
    "Point": "(x, y) in pixels, with y downward",
    "MaskPlane, CostPlane": "A NumPy array of a mask, or a cost, for each cell",
    "Coordinate": "A whole number, or a NumPy array of them",
    "Source, Attachment": "The file that a board was read from, and a document that it keeps",
    "Tag, Outcome": "One of a few words, which the text beside it lists",
    "Row": "A dict of a survey's `seed`, each measure, and `error`",
    "NDArray": "A NumPy array. One that covers the map has the shape (rows, cols)",
}
PARAMETERS = {
    "board, grid, source": "The map",
    "cell, cells": "Where on the map",
    "start, starts, goal, goals, end": "Where a way begins and ends",
    "row, col": "A cell's place, from 0 at the top left",
    "rows, cols": "A size, in cells",
    "top, left, bottom, right": "The edges of a block of cells. The last two lie just beyond it",
    "x, y": "A pixel, with y downward",
    "window": "The part of the map or picture that is wanted. By default, all of it",
    "name": "The name of the marker, attribute or other thing that the call is about",
    "patch": "An edit's `patch`",
    "unit, tick": "A unit's number and a moment of a plan, both from 0",
    "toward": "Whether a field's costs are to its sources, so that units can `step` along it",
    "ties": 'Which of equal routes to take: the `"straight"` one, or for `route` that with the '
    '`"fewest-bends"`, or for `wave` the first in `"reading-order"`',
    "terrain": "The name of one of the board's terrains",
    "mask": "Which sides of a cell",
    "direction": 'One of `grid.directions`, such as `"NE"`',
    "movement": 'How the mover steps. By default `"standard"`, with no diagonals on a '
    "`four_way` board",
    "avoid": "Cells that the mover keeps out of, for this query alone",
    "enemies": "The same, with a [zone of control](movement.md#zones-of-control) around each",
    "fallback": 'With no route, `"adjacent"` ends beside the goal on the cell that is cheapest to '
    'reach, and `"nearest"` on the reachable cell that is the fewest steps from it',
    "layout": '`"square"`, or hexes as `"even-q"`, `"odd-q"`, `"even-r"` or `"odd-r"`. '
    "A board knows its own",
    "wrap": 'Which edges join: `"none"`, `"cols"`, `"rows"` or `"both"`. A board knows its own',
    "seed": "A whole number from 0 to 2⁶⁴ − 1. The same seed gives the same result everywhere",
    "results": "What to show or store with the board",
    "path": "The file",
}
# Only the library makes these.
RESULTS = "Edit Field Gathering NoPlan NoRoute Patch Picture Plan Route Search Sight Survey Wave"
PROTOCOLS = {
    "__contains__": "`in`",
    "__getitem__": "`[]`",
    "__len__": "`len`",
    "__eq__": "`==`",
    "__enter__": "`with`",
    "__array__": "`np.asarray`",
    "_repr_png_": "Jupyter",
}
UNNAMED = {
    "board.source": (Source, "path moves"),
    "route.explain()": (Explanation, "steps by_terrain"),
    "route.explain().steps[n]": (ExplainedStep, "cell direction terrain notes cost"),
    "wave.stages()[n]": (Stage, "round traced caption detail"),
    "outline.walls[n]": (Wall, "row col down right"),
    "survey.histograms[name]": (Histogram, "lowest highest mean width counts kept"),
}
CONSTANTS = (
    "`ICONS` names the icons of places. "
    "`IMPASSABLE` is the cost of what cannot be entered. `MOVEMENTS` has the presets by name, and "
    "`STANDARD_TERRAINS` the terrains.\n"
)


class Entry(NamedTuple):
    """`declaration` is as the source has it: a signature with types, or an attribute's type."""

    name: str
    signature: inspect.Signature | None
    declaration: str
    text: str


def _samples() -> dict[type, Any]:
    """An instance of each class that has attributes which its class does not show."""
    board = tw.Board(tw.Grid(2, 3))
    with board.edit() as edit:
        for col, marker in enumerate(("U", "Res", "B")):
            edit.mark(marker, (0, col))
    outline = tw.Outline.rectangle(0, 0, 1, 1)
    samples = (
        tw.Template.of("###\n#.+\n###"),
        tw.trace(board, "U", "B"),
        *(board, board.grid, edit.patch, outline, tw.Room("hall", outline), tw.Terrain("ice")),
        *(tw.field(board, "U"), tw.wave(board, "U"), tw.visible(board, "U"), tw.gather(board)),
        *(tw.plan(board, "U", "B"), tw.Crowd(board), tw.Rng(0), tw.Geometry(board.grid, 8, 8)),
        *(tw.Survey("", 0, 0, 0, [], {}), tw.NoRoute("unreachable"), tw.NoPlan("gave-up", "")),
    )
    return {type(sample): sample for sample in samples}


def _syntax(value: Any) -> Any:
    """Annotations are read from the source, where they still have the names of their aliases."""
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def _type_name(annotation: ast.expr) -> str:
    is_quoted = isinstance(annotation, ast.Constant) and isinstance(annotation.value, str)
    text = annotation.value if is_quoted else ast.unparse(annotation)
    return re.sub(r"\b(np|files|Image)\.|'", "", text)


def _annotations(value: Any) -> dict[str, str]:
    """The types of a function's parameters and of its "return", or of a class's attributes."""
    if not inspect.isclass(value):
        node = _syntax(value)
        arguments = (each for each in ast.walk(node.args) if isinstance(each, ast.arg))
        found = {each.arg: each.annotation for each in arguments} | {"return": node.returns}
        return {name: _type_name(each) for name, each in found.items() if each}
    types = {}
    for kind in reversed(_our_classes(value)):
        for node in ast.walk(_syntax(kind)):
            if getattr(node, "name", "") == "__init__":  # which keeps arguments under their names
                types = _annotations(kind.__init__) | types
            elif isinstance(node, ast.AnnAssign):
                types[ast.unparse(node.target).removeprefix("self.")] = _type_name(node.annotation)
    return types


def _our_classes(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if "tilewright" in base.__module__]


def _has_own_init(kind: type) -> bool:
    return any(getattr(node, "name", "") == "__init__" for node in _syntax(kind).body)


def _prose(value: Any) -> str:
    """A docstring without its examples, and without what Python makes up for a record."""
    text = inspect.cleandoc(value.__doc__ or "").partition(">>>")[0].strip()
    made_up = ("Alias for field", f"{getattr(value, '__name__', '')}(")
    return "" if text.startswith(made_up) else text


def _callable(name: str, value: Any) -> Entry:
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(value).parameters.values()
        if each.name != "self"
    ]
    is_constructed = inspect.isclass(value) and _has_own_init(value)
    types = _annotations(value.__init__ if is_constructed else value)
    # A signature prints the repr of an annotation, which for these is the bare text.
    typed = [each.replace(annotation=_Verbatim(types[each.name])) for each in parameters]
    returned = types.get("return", "None")
    declaration = f"{name}{inspect.Signature(typed)}"
    if returned != "None":
        declaration += f" -> {returned}"
    return Entry(name, inspect.Signature(parameters), declaration, _prose(value))


class _Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def members(kind: type, sample: Any) -> Iterator[Entry]:
    inherited = {
        name for base in kind.__mro__ if base not in _our_classes(kind) for name in vars(base)
    }
    types = _annotations(kind)
    for name in dir(sample):
        if name.startswith("_") or name in inherited:
            continue
        value = getattr(kind, name, None)
        if inspect.isfunction(value) or inspect.ismethod(value):
            yield _callable(name, value)
        elif getter := getattr(value, "fget", None) or getattr(value, "func", None):
            yield Entry(name, None, f"{name}: {_annotations(getter)['return']}", _prose(getter))
        else:
            yield Entry(name, None, f"{name}: {types[name]}" if name in types else name, "")


def protocols(kind: type) -> list[str]:
    return [name for name in PROTOCOLS if any(name in vars(base) for base in _our_classes(kind))]


def interface() -> Iterator[tuple[Entry, list[Entry]]]:
    """Each public name, with its members if it is a class."""
    samples = _samples()
    for name in tw.__all__:
        value = getattr(tw, name)
        if not callable(value):
            yield Entry(name, None, "", ""), []
        elif not inspect.isclass(value):
            yield _callable(name, value), []
        else:
            is_made_by_us = name in RESULTS.split() or issubclass(value, Exception)
            entry = (
                Entry(name, None, "", _prose(value)) if is_made_by_us else _callable(name, value)
            )
            yield entry, list(members(value, samples.get(value, value)))


def options() -> Iterator[tuple[str, Any, str, str]]:
    """Each option of the styles and formats: what takes it, its field, its type and its help."""
    takers = {PictureOptions: "every picture"}
    for name, style in STYLES.items():
        takers.setdefault(style.options_class, f"the style `{name}`")
    for each in FORMATS:
        takers.setdefault(each.options_class, f"`{each.extensions[0]}`")
    listed = set()
    for kind, taker in takers.items():
        for field in fields(kind):
            if field.name in defaults_of(kind).keys() - listed:
                listed.add(field.name)
                is_for_all = field.name in ("for_players", "public")
                type_name = _annotations(kind)[field.name]
                yield "all" if is_for_all else taker, field, type_name, field.metadata["help"]


def gaps() -> Iterator[str]:
    """The parameters and members that nothing describes, and the attributes that have no type."""

    def described_by(entry: Entry) -> set[str]:
        common = {name for names in PARAMETERS for name in names.split(", ")}
        return common | set(re.findall(r"`\**(\w+)[`=\[]", entry.text))

    for entry, inside in interface():
        for each in inside:
            if not each.text and each.name not in described_by(entry):
                yield f"{entry.name}.{each.name} is not described"
        for each in (entry, *inside):
            described = described_by(each)
            if each is entry:
                described |= {member.name for member in inside if member.text}
            for name in each.signature.parameters if each.signature else ():
                if name not in described:
                    yield f"{entry.name}: {each.name}({name}) is not described"
            if each is not entry and each.declaration == each.name:
                yield f"{entry.name}.{each.name} has no type"


def _table(heading: str, rows: Any) -> str:
    """Within a table, a bar is escaped even in code."""
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
    rule = "|---" * (heading.count("|") + 1)
    return f"| {heading} |\n{rule}|\n" + "".join(f"| {line} |\n" for line in lines)


def _code(names: str, separator: str = ", ") -> str:
    return ", ".join(f"`{name}`" for name in names.split(separator))


def _wrapped(declaration: str) -> str:
    """Lines break only between parameters."""
    unbreakable = re.sub(r"(?<!,) | (?![*/]|\w+: )", "\0", declaration)
    return textwrap.fill(unbreakable, 100, subsequent_indent="    ").replace("\0", " ")


def _section(entry: Entry, inside: list[Entry]) -> Iterator[str]:
    yield f"### {entry.name}\n" if entry.name.islower() else f"### class {entry.name}\n"
    if entry.declaration:
        yield f"```python\n{_wrapped(f'tw.{entry.declaration}')}\n```\n"
    if entry.text:
        yield entry.text + "\n"
    kind = getattr(tw, entry.name)
    if inspect.isclass(kind) and (supported := [PROTOCOLS[name] for name in protocols(kind)]):
        yield f"It works with {', '.join(supported)}.\n"
    # A record's fields stand in its constructor already.
    is_record = inspect.isclass(kind) and (is_dataclass(kind) or issubclass(kind, tuple))
    taken = entry.signature.parameters if entry.signature and is_record else ()
    if plain := [each for each in inside if not each.text and each.name not in taken]:
        yield f"Attributes: {', '.join(f'`{each.declaration}`' for each in plain)}.\n"
    if shown := [each for each in inside if each.text]:
        rows = ((f"`{each.declaration}`", " ".join(each.text.split())) for each in shown)
        yield _table("Member | Meaning", rows)


def page() -> str:
    listed = [(entry, inside) for entry, inside in interface() if not entry.name.isupper()]
    keywords = (
        (f"`{field.name}: {kind} = {field.default!r}`", taker, help)
        for taker, field, kind, help in options()
    )
    parts = [
        INTRODUCTION,
        "## Types and common parameters\n",
        _table("Type | Is", ((_code(name), text) for name, text in TYPES.items())),
        _table("Parameter | Is", ((_code(names), text) for names, text in PARAMETERS.items())),
        CONSTANTS,
        "These come back from other calls:\n",
        _table("From | Has", ((f"`{key}`", _code(each[1], " ")) for key, each in UNNAMED.items())),
        "## Options of pictures and files\n",
        "`render`, `lay_out` and `save` take these as keywords, and the commands as flags. "
        "`frame=False` is `--bare`. Only `save` takes `progress` and a format's own options, and "
        "`lay_out` takes no `window`.\n",
        _table("Keyword | For | Meaning", keywords),
    ]
    for heading, is_function in (("Functions", True), ("Classes", False)):
        parts.append(f"## {heading}\n")
        for entry, inside in listed:
            if entry.name.islower() == is_function:
                parts += _section(entry, inside)
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    print(*gaps(), sep="\n")
