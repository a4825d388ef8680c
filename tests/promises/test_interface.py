"""What the manual has shown, as interface.txt lists it, must stay.

`python -m tests.promises.test_interface` adds what is new to that file. It removes nothing.
"""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright as tw
from docs import reference
from tilewright.api.formats import FORMATS
from tilewright.cli.app import DEFAULT_PARAMETER, build_app
from tilewright.cli.output import ExitCode
from tilewright.drawing import STYLES
from tilewright.grid import LAYOUTS
from tilewright.surveys.measures import MEASURES

PROMISES = Path(__file__).with_name("interface.txt")
CHECKOUT = Path(__file__).parents[2]
# These pages are for those who work on Tilewright, and name other programs' flags too.
FOR_DEVELOPERS = ("architecture.md", "development.md", "performance.md", "studio-protocol.md")
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES if page.name not in FOR_DEVELOPERS)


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
    for _, field, _, _ in reference.options():
        yield f"option {field.name}={field.default!r}"
    for kind, names in {
        "layout": LAYOUTS,
        "style": STYLES,
        "measure": MEASURES,
        "movement": tw.MOVEMENTS,
        "terrain": tw.STANDARD_TERRAINS,
        "reads": [extension for each in FORMATS if each.read for extension in each.extensions],
        "writes": [each.extensions[0] for each in FORMATS if each.write],
    }.items():
        yield from (f"{kind} {name}" for name in names if name and is_in_manual(name))
    yield from (f"exit code {code.value}" for code in ExitCode if f"| {code.value} |" in MANUAL)


def is_in_manual(word):
    before = "" if word.startswith(".") else r"(?<![\w-])"
    return re.search(rf"{before}{re.escape(word)}(?![\w-])", MANUAL)


def commands(app, words=()):
    """Each command's words, with its arguments as the parser takes them."""
    if app.default_command is not None:
        collection = app.assemble_argument_collection(default_parameter=DEFAULT_PARAMETER)
        yield words, [each for each in collection if not each.children]
    for name in app:
        if not name.startswith("-"):
            yield from commands(app[name], (*words, name))


def is_flag_shown(flag):
    """A table of a generator's options names them as keywords."""
    return is_in_manual(flag) or f"`{flag.lstrip('-').replace('-', '_')}`" in MANUAL


def command_lines():
    for words, arguments in commands(build_app()):
        command = " ".join(["tilewright", *words])
        yield f"{command} needs ({', '.join(each.name for each in arguments if each.required)})"
        for argument in arguments:
            place = "" if argument.index is None else f" at {argument.index}"
            default = "" if argument.required else f" = {argument.field_info.default!r}"
            for name in argument.names:
                if not name.startswith("-") or is_flag_shown(name):
                    yield f"{command} {name}{place}{default}"
            completer = argument.parameter.completer
            for value in filter(is_in_manual, completer(None) if completer else ()):
                yield f"tilewright ... {argument.name} {value}"


def offered():
    return {*python_lines(), *command_lines()}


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


def test_the_parser_takes_every_flag_that_is_promised():
    app, lines = build_app(), promised()
    tried = set()
    for words, arguments in commands(app):
        if words == ("completion",):  # it has no flags
            continue
        positional = ["1" for each in arguments if each.required and not each.name.startswith("-")]
        # An argument has at most two names, as in -o and --output, and is given by one at a time.
        for which in (0, -1):
            flags = [(each.names[which], each) for each in arguments if each.name.startswith("-")]
            typed = [
                word for name, each in flags for word in ([name] if each.is_flag() else [name, "1"])
            ]
            app.parse_args([*words, *positional, *typed], exit_on_error=False, print_error=False)
            tried |= {" ".join(["tilewright", *words, name]) for name, _ in flags}
    matches = (re.match(r"tilewright [a-z ]+ -[\w-]+", line) for line in lines)
    assert {match[0] for match in matches if match} - tried == set()


def test_every_flag_in_the_manual_exists(now):
    known = {word for line in now for word in line.split()} | {"--help", "--version"}
    ours = re.sub(r"\b(dask worker|pip) .*", "", MANUAL)
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", ours)) - known == set()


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


def test_the_api_page_describes_every_parameter_and_gives_every_type():
    assert list(reference.gaps()) == []


if __name__ == "__main__":
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
