"""Options of generators, formats and styles.

Each of those has a frozen dataclass of `option` fields. That one declaration gives the keywords in
Python, the flags of the command line, and the fields of the studio's forms.
"""

from collections.abc import Iterable, Mapping
from dataclasses import field, fields
from typing import Any, TypeVar

Value = TypeVar("Value")


def option(default: Value, help: str, choices: Iterable[str] = ()) -> Value:
    """A field of an options dataclass, with the sentence that explains it to users.

    `choices` are for a form or a shell to offer. The dataclass still checks its own values.
    """
    return field(default=default, metadata={"help": help, "choices": tuple(choices)})


def names_of(kind: type[Any]) -> list[str]:
    return [each.name for each in fields(kind)]


def take(kind: type[Value], keywords: Mapping[str, Any]) -> Value:
    """An options dataclass, from those of the keywords that are its fields."""
    return kind(**{name: keywords[name] for name in names_of(kind) if name in keywords})
