"""`completion`: a script that teaches a shell our commands and flags."""

from collections.abc import Callable, Iterable
from typing import Literal

from cyclopts import App

Shell = Literal["bash", "zsh", "fish"]

# The script calls us back with this, for the values of a flag.
ASKS_FOR_VALUES = "__complete"


def offering(values: Iterable[str]) -> Callable[[object], list[str]]:
    """Values for the Tab key. The library checks them, with better words than the parser has."""
    return lambda context: list(values)


def command_for(whole_app: Callable[[], App]) -> Callable[[Shell], None]:
    def completion(shell: Shell, /) -> None:
        """Print the script for Tab completion. In bash: source <(tilewright completion bash)."""
        print(whole_app().generate_completion(shell=shell))

    return completion
