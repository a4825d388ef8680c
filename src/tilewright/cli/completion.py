"""`completion`: a script that teaches a shell our commands and flags."""

from collections.abc import Callable
from typing import Literal

from cyclopts import App

Shell = Literal["bash", "zsh", "fish"]


def command_for(whole_app: Callable[[], App]) -> Callable[[Shell], None]:
    def completion(shell: Shell, /) -> None:
        """Print the script for Tab completion. In bash: source <(tilewright completion bash)."""
        print(whole_app().generate_completion(shell=shell))

    return completion
