"""`generate`, with a subcommand for each generator, and `carve`."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from tilewright import api
from tilewright.api.saving import LEVEL_MARK
from tilewright.board import Outline
from tilewright.cli.flags import NO_WRITE_FLAGS, FlagTable, Force, Outputs, WriteFlags, flags_of
from tilewright.cli.output import Destination
from tilewright.errors import InputError, count_of
from tilewright.generators import GENERATORS, Generator, find
from tilewright.generators.registry import load_plugins, seed_or_any
from tilewright.log import log
from tilewright.scene import Scene

Seed = Annotated[
    int | None, Parameter(help="One seed gives one map. Without it, one is chosen and printed.")
]


Levels = Annotated[
    int | None,
    Parameter(help="Stack this many levels. Put {level} in a picture's name for one file each."),
]


Command = Callable[..., object]


def build_app(arguments: Sequence[str] | None) -> App:
    help = "Make a new map. NAME may also be a theme's .toml file."
    return app_by_generator(App(name="generate", help=help), arguments, _command_for)


def app_by_generator(
    app: App, arguments: Sequence[str] | None, command_for: Callable[[str, Generator], Command]
) -> App:
    """Only a generator that the arguments name gets its flags built, as that takes time."""
    arguments = app.name if arguments is None else arguments
    name = arguments[1] if len(arguments) > 1 and arguments[0] in app.name else "-"
    if not name.startswith("-"):
        generator = find(name)
        app.command(command_for(name, generator), name=name, help=generator.summary)
    elif app.name[0] in arguments:
        load_plugins()
        for name, generator in GENERATORS.items():
            app.command(command_for(name, generator), name=name, help=generator.summary)
    return app


def _command_for(name: str, generator: Generator) -> Command:
    def command(
        *,
        seed: int | None = None,
        levels: int | None = None,
        output: tuple[Path, ...] = (),
        picture: WriteFlags = NO_WRITE_FLAGS,
        replaces_inputs: bool = False,
        **options: Any,
    ) -> None:
        destination = Destination(output, picture, force=replaces_inputs)
        if levels is None and any(LEVEL_MARK in path.name for path in output):
            raise InputError(f"{LEVEL_MARK} in a name is for several levels: add --levels.")
        if levels is None:
            boards = [api.generate(name, seed=seed, **options)]
        else:
            boards = api.generate_levels(name, levels, seed=seed, **options)
        if seed is None and (recipe := boards[0].recipe) is not None:
            log.info("Seed %s. Add --seed %s to get this map again.", *[recipe.seed] * 2)
        if levels is None:
            destination.deliver(Scene(boards[0]))
        else:
            destination.deliver_levels(list(map(Scene, boards)))

    flags: FlagTable = {"seed": (Seed, None)}
    if generator.dungeon is not None:
        flags["levels"] = (Levels, None)
    flags |= flags_of(generator.options)
    flags |= {"output": (Outputs, ()), "picture": (WriteFlags, NO_WRITE_FLAGS)}
    return with_flags(command, flags | force_flag(flags))


def force_flag(others: FlagTable) -> FlagTable:
    """`--force`, unless a generator has an option of that name."""
    named = Annotated[Force, Parameter(name="--force")]
    return {} if "force" in others else {"replaces_inputs": (named, False)}


def with_flags(command: Command, flags: FlagTable) -> Command:
    """Cyclopts reads the flags from the signature, so these take the place of **options."""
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


def carve(
    output: Annotated[Path, Parameter(name=("--output", "-o"), help="The GIF to write.")],
    *,
    rows: Annotated[int, Parameter(help="The room's rows.")] = 12,
    cols: Annotated[int, Parameter(help="The room's columns.")] = 18,
    cuts: Annotated[int, Parameter(help="How many notches to cut.")] = 10,
    split: Annotated[str, Parameter(help="Where a notch cuts: halfway or random.")] = "halfway",
    bays: Annotated[int, Parameter(help="How many bays to cut first.")] = 0,
    seed: Seed = None,
) -> None:
    """Show a rectangle being notched into a cave, step by step."""
    chosen = seed_or_any(seed)
    steps = Outline.rectangle(0, 0, rows, cols).carve(cuts, split=split, bays=bays, seed=chosen)
    api.save_carving(steps, output)
    log.info("Wrote %s, with seed %s.", output, chosen)
    print(f"Made {len(steps) - 1} of {count_of(cuts + bays, 'cut')}. The area is {steps[-1].area}.")
