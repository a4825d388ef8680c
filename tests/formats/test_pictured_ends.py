"""Where a picture's route begins and ends, and which end is which."""

import json
import random
import re
import shlex

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import tilewright as tw
from tests.support import screenshots as shots
from tests.support.refusals import raises_with_flags
from tests.support.screenshots import GREEN, RED, draw, enlarged, fault_of, labeled, saved, spoil
from tilewright.cli import main

IS_WALL, GATES = shots.maze(3, 8, 10)
NO_MARGIN = (0, 0, 0, 0)
BLUE, BLACK = (30, 70, 220), (0, 0, 0)


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, 1),
        ({"legend": "red=start"}, -1),
        ({"legend": "#FF0000=start,#00FF00=goal"}, -1),
        ({"legend": "green=goal"}, -1),
    ],
)
@pytest.mark.parametrize("cells", ["auto", None])
def test_green_starts_and_red_ends_unless_the_legend_says_otherwise(load, options, order, cells):
    image = draw(IS_WALL, GATES, marks="dots", margin=NO_MARGIN).image
    board = load("a.jpg", spoil(image, quality=80), cells=cells, **options)
    size = 1 if cells else 16
    found = [tuple(np.floor_divide(*board.markers[name], size)) for name in ("start", "goal")]
    assert found == GATES[::order]


def test_the_arrow_that_points_in_is_the_start(load):
    image = draw(IS_WALL, GATES, marks="arrows", pitch=(24, 24), margin=(50,) * 4).image
    board = load("a.png", saved(image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)), cells="auto")
    assert board.markers["start"] == ((len(IS_WALL) - 1, GATES[0][1]),)


def test_two_letters_are_ends_and_a_third_color_is_asked_about(load):
    image = draw(IS_WALL, GATES, pitch=(24, 24), margin=NO_MARGIN).image
    pen = ImageDraw.Draw(image)
    pen.text((36, 36), "S", "black", font_size=14, anchor="mm")
    pen.text((84, 372), "E", "black", font_size=14, anchor="mm")
    assert dict(load("a.png", saved(image), cells="auto").markers) == {
        "start": ((1, 1),),
        "goal": ((15, 3),),
    }
    for (x, y), color in {(36, 36): GREEN, (84, 372): RED, (132, 132): (30, 60, 220)}.items():
        pen.rectangle((x - 12, y - 12, x + 11, y + 11), color)
    with raises_with_flags("Cannot tell the meaning of 'blue' .1 cell, first at F6"):
        load("a.png", saved(image), cells="auto")
    assert load("a.png", saved(image), cells="auto", legend="blue=water").masks("water")[5, 5]


def test_a_route_from_one_gate_ends_at_the_other(load):
    board = load("a.png", saved(draw(IS_WALL, GATES).image), cells="auto", start=GATES[1])
    assert dict(board.markers) == {"goal": (GATES[0],)}


@pytest.mark.parametrize("name", ["a.png", "a.txt"])
def test_the_command_offers_the_gates_of_a_maze_with_no_ends(tmp_path, capsys, name):
    tw.save(tw.Board.from_costs(~IS_WALL), tmp_path / "a.txt")
    enlarged(IS_WALL, 1).save(tmp_path / "a.png")
    assert main(["route", str(tmp_path / name)]) == 2
    (top, left), (bottom, right) = GATES
    assert f"outer wall, add --from {top},{left} --to {bottom},{right}." in capsys.readouterr().err


LABELS = {
    "small red arrows": ("↑↑", (RED, RED), {"out": 1, "size": 16}),
    "red in and blue out": ("⬆⬆", (RED, BLUE), {"out": 1}),
    "red in and green out": ("⬆⬆", (RED, GREEN), {"out": 1, "size": 30}),
    "black arrows": ("↑↑", (BLACK, BLACK), {"out": 1, "size": 26}),
    "black triangles": ("▲▲", (BLACK, BLACK), {"out": 1}),
    "an arrow in alone": (("⬆", ""), (RED, RED), {"out": 1, "size": 30}),
    "an arrow out alone": (("", "↑"), (BLACK, BLACK), {"out": 1, "size": 26}),
    "letters in cells": ("SG", (BLACK, BLACK), {}),
    "letters outside": ("AB", (BLACK, BLACK), {"out": 1, "line": None}),
    "a red S and a green G": ("SG", (RED, GREEN), {"size": 24}),
    "letters on cells": ("SE", (BLUE, BLUE), {"ground": "■"}),
    "letters on disks": ("SG", (RED, BLUE), {"ground": "●"}),
    "words": (("START", "FINISH"), (BLACK, BLACK), {"out": 1}),
    "words with the goal's initial": (("Enter", "Exit"), (BLUE, RED), {"out": 1}),
    "large words, far off": (("START", "END"), (BLACK, BLACK), {"out": 1.7, "size": 40}),
    "pale words": (("START", "FINISH"), 2 * [(175, 175, 175)], {"out": 1}),
    "words two cells away": (("START", "FINISH"), (BLACK, BLACK), {"out": 2.3}),
    "a lone letter": (("S", ""), (BLACK, BLACK), {}),
    "words beside dots": (("Start", "Finish"), (BLACK, BLACK), {"out": 1, "dots": (BLUE, BLUE)}),
    "arrows beside black dots": ("↑↑", (BLACK, BLACK), {"out": 1, "dots": (BLACK, BLACK)}),
    "words against the colors": (("In", "Out"), (BLACK, BLACK), {"out": 1, "dots": (RED, GREEN)}),
    "words and one red dot": (("Start", "Goal"), (BLACK, BLACK), {"out": 1, "dots": (RED,)}),
}
UPSIDE_DOWN = str.maketrans("↑⬆▲", "↓⬇▼")


def with_labels(name, *, is_upward):
    labels, colors, look = LABELS[name]
    labels = labels if is_upward else [label.translate(UPSIDE_DOWN) for label in labels]
    return labeled(labels, colors, is_upward=is_upward, **look)


@pytest.mark.long
@pytest.mark.parametrize("name", LABELS)
def test_arrows_letters_and_words_tell_that_the_lower_end_is_the_start(load, name):
    pictured = with_labels(name, is_upward=True)
    content = spoil(pictured.image, blur=0.6, quality=80)
    assert fault_of(load("a.jpg", content, cells="auto"), pictured) == ""


@pytest.mark.long
@pytest.mark.parametrize("name", LABELS)
def test_labels_that_are_spoiled_at_random_are_never_read_the_wrong_way_round(load, name):
    dice, results = random.Random(name), []
    for seed in range(4):
        pictured = with_labels(name, is_upward=seed % 2)
        harm = {"scale": dice.uniform(0.8, 1.5), "blur": dice.uniform(0, 0.9)}
        content = spoil(pictured.image, quality=dice.randint(55, 95), seed=seed, **harm)
        try:
            results.append(fault_of(load("a.jpg", content, cells="auto"), pictured))
        except tw.InputError:
            results.append("asked")
    assert set(results) <= {"", "asked"}
    assert results.count("asked") <= 1


@pytest.mark.long
@pytest.mark.parametrize("size", [9, 14, 21, 24, 27, 33])
@pytest.mark.parametrize("shape", "●■★")
def test_a_plain_mark_is_no_arrow_or_letter(load, shape, size):
    pictured = labeled(2 * shape, (GREEN, BLUE), is_upward=True, size=size)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.parametrize("size", [18, 30])
def test_the_holes_of_a_bold_letter_are_no_label_on_a_colored_ground(load, size):
    pictured = labeled("AB", (RED, RED), is_upward=False, out=1, size=size, font=shots.BOLD_FONT)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


def titled(title):
    """The title ends just above the upper gate."""
    pictured = labeled(("", ""), (BLACK, BLACK), is_upward=False)
    pen, font = ImageDraw.Draw(pictured.image), ImageFont.truetype(shots.FONT, 22)
    pen.text((178, 92), title, BLACK, font, "rm")
    return pictured


def test_a_word_in_a_sentence_is_no_label(load):
    pictured = titled("Go to the finish")
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.long
@pytest.mark.parametrize("title", ["Level B", "Puzzle E"])
def test_a_letter_in_a_title_makes_no_goal(load, title):
    with raises_with_flags("Cannot tell which end is the start"):
        load("a.png", saved(titled(title).image), cells="auto")


@pytest.mark.long
@pytest.mark.parametrize(
    ("labels", "look"),
    [
        (("Départ", "Arrivée"), {"size": 40, "out": 1.7}),
        (("START HERE", ""), {"size": 26, "out": 1}),
    ],
)
def test_long_labels_that_cannot_be_read_are_asked_about(load, labels, look):
    image = labeled(labels, (BLACK, BLACK), is_upward=True, **look).image
    with raises_with_flags("Cannot tell which end is the start"):
        load("a.png", saved(image), cells="auto")


@pytest.mark.parametrize(
    ("labels", "out"), [(("START", "FINISH"), 3.5), ("SG", 5), ("↑↑", 7), (("Start", ""), 9)]
)
def test_labels_far_from_their_gates_are_asked_about(load, labels, out):
    image = labeled(labels, (BLACK, BLACK), is_upward=True, out=out).image
    with raises_with_flags("Cannot tell which end is the start"):
        load("a.png", saved(image), cells="auto")


@pytest.mark.parametrize("text", ["Page 12", "Name:"])
def test_other_text_far_from_the_gates_is_ignored(load, text):
    pictured = labeled((text, text), (BLACK, BLACK), is_upward=False, out=5)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""


@pytest.mark.parametrize("name", ["words", "a lone letter"])
def test_with_the_goal_given_a_label_still_tells_the_start(load, name):
    pictured = with_labels(name, is_upward=True)
    board = load("a.png", saved(pictured.image), cells="auto", goal=np.array([2, 2]))
    assert board.cell("start") == pictured.start


def test_ends_beyond_the_range_are_not_asked_about(load):
    image = labeled("PK", (BLACK, BLACK), is_upward=True).image
    assert load("a.png", saved(image), cells="auto", range="A2:F4").shape == (3, 6)


def test_an_order_of_the_ends_that_cannot_hold_is_refused(load):
    image = labeled("●●", (GREEN, RED), is_upward=True).image
    with raises_with_flags("one end the start by its order, and the other by its color"):
        load("a.png", saved(image), cells="auto", legend="first=start,green=start")
    ImageDraw.Draw(image).ellipse((228, 192, 246, 210), BLUE)
    with raises_with_flags("the picture has 3 marks: red, blue.* green"):
        load("a.png", saved(image), cells="auto", legend="first=start")


@pytest.mark.long
@pytest.mark.parametrize("turn", [90, 270])
def test_words_may_be_turned_with_the_maze(load, turn):
    image = with_labels("words", is_upward=True).image.rotate(turn, expand=True)
    board = load("a.png", saved(image), cells="auto")
    assert (board.cell("start").col, board.cell("goal").col) == ((4, 0) if turn == 90 else (0, 4))


def test_a_labeled_gate_leads_to_a_star_in_the_middle(load):
    image = labeled(("Start", ""), (BLACK, BLACK), is_upward=True, out=1).image
    pen = ImageDraw.Draw(image)
    pen.rectangle((110, 110, 327, 111), BLACK)
    pen.text((237, 201), "★", "orange", ImageFont.truetype(shots.FONT, 26), "mm")
    board = load("a.png", saved(image), cells="auto")
    assert (board.cell("start"), board.cell("goal")) == ((4, 4), (2, 3))


def test_labels_are_not_read_where_a_pixel_is_a_cell_so_plain_dots_are_asked_about(load):
    with raises_with_flags("add --cells auto. Otherwise: Cannot tell which end is the start"):
        load("a.jpg", spoil(with_labels("words beside dots", is_upward=True).image, quality=90))


def test_arrows_outside_tell_the_start_where_a_pixel_is_a_cell(load):
    image = with_labels("red in and blue out", is_upward=True).image
    board = load("a.jpg", spoil(image, quality=90))
    assert board.cell("start").row > image.height / 2 > board.cell("goal").row


@pytest.mark.long
@pytest.mark.parametrize(
    ("labels", "colors", "out"),
    [
        (("Départ", "Arrivée"), (BLACK, BLACK), 1),
        ("☺⌂", (BLACK, BLACK), 1),
        ("→→", (BLUE, BLUE), 1),
        ("PK", (BLACK, BLACK), 0),
        ("S●", (RED, GREEN), 0),
        ("☺⚑", (BLACK, BLACK), 0),
        ("●★", (BLACK, BLACK), 0),
    ],
)
def test_ends_that_cannot_be_read_are_asked_about_and_each_answer_works(
    tmp_path, capsys, labels, colors, out
):
    pictured = labeled(labels, colors, is_upward=True, out=out)
    pictured.image.save(tmp_path / "a.png")
    command = ["route", str(tmp_path / "a.png"), "--cells", "auto", "--json"]
    assert main(command) == 2
    question = capsys.readouterr().err
    assert "which end is the start: the first, at " in question
    starts = {}
    for answer in re.search(r"Add (--.*), or else (--.*)\.$", question).groups():
        assert main(command + shlex.split(answer)) == 0
        starts[answer.split()[-1]] = tuple(json.loads(capsys.readouterr().out)["cells"][0])
    assert starts == {"first=start": pictured.goal, "second=start": pictured.start}
    assert main([*command, "--from", "1,1", "--to", "2,2"]) == 0


@pytest.mark.long
@pytest.mark.parametrize("legend", ["second=start", "first=goal", "First=goal,second=start"])
def test_a_legend_overrules_the_arrows(load, legend):
    pictured = with_labels("small red arrows", is_upward=False)
    board = load("a.png", saved(pictured.image), cells="auto", legend=legend)
    assert (board.cell("goal"), board.cell("start")) == (pictured.start, pictured.goal)


@pytest.mark.parametrize("legend", ["first=wall", "first=start,second=start"])
def test_of_the_first_and_the_second_end_one_is_the_start(load, legend):
    with raises_with_flags(f"Cannot read '{legend}' in the legend. .* the other the goal"):
        load("a.png", saved(draw(IS_WALL, GATES).image), cells="auto", legend=legend)


@pytest.mark.long
def test_a_lone_mark_is_the_goal_only_if_it_is_plain_and_red(load):
    pictured = labeled(("", "●"), (RED, RED), is_upward=True)
    assert fault_of(load("a.png", saved(pictured.image), cells="auto"), pictured) == ""
    for label, color in (("☞", RED), ("●", BLUE)):
        pictured = labeled((label, ""), (color, color), is_upward=True, size=30)
        with raises_with_flags("Cannot tell which end is the start"):
            load("a.png", saved(pictured.image), cells="auto")
