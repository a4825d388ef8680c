"""Whom a picture or a file is for: the game master, or the players."""

from collections.abc import Sequence
from dataclasses import dataclass

from tilewright.errors import InputError, Option, quote
from tilewright.options import Options, option
from tilewright.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class SceneOptions(Options):
    """The options that every format and every style has."""

    for_players: bool = option(False, "Show only what players may see.")
    public: str | Sequence[str] = option(
        (), "A further marker or attribute for the players. Repeat for several.", metavar="NAME"
    )

    def __post_init__(self) -> None:
        if self.public and not self.for_players:
            raise InputError(
                f"Making {quote(self.public)} public has no effect on the whole map: add ",
                Option("for_players", True),
                " for the players' version, or leave it out.",
            )

    def shown(self, scene: Scene) -> Scene:
        """The scene itself, or its players' version."""
        return scene.for_players(self.public) if self.for_players else scene
