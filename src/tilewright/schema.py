"""Checks parsed JSON or TOML against a msgspec type, with errors that a user can act on.

Import it only where such data is read, as msgspec adds to the time of start-up.
"""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from tilewright.errors import InputError, count_of, quote, unknown_name

Value = TypeVar("Value")

# msgspec ends its message with the path to the value, as in " - at `$.rooms[0].name`".
PATH = re.compile(r" - at (?:`key` in )?`\$(.*)`$")
STEP = re.compile(r"\.([^.\[]+)|\[(\d+|\.\.\.)\]")
MISSING = re.compile(r"Object missing required field `(.*)`")
LONGEST_PROBLEM = 200
# Its names of types, as they are said to users. An optional value is simply left out.
TYPES = re.compile(r"`([a-z |]+)`")
TYPES_IN_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def convert(data: object, kind: type[Value], *, fix: str, strict: bool = True) -> Value:
    """`data` as a `kind`, or an InputError that names the value and its place, and ends in `fix`.

    Without `strict`, text is converted to the numbers and booleans that `kind` asks for.
    """
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        message = str(error)
    except RecursionError:
        raise InputError(f"The values are nested too deeply. {fix}") from None
    except UnicodeEncodeError as error:
        # JSON can spell half of a UTF-16 pair, which msgspec cannot compare with a key or a choice.
        raise InputError(f"{quote(error.object)} is not valid Unicode. {fix}") from None
    problem, path, *_ = *PATH.split(message), ""
    value, expected = _follow(path, data, inspect.type_info(kind))
    place = path.removeprefix(".")
    if isinstance(value, dict) and isinstance(expected, inspect.StructType):
        keys = [field.encode_name for field in expected.fields]
        unknown = [key for key in value if key not in (*keys, expected.tag_field)]
        if unknown and expected.forbid_unknown_fields:
            raise InputError(
                f"{place}: " if place else "", *unknown_name("key", unknown[0], keys).args
            )
    if missing := MISSING.fullmatch(problem):
        raise InputError(f"{place}: " if place else "", f"The key {missing[1]} is missing. {fix}")
    subject = place or "The value"
    # A table is not the wrong value if the fault lies within it.
    is_within = "[...]" in path or "`key` in" in message or problem.startswith("Object ")
    if not is_within:
        subject += f" is {_name_value(value)}"
        problem = problem.partition(", got ")[0]
    if problem.startswith("Expected"):
        problem = TYPES.sub(_types_in_words, problem)
    raise InputError(f"{subject}: {problem[:LONGEST_PROBLEM].replace('`', '')}. {fix}")


def _types_in_words(match: re.Match[str]) -> str:
    names = [name for name in match[1].split(" | ") if name != "null"] or ["null"]
    return " or ".join(TYPES_IN_WORDS.get(name, name) for name in names)


def _name_value(value: object) -> str:
    if isinstance(value, dict):
        return f"a table with {count_of(len(value), 'key')}"
    if isinstance(value, list) and quote(value).endswith("..."):
        return f"a list of {count_of(len(value), 'item')}"
    return quote(value)


def _follow(path: str, value: Any, kind: inspect.Type | None) -> tuple[Any, inspect.Type | None]:
    """The value at a path, and its type if that is known. A path does not name a dict's keys."""
    for key, index in STEP.findall(path):
        if key and isinstance(value, dict) and key in value:
            types = {field.encode_name: field.type for field in getattr(kind, "fields", ())}
            value, kind = value[key], types.get(key)
        elif index.isdigit() and isinstance(value, list | tuple):
            value, kind = value[int(index)], getattr(kind, "item_type", None)
        else:
            return value, None
        while isinstance(kind, inspect.Metadata | inspect.UnionType):
            kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    return value, kind
