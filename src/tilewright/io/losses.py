"""Names what a simple format cannot hold, so that its writer can say so."""

from collections.abc import Collection

from tilewright.board import Attachment
from tilewright.errors import Message, Option, listing
from tilewright.scene import Scene


def name_loss(what: str, names: Collection[str]) -> list[str]:
    """One loss, such as "the markers a, b"; or none if there are no names."""
    return [f"{what} {listing(names)}"] if names else []


def lost_results(scene: Scene, *, keeps_routes: bool = False) -> list[str]:
    lost = ["the route"] if scene.routes and not keeps_routes else []
    others = {"the wave's numbers": scene.wave, "the costs": scene.field, "the sight": scene.sight}
    return lost + [name for name, result in others.items() if result is not None]


def lost_extras(attachment: Attachment | None) -> list[str]:
    """What a file lacks that is written in place of the attachment."""
    return [f"{attachment.extras} of {attachment.name}"] if attachment and attachment.extras else []


def lost_structure(scene: Scene, *, keeps_attributes: Collection[str] = ()) -> list[str]:
    """What a format that holds only a table of cells loses."""
    board = scene.board
    attributes = [name for name in board.attribute_names if name not in keeps_attributes]
    layout = Message("the layout (read it with ", Option("layout", board.grid.layout), ")")
    losses = {
        layout: board.grid.is_hex,
        "the wrapping": board.grid.wrap != "none",
        "the edge rule": board.edges != "stop",
        f"the origin {board.origin}": board.origin != (0, 0),
        "the rooms": bool(board.rooms),
    }
    lost = [loss for loss, applies in losses.items() if applies]
    return lost + name_loss("the attributes", attributes)
