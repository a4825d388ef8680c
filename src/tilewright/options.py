"""Options of generators, formats and styles.

Each of those has a frozen dataclass of `option` fields. That one declaration gives the keywords in
Python, the flags of the command line, and the studio's forms for generating and exporting.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

Value = TypeVar("Value")


def option(
    default: Value, help: str, choices: Iterable[str] = (), *, metavar: str | None = None
) -> Value:
    """A field of an options dataclass, with the sentence that explains it to users.

    `choices` are for a form or a shell to offer. The dataclass still checks its own values.
    """
    metadata = {"help": help, "choices": tuple(choices), "metavar": metavar}
    return field(default=default, metadata=metadata)


def defaults_of(kind: type[Any]) -> dict[str, Any]:
    """The options that users may give. Fields that were not made by `option` are internal."""
    return {each.name: each.default for each in fields(kind) if "help" in each.metadata}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of the options of formats and styles, several of which may serve one call."""

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Takes its own options from the keywords, and passes over the rest."""
        return cls(**{name: keywords[name] for name in defaults_of(cls) if name in keywords})
