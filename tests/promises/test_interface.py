"""Whatever interface.txt lists was released, and must stay.

`python -m tests.promises.test_interface` adds what is new to that file. It removes nothing.
"""

import ast
import inspect
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import tilewright as tw
from docs import reference
from tilewright.api.formats import FORMATS
from tilewright.cli.app import build_app
from tilewright.cli.output import ExitCode
from tilewright.drawing import STYLES
from tilewright.grid import LAYOUTS
from tilewright.studio.folder import UNTITLED, Folder
from tilewright.studio.journal import Journal
from tilewright.studio.messages import Message
from tilewright.studio.seat import Seat
from tilewright.studio.workshop import Workshop
from tilewright.surveys.measures import MEASURES

PROMISES = Path(__file__).with_name("interface.txt")
STUDIO = Path(tw.__file__).parent / "studio"
RULES = {"movement": "standard", "diagonals": "", "points": 3}
SESSION = [
    ("view", {"box": [0, 0, 99, 99], "zoom": 0.3}),
    *((kind, {"point": [40, 40]}) for kind in ("hover", "select")),
    ("stroke", {"stroke": "a", "tool": "brush", "terrain": "lava", "size": 1, "points": [[9, 9]]}),
    ("stroke", {"stroke": "b", "tool": "marker", "marker": "gold", "points": [[9, 9]]}),
    ("set_sides", {"cell": [0, 0], "terrain": "fence", "mask": 1}),
    ("set_attribute", {"cell": [0, 0], "name": "mud", "value": "2"}),
    *(("trip", {"shown": shown, **RULES}) for shown in ("wave", "plan")),
    ("explore", {"is_on": True}),
    ("walk", {"heading": "N"}),
]


def lines_of_call(name, signature):
    """A further parameter with a default adds a line. Any other change takes one away."""
    yield name
    if signature is not None:
        parameters = signature.parameters.values()
        needed = [
            each.name
            for each in parameters
            if each.default is each.empty and each.kind != each.VAR_KEYWORD
        ]
        yield f"{name} needs ({', '.join(needed)})"
        for place, each in enumerate(parameters):
            if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD, each.VAR_POSITIONAL):
                yield f"{name} takes {each} at {place}"
            if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD, each.VAR_KEYWORD):
                yield f"{name} takes {each} by name"


def python_lines():
    for entry, members in reference.interface():
        yield from lines_of_call(f"tw.{entry.name}", entry.signature)
        for member in members:
            yield from lines_of_call(f"tw.{entry.name}.{member.name}", member.signature)
        value = getattr(tw, entry.name)
        if inspect.isclass(value):
            yield from (f"tw.{entry.name} supports {name}" for name in reference.protocols(value))
            if issubclass(value, Exception):
                yield from (f"tw.{entry.name} is a {base.__name__}" for base in value.__mro__[1:-1])
    for origin, (kind, names) in reference.UNNAMED.items():
        yield from (f"{origin}.{name}" for name in names.split() if name in kind.__annotations__)
    yield from (f"layout {name}" for name in LAYOUTS)
    yield from (f"style {name}" for name in STYLES)
    yield from (f"measure {name}" for name in MEASURES)
    for entry in FORMATS:
        yield from (f"reads {extension!r}" for extension in entry.extensions if entry.read)
        yield from (f"writes {extension!r}" for extension in entry.extensions[:1] if entry.write)
    yield from (f"exit code {code.value} {code.name}" for code in ExitCode)
    yield from (f"movement {name}" for name in tw.MOVEMENTS)
    yield from (f"terrain {name}" for name in tw.STANDARD_TERRAINS)


def command_lines(app, words="tilewright"):
    yield words
    if app.default_command is not None:
        arguments = [each for each in app.assemble_argument_collection() if not each.children]
        yield f"{words} needs ({', '.join(each.name for each in arguments if each.required)})"
        for argument in arguments:
            place = "" if argument.index is None else f" at {argument.index}"
            usual = "" if argument.required else f" = {argument.field_info.default!r}"
            yield from (f"{words} {name}{place}{usual}" for name in argument.names)
            for value in argument.parameter.completer(None) if argument.parameter.completer else ():
                yield f"tilewright ... {argument.name} {value}"
    for name in app:
        if not name.startswith("-"):
            yield from command_lines(app[name], f"{words} {name}")


def studio_lines():
    """From the source, for what a short session does not reach."""
    for path in STUDIO.glob("*.py"):
        source = path.read_text("utf-8")
        yield from (
            f"studio route {route}" for route in re.findall(r'Route\(f"{PRIVATE}(\w+)', source)
        )
        yield from (f"studio reads {key}" for key in re.findall(r'message\.\w+\("(\w+)"', source))
        yield from (f"studio takes {kind}" for kind in re.findall(r'kind == "(cancel)"', source))
        for node in ast.walk(ast.parse(source)):
            keys = [getattr(key, "value", None) for key in getattr(node, "keys", ())]
            if "type" in keys:
                kind = node.values[keys.index("type")].value
                yield from (f"studio sends {kind} {key}" for key in filter(None, keys))
            target = (
                node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
            )
            if getattr(target, "attr", "") in ("commands", "by_kind"):
                yield from (f"studio takes {key.value}" for key in node.value.keys)
    owner = None
    for line in (STUDIO / "page" / "types.js").read_text("utf-8").splitlines():
        if found := re.search(r"@(typedef|property) \{(.*)\} (\w+)$", line):
            tag, shape, name = found.groups()
            owner = name if tag == "typedef" else owner
            whole = name if tag == "typedef" else f"{owner}.{name}"
            yield f"studio field {whole}"
            yield from (f"studio field {whole}.{key}" for key in re.findall(r"(\w+)\??:", shape))


class Watched(dict):
    """A message's fields, which note each that is asked for."""

    def get(self, key):
        self.asked.add(key)
        return super().get(key)

    def __contains__(self, key):
        self.asked.add(key)
        return super().__contains__(key)


def session_lines():
    """What each message is really asked for, and what the frames really hold."""
    with tempfile.TemporaryDirectory() as folder:
        board = tw.generate("crypt", seed=1)
        seat = Seat(Workshop(board, UNTITLED, Journal(Folder(Path(folder), None))))
        for kind, fields in SESSION:
            message = Message("{}")
            message.fields = Watched(fields)
            message.fields.asked = set()
            seat.obey(kind, message)
            yield from (f"studio takes {kind} {key}" for key in message.fields.asked)
            while frame := seat.next_frame():
                yield from (f"studio sends {frame.heading['type']} {key}" for key in frame.heading)


def offered():
    return {*python_lines(), *command_lines(build_app()), *studio_lines(), *session_lines()}


def promised():
    return set(PROMISES.read_text("utf-8").splitlines())


@pytest.fixture(scope="module")
def now(checkout):
    """From a new process, as other tests register generators of their own."""
    program = f"from tests.promises.{Path(__file__).stem} import *; print(*offered(), sep='\\n')"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=checkout, text=True)
    return set(printed.splitlines())


def test_nothing_that_was_promised_is_gone(now):
    assert sorted(promised() - now) == []


def test_all_that_is_offered_is_promised(now):
    assert sorted(now - promised()) == [], "Run: python -m tests.promises.test_interface"


def test_a_changed_signature_breaks_a_promise():
    def lines(function):
        return set(lines_of_call("f", inspect.signature(function)))

    released = lines(lambda a, b=1, *, c=2: None)
    assert released <= lines(lambda a, b=1, d=0, *, c=2, e=0: None)
    for changed in (
        *(lambda a, b=1: None, lambda a, b=2, *, c=2: None, lambda a, *, b=1, c=2: None),
        *(lambda x, b=1, *, c=2: None, lambda a, b=1, *, c=2, d: None),
    ):
        assert not released <= lines(changed)


def test_the_api_page_and_the_studios_page_list_it_all(checkout, now):
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run: python -m docs.reference"
    manual = (checkout / "docs" / "studio.md").read_text("utf-8")
    kinds = [line.split()[2] for line in now if re.match("studio (takes|sends)", line)]
    assert [kind for kind in kinds if f"`{kind}`" not in manual] == []


if __name__ == "__main__":
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
