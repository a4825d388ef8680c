"""`python -m fuzz TARGET --seconds N`. It exits with 1 if any target has a fault."""

import argparse
import importlib
import logging
import multiprocessing
import os
import pkgutil
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import atheris

if TYPE_CHECKING:
    from fuzz.targets import Target

SLOWEST_SECONDS = 10
MAX_MEGABYTES = 2048
LONGEST_INPUT = 2**16
FAULTS_FOUND = 3  # an exit code that a crash of the fuzzer itself does not give
# In place of the real limit. A map that is merely large then cannot pass for a hang or a leak.
MAX_CELLS = 2**16
# Coverage is counted only in parsers, as counting slows code down.
WATCHED = ("io", "export", "grid", "board", "surveys.conditions", "generators.themes")
WATCHED += ("generators.dungeon.template", "routing.movement", "routing.movement_file", "studio")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="a target's name, or all")
    parser.add_argument("--list", action="store_true", help="name the targets")
    parser.add_argument("--seconds", type=float, default=60, help="for each target")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one saved input")
    parser.add_argument(
        "--keep", type=Path, default=Path("build/fuzz"), help="the folder for faults and corpora"
    )
    arguments = parser.parse_args()
    if not (arguments.list or arguments.replay):
        import_watched()
    from fuzz.targets import TARGETS

    if arguments.list:
        print("\n".join(TARGETS))
        return 0
    names = list(TARGETS) if arguments.targets == ["all"] else arguments.targets
    if not names or set(names) - set(TARGETS):
        parser.error(f"choose all, or from {', '.join(TARGETS)}")
    logging.getLogger("tilewright").disabled = True
    for module in ("tilewright.grid.grid", "tilewright.io.pictures.attachment"):
        vars(importlib.import_module(module))["MAX_CELLS"] = MAX_CELLS
    passed = []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            target, folder = TARGETS[name], Path(scratch).resolve()
            seeds = target.seeds(folder)
            if arguments.replay:
                with warnings.catch_warnings(action="error"):
                    target.run(arguments.replay.read_bytes(), folder)
            else:
                passed.append(
                    supervise(target, seeds, folder, arguments.keep / name, arguments.seconds)
                )
    return int(not all(passed))


def import_watched() -> None:
    """All at once, since the formats would otherwise be imported on first use, unwatched."""
    for name in ("tilewright.io", "tilewright.export"):  # writing back parses too
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)
    importlib.import_module("fuzz.targets")
    prefixes = tuple(f"tilewright.{name}" for name in WATCHED)
    for name, imported in list(sys.modules.items()):
        if name.startswith(prefixes):
            watch(imported, name)


def watch(holder: object, module: str) -> None:
    for item in list(vars(holder).values()):
        for wrapper in ("__func__", "fget", "func", "__wrapped__"):  # of methods and decorators
            item = getattr(item, wrapper, item)
        if getattr(item, "__module__", None) == module:
            if isinstance(item, type):
                watch(item, module)
            elif hasattr(item, "__code__"):
                atheris.instrument_func(item)


def supervise(
    target: "Target", seeds: list[bytes], folder: Path, kept: Path, seconds: float
) -> bool:
    """libFuzzer runs once in a process and never returns, so each target gets its own."""
    (kept / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (kept / "corpus" / f"seed-{number}").write_bytes(seed)
    context = multiprocessing.get_context("fork")
    process = context.Process(target=fuzz, args=(target, folder, kept, seconds))
    process.start()
    process.join()
    if process.exitcode not in (0, FAULTS_FOUND):
        print(f"{kept.name}: hung, crashed or ran out of memory")
        print((kept / "log").read_text(errors="replace"))
    return process.exitcode == 0


def fuzz(target: "Target", folder: Path, kept: Path, seconds: float) -> None:
    """It goes on after a fault, and reports each place that raises once."""
    runs, faults, deadline = 0, set[str](), time.monotonic() + seconds

    def attempt(content: bytes) -> None:
        nonlocal runs
        runs += 1
        try:
            target.run(content, folder)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "tilewright" in Path(frame.filename).parts]
            frame = (ours or frames)[-1]
            fault = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if fault not in faults:
                faults.add(fault)
                (kept / fault).write_bytes(content)
                print(kept / fault, "".join(traceback.format_exception(error, limit=-4)), sep="\n")
        if time.monotonic() > deadline:  # libFuzzer's own clock counts whole seconds
            print(f"{kept.name}: {runs:,} runs, {len(faults)} faults", flush=True)
            os._exit(FAULTS_FOUND if faults else 0)

    os.dup2(os.open(kept / "log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
    warnings.simplefilter("error")
    flags = [f"-timeout={SLOWEST_SECONDS}", f"-rss_limit_mb={MAX_MEGABYTES}", "-verbosity=0"]
    flags += [f"-max_len={LONGEST_INPUT}", f"-artifact_prefix={kept}{os.sep}", str(kept / "corpus")]
    atheris.Setup(["fuzz", *flags], attempt, custom_mutator=target.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    sys.exit(main())
