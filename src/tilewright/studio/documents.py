"""Opening and saving for the page: the reader's options, and its questions as choices."""

import re
import shlex
from contextlib import suppress

from tilewright.formats import FORMATS, ReadOptions
from tilewright.studio.messages import Json, Message

READING_FLAGS = ("wall", "legend", "range", "sheet", "layout")
# A flag and its argument as a message spells them, quoted as for a shell.
SUGGESTION = re.compile(rf"""--({"|".join(READING_FLAGS)})[ =]((?:'[^']*'|"'"|[^\s'])+)""")
NO_ARGUMENTS = ("with", "if", "to", "or", "and", "would")
WRITTEN = [{"name": item.name, "extension": item.extensions[0]} for item in FORMATS if item.write]


def read_options(message: Message) -> ReadOptions:
    given = {key: str(value) for key, value in message.table("options").items() if value != ""}
    return ReadOptions.of(**{flag: given[flag] for flag in READING_FLAGS if flag in given})


def choices_in(refusal: str) -> list[Json]:
    """The flags that a reader's message offers, for the page to show as buttons."""
    choices = []
    for flag, spelled in SUGGESTION.findall(refusal):
        argument = spelled if len(spelled) == 1 else spelled.removesuffix(",").removesuffix(".")
        with suppress(ValueError, IndexError):
            if argument not in NO_ARGUMENTS:
                choices.append({"flag": flag, "value": shlex.split(argument)[0]})
    return choices
