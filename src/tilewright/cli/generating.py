"""`generate`: a subcommand for each generator, with flags made from its options."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from cyclopts import App, Parameter

from tilewright import api
from tilewright.cli.flags import NO_PICTURE_FLAGS, Outputs, PictureFlags
from tilewright.cli.output import Destination
from tilewright.drawing import Scene
from tilewright.generators import GENERATORS, Generator
from tilewright.log import log

Seed = Annotated[
    int | None, Parameter(help="One seed gives one map. Without it, one is chosen and printed.")
]


def build_app() -> App:
    app = App(name="generate", help="Make a new map.")
    for generator in GENERATORS.values():
        app.command(_command_for(generator), name=generator.name, help=generator.summary)
    return app


def _command_for(generator: Generator) -> Callable[..., None]:
    def command(
        *,
        seed: int | None = None,
        output: tuple[Path, ...] = (),
        picture: PictureFlags = NO_PICTURE_FLAGS,
        **options: Any,
    ) -> None:
        destination = Destination(output, picture)
        board = api.generate(generator.name, seed=seed, **options)
        if seed is None and board.recipe is not None:
            log.info("Seed %s. Add --seed %s to get this map again.", *[board.recipe.seed] * 2)
        destination.deliver(Scene(board))

    types = get_type_hints(generator.options)
    flags: dict[str, tuple[Any, Any]] = {"seed": (Seed, None)}
    for field in fields(generator.options):
        explained = Parameter(help=field.metadata["help"])
        flags[field.name] = (Annotated[types[field.name], explained], field.default)
    flags |= {"output": (Outputs, ()), "picture": (PictureFlags, NO_PICTURE_FLAGS)}
    # Cyclopts reads the flags from the signature, so the options take the place of **options.
    command.__annotations__ = {name: annotation for name, (annotation, _) in flags.items()}
    command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind
            )
            for name, (kind, default) in flags.items()
        ]
    )
    return command
