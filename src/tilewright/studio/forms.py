"""Each generator's options as a form, and a filled-in form as a command and as Python."""

from dataclasses import fields
from typing import get_args, get_type_hints

from tilewright.errors import for_shell
from tilewright.generators import GENERATORS
from tilewright.generators.registry import load_plugins
from tilewright.generators.themes import STANDARD_THEMES
from tilewright.studio.messages import Json

KINDS = {bool: "flag", int: "whole", float: "number"}


def forms() -> list[Json]:
    load_plugins()
    return [
        {
            "name": name,
            "summary": generator.summary,
            "isTheme": name in STANDARD_THEMES,
            "fields": _fields(generator.options),
        }
        for name, generator in GENERATORS.items()
    ]


def _fields(options: type) -> list[Json]:
    hints = get_type_hints(options)
    return [
        {
            "name": field.name,
            "kind": next(
                (
                    KINDS[kind]
                    for kind in get_args(hints[field.name]) or [hints[field.name]]
                    if kind in KINDS
                ),
                "text",
            ),
            "usual": field.default,
            "help": field.metadata["help"],
            "choices": field.metadata.get("choices", ()),
        }
        for field in fields(options)
    ]


def recipe_in_code(name: str, seed: int, options: Json) -> Json:
    """Options at their defaults are left out."""
    usual = {field.name: field.default for field in fields(GENERATORS[name].options)}
    given = {"seed": seed} | {
        key: value for key, value in options.items() if value != usual.get(key)
    }
    words = ["tilewright", "generate", name]
    for key, value in given.items():
        flag = key.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += (
                [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]
            )
    keywords = ", ".join(f"{key}={value!r}" for key, value in given.items())
    return {
        "command": " ".join(map(for_shell, words)),
        "python": f"tw.generate({name!r}, {keywords})",
    }
