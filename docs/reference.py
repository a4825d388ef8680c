"""Lists the public interface. `python -m docs.reference` writes it to api.md."""

import inspect
from collections.abc import Iterator
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, NamedTuple

import tilewright as tw
from tilewright.board import Source
from tilewright.board.outline import Wall
from tilewright.routing.explanation import ExplainedStep, Explanation
from tilewright.routing.wave import Stage
from tilewright.surveys.report import Histogram

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """\
# API

All of this is under `import tilewright as tw`, and stays in every later release. What is not listed
here is internal, and may change. The other pages explain; `help()` has each function's types.

A record such as `Tile` or `Grid` has its constructor's arguments as attributes. Records may gain
fields, so read them by name: only `Cell` and `Window` are for unpacking.

Boards, results and pictures show as images in Jupyter, up to 2²⁰ cells. Boards, results, routers
and crowds can be copied and pickled. A deep copy of a result lies on a copy of its map. A pickled
one leaves its map behind: it keeps its cells and costs, but a route has no `explain` or
`waypoints`, and a field no `step` or `flee`. Pickles are for one version, so store a board as
`.twmap`.

These come back from other calls:

| From | Has |
|---|---|
"""
# Our own packages call these on each other.
INTERNAL = {
    "Board": "addresses is_table remember unchanged_source",
    "Edit": "replay",
    "Geometry": "owners",
    "Grid": "addresses arrangement axial_arrays check_agrees lacks lattice layout_from "
    "neighbor_arrays neighbor_plane neighbor_table opposite_side shift sides_along "
    "straight_sides surroundings window is_diagonal",
    "Patch": "changes",
    "Terrain": "is_barrier",
    "Window": "bands",
}
# Only the library makes these.
RESULTS = "Edit Field Gathering NoPlan NoRoute Patch Picture Plan Route Sight Survey Wave"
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
    "`IMPASSABLE` is the cost of what cannot be entered. `MOVEMENTS` has the presets by name, and "
    "`STANDARD_TERRAINS` the terrains.\n"
)


class Entry(NamedTuple):
    name: str
    signature: inspect.Signature | None
    summary: str


def _samples() -> dict[type, Any]:
    """An instance of each class that has attributes which its class does not show."""
    board = tw.Board(tw.Grid(2, 3))
    with board.edit() as edit:
        for col, marker in enumerate(("U", "Res", "B")):
            edit.mark(marker, (0, col))
    outline = tw.Outline.rectangle(0, 0, 1, 1)
    samples = (
        tw.Template.of("###\n#.+\n###"),
        *(board, board.grid, edit.patch, outline, tw.Room("hall", outline), tw.Terrain("ice")),
        *(tw.field(board, "U"), tw.wave(board, "U"), tw.visible(board, "U"), tw.gather(board)),
        *(tw.plan(board, "U", "B"), tw.Crowd(board), tw.Rng(0), tw.Geometry(board.grid, 8, 8)),
        *(tw.Survey("", 0, 0, 0, [], {}), tw.NoRoute("unreachable"), tw.NoPlan("gave-up", "")),
    )
    return {type(sample): sample for sample in samples}


def _entry(name: str, value: Any, *, is_called: bool) -> Entry:
    signature = None
    if is_called:
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in inspect.signature(value).parameters.values()
            if parameter.name != "self"
        ]
        signature = inspect.Signature(parameters)
    is_ours = inspect.isroutine(value) or inspect.isclass(value) or hasattr(value, "__get__")
    text = inspect.cleandoc(value.__doc__ or "") if is_ours else ""
    is_made_up = text.startswith(("Alias for field", f"{name}("))
    return Entry(name, signature, "" if is_made_up else " ".join(text.split("\n\n")[0].split()))


def members(kind: type, sample: Any) -> Iterator[Entry]:
    inherited = {
        name for base in kind.__mro__ if "tilewright" not in base.__module__ for name in vars(base)
    }
    hidden = inherited | set(INTERNAL.get(kind.__name__, "").split())
    for name in dir(sample):
        if not name.startswith("_") and name not in hidden:
            value = getattr(kind, name, None)
            yield _entry(
                name, value, is_called=inspect.isfunction(value) or inspect.ismethod(value)
            )


def protocols(kind: type) -> list[str]:
    ours = [base for base in kind.__mro__ if "tilewright" in base.__module__]
    return [name for name in PROTOCOLS if any(name in vars(base) for base in ours)]


def interface() -> Iterator[tuple[Entry, list[Entry]]]:
    """Each public name, with its members if it is a class."""
    samples = _samples()
    for name in tw.__all__:
        value = getattr(tw, name)
        is_plain_error = value in (tw.InputError, tw.TilewrightError) if callable(value) else False
        is_called = callable(value) and name not in RESULTS.split() and not is_plain_error
        inside = members(value, samples.get(value, value)) if inspect.isclass(value) else ()
        yield _entry(name, value, is_called=is_called), list(inside)


def _code(entry: Entry, owner: str = "") -> str:
    return f"`{owner}{entry.name}{entry.signature or ''}`"


def _table(entries: list[Entry]) -> str:
    return "| Name | |\n|---|---|\n" + "".join(f"| {_code(e)} | {e.summary} |\n" for e in entries)


def page() -> str:
    listed = list(interface())
    functions = [entry for entry, _ in listed if entry.name.islower()]
    unnamed = "".join(
        f"| `{origin}` | `{'`, `'.join(names.split())}` |\n"
        for origin, (_, names) in UNNAMED.items()
    )
    parts = [INTRODUCTION + unnamed, "## Functions\n", _table(functions), CONSTANTS]
    for entry, inside in listed:
        if not (entry.name.islower() or entry.name.isupper()):
            opening = [_code(entry, "tw.") + "." if entry.signature else "", entry.summary]
            if supported := [PROTOCOLS[name] for name in protocols(getattr(tw, entry.name))]:
                opening.append(f"It works with {', '.join(supported)}.")
            kind = getattr(tw, entry.name)
            is_record = is_dataclass(kind) or issubclass(kind, tuple)
            taken = entry.signature.parameters if entry.signature and is_record else ()
            plain = ", ".join(
                _code(each) for each in inside if not each.summary and each.name not in taken
            )
            parts += [
                f"## {entry.name}\n",
                " ".join([*opening, f"It has {plain}." * bool(plain)]).strip() + "\n",
            ]
            if told := [each for each in inside if each.summary]:
                parts.append(_table(told))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
