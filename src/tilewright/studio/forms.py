"""What the page's forms offer, from the registries, and messages in the terms of those forms."""

import re
from collections.abc import Callable, Container
from dataclasses import fields
from typing import get_args, get_type_hints

from tilewright.api.formats import FORMATS, Format
from tilewright.board import ICONS, Recipe
from tilewright.board.furniture import PIECES
from tilewright.drawing import PictureOptions
from tilewright.editor.document import is_answerable
from tilewright.errors import InputError, Message, Option, message_of
from tilewright.generators import GENERATORS
from tilewright.generators.registry import load_plugins
from tilewright.generators.themes import STANDARD_THEMES
from tilewright.io import questions
from tilewright.options import defaults_of
from tilewright.routing import MOVEMENTS
from tilewright.studio.messages import Json

FIELD_KINDS = {bool: "flag", int: "whole", float: "number"}
# Of the options of pictures, the page sets the rest by what it shows.
PICTURE_FIELDS = ("scale", "frame", "numbers", "hex_numbers", "borders")
# Of a world's options, a sketch decides the rest.
FINISH_FIELDS = ("towns", "countries", "sites", "players", "climate", "wind", "rivers", "names")
# The page's own words for the options that it does not label by their names.
LABELS = {
    "for_players": "For the players",
    "public": "Also show",
    "tileset": "Your tiles",
    "vtt": "Grid for a tabletop",
    "numbers": "Row and col in each cell",
    "borders": "Countries' borders",
    "inch": "One inch to a cell",
    "live": "Recompute the wave",
}
# The library's advice that the page has no control for, and what to do there instead.
ADVICE = {
    r"(Find|Trace) it on the players' version.*": "Under Route, choose the movement Walker, and "
    "ends that the players can see. Or export without the route, or not for the players.",
    r"Put the marker 'start' there": "With the Marker tool, put the Start there",
}


def catalog() -> Json:
    load_plugins()
    return {
        "generators": [
            {
                "name": name,
                "summary": generator.summary,
                "isTheme": name in STANDARD_THEMES,
                "fields": _form_fields(generator.options, defaults_of(generator.options)),
            }
            for name, generator in GENERATORS.items()
        ],
        "finishFields": _form_fields(GENERATORS["world"].options, FINISH_FIELDS),
        "movements": list(MOVEMENTS),
        "furniture": list(PIECES),
        "icons": ICONS,
        "formats": [
            {
                "name": each.name,
                "extension": each.extensions[0],
                "showsFog": each.shows_fog,
                "fields": _form_fields(each.options_class, own_options(each)),
            }
            for each in FORMATS
            if each.write
        ],
    }


def own_options(writer: Format) -> list[str]:
    """The options of a format that the page may set. A map of tiles has a scale, but no frame."""
    shared = defaults_of(PictureOptions).keys() - set(
        PICTURE_FIELDS[: None if writer.shows_fog else 1]
    )
    return [name for name in defaults_of(writer.options_class) if name not in shared]


def _form_fields(options: type, names: Container[str]) -> list[Json]:
    hints = get_type_hints(options)

    def kind_of(name: str) -> str:
        types = get_args(hints[name]) or [hints[name]]
        return next((FIELD_KINDS[each] for each in types if each in FIELD_KINDS), "text")

    return [
        {
            "name": field.name,
            "label": _label(field.name),
            "kind": kind_of(field.name),
            "default": field.default,
            "help": field.metadata["help"],
            "choices": field.metadata["choices"],
        }
        for field in fields(options)
        if field.name in names
    ]


def _label(option: str) -> str:
    return LABELS.get(option) or option.replace("_", " ").capitalize()


def code_for(recipe: Recipe, as_flag: Callable[[Option], str]) -> Json | None:
    """The command and the Python that make a map. Options at their defaults are left out."""
    if recipe.generator not in GENERATORS:
        return None
    defaults = defaults_of(GENERATORS[recipe.generator].options)
    given = [Option("seed", recipe.seed)]
    given += (Option(*item) for item in recipe.options.items() if item[1] != defaults.get(item[0]))
    keywords = ", ".join(f"{name}={value!r}" for name, value in given)
    return {
        "command": " ".join(["tilewright generate", recipe.generator, *map(as_flag, given)]),
        "python": f"tw.generate({recipe.generator!r}, {keywords})",
    }


def for_page(text: str) -> str:
    """A message, with each option that it mentions worded as a field of a form."""

    def as_field(option: Option) -> str:
        label = _label(option.name)
        return label if option.value in (None, True) else f"{label} “{option.value}”"

    worded = Message(text).worded(as_field)
    for pattern, advice in ADVICE.items():
        worded = re.sub(pattern, advice, worded)
    return worded


def answers_to(refusal: InputError) -> Json:
    """Whether a reading option could open the file, and the fields that each button sets."""
    answers = dict.fromkeys(map(tuple, questions.answers_in(message_of(refusal))))
    return {"isAnswerable": is_answerable(refusal), "choices": list(map(dict, answers))}
