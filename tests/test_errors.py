"""Messages carry options as data, and checks against a schema name the value and its place."""

import ast
import pickle
import re
from pathlib import Path
from typing import Annotated

import msgspec
import pytest

import tilewright as tw
from tilewright import schema
from tilewright.cli.flags import as_flag
from tilewright.errors import InputError, Message, Option, located, message_of
from tilewright.log import collected_notes, log

ADVICE = Message("Add ", Option("wall", "#FF0000"), ", or leave out ", Option("for_players"), ".")


def test_each_front_end_words_options_in_its_own_way():
    assert ADVICE == "Add wall='#FF0000', or leave out for_players=."
    assert ADVICE.worded(as_flag) == "Add --wall '#FF0000', or leave out --for-players."
    assert [as_flag(Option("force", True)), as_flag(Option("wall", "-1"))] == [
        "--force",
        "--wall=-1",
    ]


def test_options_survive_a_place_a_pickle_and_the_log():
    with pytest.raises(InputError) as raised, located("maze.csv"), located("Line 2"):
        raise InputError(ADVICE)
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == f"maze.csv: Line 2: {ADVICE}"
    assert message_of(error).options == ADVICE.options
    with collected_notes() as notes:
        log.warning(ADVICE)
    assert notes[0].options == ADVICE.options


class Room(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    most: Annotated[int, msgspec.Meta(ge=1)] = 1


class Theme(msgspec.Struct):
    rooms: list[Room] | None = None


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (
            {"rooms": [{"name": "a"}, {"name": 7}]},
            r"^rooms\[1\].name is 7: Expected text.* Mend it.$",
        ),
        (
            {"rooms": [{"name": "a", "most": 0}]},
            r"^rooms\[0\].most is 0: Expected a whole number >= 1",
        ),
        (
            {"rooms": [{"name": "a", "mots": 2}]},
            r"^rooms\[0\]: Unknown key 'mots'. Did you mean 'most'",
        ),
        ({"rooms": [{}]}, r"^rooms\[0\]: The key name is missing"),
        ({"rooms": [{"name": [1, 2]}]}, r"^rooms\[0\].name is \[1, 2\]: Expected text"),
        ({"rooms": {"name": "a"}}, "^rooms is a table with 1 key: Expected a list"),
        ({"rooms": [{"\ud800": 1}]}, r"^'\\ud800' is not valid Unicode. Mend it.$"),
        (3, "^The value is 3: Expected a table"),
    ],
)
def test_a_value_of_the_wrong_shape_is_named_with_its_place(data, words):
    with pytest.raises(InputError, match=words):
        schema.convert(data, Theme, fix="Mend it.")


def test_nothing_below_the_command_line_words_a_flag():
    package = Path(tw.__file__).parent
    worded = [
        f"{path.relative_to(package)}: {node.value}"
        for path in package.rglob("*.py")
        if path.parent.name != "cli"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and re.search(r"(^|\s)--[a-z]", str(node.value))
    ]
    assert worded == []
