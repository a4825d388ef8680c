"""Opening and saving for the page: the reader's options, and its questions as choices."""

from tilewright.api.formats import FORMATS
from tilewright.errors import InputError, message_of
from tilewright.io.format import ReadOptions
from tilewright.studio.messages import Json, Message

READING_FLAGS = ("wall", "legend", "range", "sheet", "layout")
WRITTEN = [{"name": item.name, "extension": item.extensions[0]} for item in FORMATS if item.write]


def read_options(message: Message) -> ReadOptions:
    given = {key: str(value) for key, value in message.table("options").items() if value != ""}
    return ReadOptions.of(**{flag: given[flag] for flag in READING_FLAGS if flag in given})


def choices_of(refusal: InputError) -> list[Json]:
    """The options that a reader offers, for the page to show as buttons."""
    offered = message_of(refusal).options
    return [
        {"flag": name, "value": value}
        for name, value in offered
        if name in READING_FLAGS and value is not None
    ]
