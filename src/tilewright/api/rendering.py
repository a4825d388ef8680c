"""Pictures and text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tilewright.api.arguments import Result, require_board
from tilewright.board import Board, Source
from tilewright.errors import require_choice
from tilewright.showing import Shown

if TYPE_CHECKING:
    from PIL.Image import Image

    from tilewright.drawing.options import PixelWindow
    from tilewright.drawing.picture import Picture


def render(
    board: Board, *results: Result, window: "PixelWindow | None" = None, **options: Any
) -> "Image":
    """A picture of a board, with any routes, a wave or a field, and a sight over it.

    `style` is "atlas", "ink", "plain" or a Tiled map's own "tiles", and by default suits the board.
    `sheets` names a folder of your own sprite sheets, and `pitch` overrides the one found there.
    `frame=False` leaves out the title, rulers and legend. `numbers` writes each cell's row and col
    in it. `for_players` draws the `players_version`, with whatever else is `public`. `window` is
    the (left, top, right, bottom) to draw, in pixels of the whole picture.

    >>> render(generate("scatter", seed=7), frame=False).size
    (465, 546)
    """
    return lay_out(board, *results, **options).draw(window)


def lay_out(board: Board, *results: Result, **options: Any) -> "Picture":
    """The picture of `render`, not yet drawn: its size, its cells' places, and any window of it."""
    from tilewright import drawing
    from tilewright.drawing.options import keyword_names
    from tilewright.scene import Scene

    for name in options:  # the other two are for a picture that is drawn at once
        require_choice("option", name, sorted(keyword_names() - {"window", "progress"}))
    scene = Scene.of(require_board(board), results)
    return drawing.lay_out(scene, drawing.PictureOptions.from_keywords(options))


def render_text(
    board: Board, *results: Result, color: bool = False, width: int | None = None
) -> str:
    """A board and its results as text, with ANSI colors if asked, shrunk to fit any `width`.

    >>> from tilewright import Board, Grid
    >>> field = Board(Grid(1, 4))
    >>> print(render_text(field, route(field, (0, 0), (0, 2))))
    S * G .
    """
    from tilewright import drawing
    from tilewright.scene import Scene

    scene = Scene.of(require_board(board), results)
    return drawing.draw_text(scene, color=color, width=width)


def players_version(board: Board, *, public: str | Sequence[str] = ()) -> Board:
    """A new board with only what players may see. `public` names more markers and attributes.

    >>> level = generate("rogue", seed=1)
    >>> sorted(players_version(level, public="gold").markers)
    ['goal', 'gold', 'start']
    """
    from tilewright.scene.players import ALL_SECRETS, players_view

    seen = players_view(require_board(board), public).board
    if board.source is not None:  # so that it is never saved over the whole map
        seen.source = Source(whole_path=board.source.whole_path, unread=ALL_SECRETS)
    return seen


def _preview(shown: Any) -> bytes | None:
    from tilewright.drawing.registry import preview

    return preview(shown.grid, shown._backdrop(), None if isinstance(shown, Board) else shown)


Shown._painter = _preview
