"""Whatever interface.txt lists was released, and must stay.

`python -m tests.promises.test_interface` adds what is new to that file. It removes nothing.
"""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright as tw
from docs import reference
from tilewright.api.formats import FORMATS
from tilewright.cli.app import build_app
from tilewright.cli.output import ExitCode
from tilewright.drawing import STYLES
from tilewright.grid import LAYOUTS
from tilewright.surveys.measures import MEASURES

PROMISES = Path(__file__).with_name("interface.txt")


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


def offered():
    return {*python_lines(), *command_lines(build_app())}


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


def test_the_api_page_lists_it_all():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run: python -m docs.reference"


if __name__ == "__main__":
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
