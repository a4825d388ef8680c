"""`survey`: a subcommand for each generator, as for `generate`."""

import inspect
import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, Group, Parameter

from tilewright.cli.flags import WRITING, AsJson, FlagTable, flags_of, offering
from tilewright.cli.generating import (
    Command,
    app_by_generator,
    force_flag,
    with_flags,
)
from tilewright.cli.output import ExitCode, progress_bar
from tilewright.cli.trips import MovementName
from tilewright.drawing import STYLES
from tilewright.errors import InputError, count_of, quote
from tilewright.files import allow_replacing_inputs
from tilewright.generators import Generator
from tilewright.log import log
from tilewright.surveys.measures import MEASURES

if TYPE_CHECKING:
    from tilewright.surveys.report import Survey

SURVEYING = Group("Surveying", sort_key=0)
SECONDS_BETWEEN_LINES = 10
BARS = " ▁▂▃▄▅▆▇█"
BEST_LISTED = 12


def _flag(help: str, metavar: str | None = None, **settings: Any) -> Parameter:
    return Parameter(help=help, metavar=metavar, show_default=False, **settings)


@Parameter(name="*", group=SURVEYING)
@dataclass(frozen=True, kw_only=True)
class SurveyFlags:
    seeds: Annotated[str, _flag("From the first up to the last, which is left out.", "0:1000")]
    where: Annotated[
        tuple[str, ...],
        _flag(
            f"Keep maps with, say, 'loops>=2'. The measures are {', '.join(MEASURES)}.",
            "CONDITION",
        ),
    ] = ()
    rank: Annotated[
        tuple[str, ...],
        _flag(
            "Put the highest first, or with - the lowest: loops,-dead_ends. By default the best "
            "have the most route_steps.",
            "MEASURES",
            allow_leading_hyphen=True,
            completer=offering(MEASURES),
        ),
    ] = ()
    best: Annotated[int, Parameter(help="How many maps the contact sheet shows.")] = 12
    movement: MovementName = None
    workers: Annotated[int | None, _flag("Processes. By default, one for each core.")] = None
    scheduler: Annotated[str | None, _flag("Run on this Dask cluster.", "ADDRESS")] = None
    restart: Annotated[bool, _flag("Do not resume an interrupted survey.")] = False
    as_json: AsJson = False


@Parameter(name="*", group=WRITING)
@dataclass(frozen=True, kw_only=True)
class SurveyOutputs:
    output: Annotated[
        tuple[Path, ...],
        _flag("A .csv or .tsv table, or a .png of the best.", "FILE", name=("--output", "-o")),
    ] = ()
    histograms: Annotated[Path | None, _flag("A .png of each measure's spread.", "FILE")] = None
    maps: Annotated[
        Path | None, _flag("Save every kept map: in a folder, or as maps/{seed}.png.", "PATH")
    ] = None
    style: Annotated[str | None, _flag("The style of pictures.", completer=offering(STYLES))] = None
    scale: Annotated[float, Parameter(help="Enlarge or shrink the maps in pictures.")] = 1

    def keywords(self) -> dict[str, Any]:
        keywords = asdict(self)
        for path in keywords.pop("output"):
            kind = "sheet" if path.suffix.lower() == ".png" else "table"
            if keywords.setdefault(kind, path) != path:
                raise InputError(
                    f"{keywords[kind]} and {path} would both be the {kind}. Give one table and one "
                    ".png, and use --histograms or --maps for the rest."
                )
        return keywords


NO_OUTPUTS = SurveyOutputs()


def build_app(arguments: Sequence[str] | None) -> App:
    help = "Generate and measure many maps, and keep the best."
    return app_by_generator(App(name="survey", help=help), arguments, _command_for)


def _command_for(name: str, generator: Generator) -> Command:
    def command(
        *,
        surveying: SurveyFlags,
        outputs: SurveyOutputs = NO_OUTPUTS,
        replaces_inputs: bool = False,
        **options: Any,
    ) -> ExitCode:
        from tilewright.surveys.run import survey

        if replaces_inputs:
            allow_replacing_inputs()
        keywords = outputs.keywords()
        written = [keywords.get(kind) for kind in ("table", "sheet", "histograms", "maps")]
        try:
            with _progress() as progress:
                found = survey(
                    name,
                    _read_seeds(surveying.seeds),
                    where=surveying.where,
                    rank=surveying.rank,
                    best=surveying.best,
                    movement=surveying.movement or "standard",
                    workers=surveying.workers,
                    scheduler=surveying.scheduler,
                    restart=surveying.restart,
                    keep_rows=False,
                    progress=progress,
                    **keywords,
                    **options,
                )
        except KeyboardInterrupt:
            if any(written):
                log.info("Interrupted. The same command, without --restart, goes on from here.")
            raise
        if not found.kept:
            written.pop()  # no map was saved
        if any(written):
            log.info("Wrote %s.", ", ".join(map(str, filter(None, written))))
        print(json.dumps(_survey_json(found)) if surveying.as_json else "\n".join(_summary(found)))
        return ExitCode.ANSWER_IS_NO if found.failed == found.seeds else ExitCode.DONE

    flags: FlagTable = {
        "surveying": (SurveyFlags, inspect.Parameter.empty),
        "outputs": (SurveyOutputs, NO_OUTPUTS),
    }
    flags |= flags_of(generator.options)
    return with_flags(command, flags | force_flag(flags))


def _read_seeds(text: str) -> Sequence[int]:
    if re.fullmatch(r"[0-9]{1,20}(,[0-9]{1,20})+", text):
        return list(map(int, text.split(",")))
    ends = re.fullmatch(r"\s*([0-9]{0,20}):([0-9]{1,20})\s*", text)
    if ends is None or int(ends[1] or 0) >= int(ends[2]):
        raise InputError(
            f"--seeds cannot be {quote(text)}: give the first and one past the last, as in 0:1000, "
            "or list several, as in 3,14,15."
        )
    return range(int(ends[1] or 0), int(ends[2]))


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line now and then."""
    logged_at = time.monotonic()
    with progress_bar("Surveying") as bar:

        def report(done: int, total: int) -> None:
            nonlocal logged_at
            bar(done, total)
            if not sys.stderr.isatty() and time.monotonic() - logged_at >= SECONDS_BETWEEN_LINES:
                logged_at = time.monotonic()
                log.info("%s of %s.", f"{done:,}", count_of(total, "seed"))

        yield report


def _survey_json(found: "Survey") -> dict[str, Any]:
    return {key: value for key, value in asdict(found).items() if key != "rows"}


def _summary(found: "Survey") -> Iterator[str]:
    from tilewright.surveys.report import number_text

    width = max(map(len, found.histograms), default=0)
    if found.histograms:
        yield f"{'':{width}} {'least':>8} {'mean':>8} {'most':>8}"
    for name, each in found.histograms.items():
        numbers = (f"{number_text(value):>8}" for value in (each.lowest, each.mean, each.highest))
        heights = (-(-count * (len(BARS) - 1) // max(each.counts)) for count in each.counts)
        bars = "".join(BARS[height] for height in heights) if len(each.counts) > 1 else ""
        yield f"{name:{width}} {' '.join(numbers)}  {bars}".rstrip()
    yield f"Kept {found.kept:,} of {count_of(found.seeds, 'seed')}."
    if found.best:
        yield f"The best: {', '.join(str(row['seed']) for row in found.best[:BEST_LISTED])}."
    if found.failed:
        yield f"{count_of(found.failed, 'seed')} failed. The first was {found.first_failure}"
