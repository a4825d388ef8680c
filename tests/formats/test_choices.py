"""A reader that cannot decide offers its options as data, the same that its message spells."""

import io
import pickle

import pytest

import tilewright as tw
from tests.support.workbooks import MAZE, draw, drawn, lines
from tilewright.errors import Option
from tilewright.studio.forms import answers_to

BARE = "1,1,1,1\n1,0,0,1\n1,1,1,1\n"
RING = "#,#,#\n#,.,#\n#,#,#\n"


def saved(sheet):
    file = io.BytesIO()
    sheet.parent.save(file)
    return file.getvalue()


def choices_in(error):
    """For buttons that each set one field."""
    return [field for (field,) in map(dict.items, answers_to(error)["choices"])]


def refusal(load, name, content, **options):
    with pytest.raises(tw.InputError) as caught:
        load(name, content, **options)
    return caught.value


@pytest.mark.parametrize(
    ("name", "content", "choices"),
    [
        ("a.csv", BARE, [("wall", "1"), ("wall", "0")]),
        ("a.csv", "#,#,#\n.,M,.\n#,#,#\n", [("legend", "M=start"), ("wall", "M")]),
        ("a.csv", "#,#,#\n.,or,.\n#,#,#\n", [("legend", "or=start"), ("wall", "or")]),
        ("a.csv", "2,3,4\n5,-1,6\n", [("wall", "-1")]),
        ("a.csv", f"{RING},,\n{RING}", [("range", "A1:C3"), ("range", "A1:C7")]),
        ("a.csv", "1,2,3\n5,9,5\n7,7,4\n", [("range", "A2:C3"), ("range", "A1:C3")]),
        ("a.csv", ",,\nS,#,G\n,#,\n,#,\n,,B\n", [("range", "A1:C5"), ("range", "A2:C5")]),
        ("a.map", "Gg, Gg, Gg\nGg, Yy, Gg\nGg, Gg, Gg\n", [("legend", "Yy=floor")]),
    ],
)
def test_each_choice_settles_the_question(load, name, content, choices):
    assert choices_in(refusal(load, name, content)) == choices
    for flag, value in choices:
        load(name, content, **{flag: value})


def test_sheets_are_offered_by_their_plain_names(load):
    sheet = drawn()
    draw(sheet.parent.create_sheet("Bo's maze"))
    choices = choices_in(refusal(load, "a.xlsx", saved(sheet)))
    assert choices == [("sheet", "Sheet"), ("sheet", "Bo's maze")]


def test_choices_outlast_the_names_of_the_sheet_and_the_file(load):
    sheet = drawn(MAZE)
    sheet["E3"].border = lines(sides=["right"])
    sheet.parent.create_sheet("Notes")
    error = refusal(load, "a.xlsx", saved(sheet))
    assert "a.xlsx: On sheet 'Sheet': " in str(error)
    assert choices_in(error) == [("legend", "border:thin=floor"), ("wall", "border:thin")]
    twin = pickle.loads(pickle.dumps(error))
    assert (str(twin), choices_in(twin)) == (str(error), choices_in(error))


def test_the_studio_offers_choices_and_never_the_words_of_a_message(load):
    assert answers_to(refusal(load, "a.csv", BARE))["choices"] == [{"wall": "1"}, {"wall": "0"}]
    in_words = tw.InputError("Leave out --range and --layout.")
    assert answers_to(in_words) == {"isAnswerable": False, "choices": []}
    as_data = tw.InputError("Leave out ", Option("range"), ".")
    assert answers_to(as_data) == {"isAnswerable": True, "choices": []}
