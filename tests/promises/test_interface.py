"""Whatever interface.txt lists was released, and must stay.

`python -m tests.promises.test_interface` adds what is new to that file. It removes nothing.
"""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright as tw
from docs import reference
from tilewright.board import Source
from tilewright.cli.app import build_app

PROMISES = Path(__file__).with_name("interface.txt")
STUDIO = Path(tw.__file__).parent / "studio"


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
            supported = [name for name in reference.PROTOCOLS if getattr(value, name, None)]
            yield from (f"tw.{entry.name} supports {name}" for name in supported)
    yield from (f"board.source.{name}" for name in ("path", "moves") if hasattr(Source, name))
    yield from (f"movement {name}" for name in tw.MOVEMENTS)
    yield from (f"terrain {name}" for name in tw.STANDARD_TERRAINS)


def command_lines(app, words="tilewright"):
    yield words
    if app.default_command is not None:
        for argument in app.assemble_argument_collection():
            if not argument.children:
                yield from (f"{words} {name}" for name in argument.names)
    for name in app:
        if not name.startswith("-"):
            yield from command_lines(app[name], f"{words} {name}")


def studio_lines():
    """The server's source has the messages and the fields it reads, and the page those it sends."""
    for path in STUDIO.glob("*.py"):
        source = path.read_text("utf-8")
        yield from (f"studio sends {kind}" for kind in re.findall(r'"type": "(\w+)"', source))
        yield from (
            f"studio route {route}" for route in re.findall(r'Route\(f"{PRIVATE}(\w+)', source)
        )
        yield from (f"studio reads {key}" for key in re.findall(r'message\.\w+\("(\w+)"', source))
        yield from (f"studio takes {kind}" for kind in re.findall(r'kind == "(cancel)"', source))
        for node in ast.walk(ast.parse(source)):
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


def offered():
    return {*python_lines(), *command_lines(build_app()), *studio_lines()}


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
