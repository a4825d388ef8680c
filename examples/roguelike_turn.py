"""A few turns of a roguelike, with no window: sight, a door opening, and monsters on the move."""

import tilewright as tw

TORCH_RADIUS = 8
# Monsters cannot work a handle.
BEAST = tw.Movement(terrain_costs={"door": tw.IMPASSABLE}, name="beast")


def dungeon() -> tw.Board:
    grid = tw.Grid(rows=7, cols=19)
    board = tw.Board(grid)
    with board.edit() as edit:
        edit.paint("wall", board.masks("open") != 0)
        edit.paint("open", tw.Outline.rectangle(1, 1, 5, 5).cells)
        edit.paint("open", tw.Outline.rectangle(1, 7, 5, 11).cells)
        edit.erase("wall", (3, 6))
        edit.paint("door", (3, 6))
        edit.mark("@", (3, 5))
        edit.mark("orc", [(3, 12), (3, 13)])
        edit.mark("rat", (2, 8))
    return board


def open_door(board: tw.Board, door: tuple[int, int]) -> None:
    with board.edit() as edit:
        edit.erase("door", door)
        edit.paint("open_door", door)


def move_monsters(board: tw.Board, router: tw.Router) -> None:
    """Orcs chase and rats flee. One field serves every monster of a kind."""
    chase = router.field("@", toward=True)
    for kind, field in (("orc", chase), ("rat", chase.flee())):
        for monster in board.markers[kind]:
            step = field.step(monster, avoid=["@", "orc", "rat"])
            if step is not None:
                with board.edit() as edit:
                    edit.move(kind, step, origin=monster)


def show(board: tw.Board) -> None:
    sight = tw.visible(board, "@", TORCH_RADIUS)
    in_view = [kind for kind in ("orc", "rat") for cell in board.markers[kind] if cell in sight]
    print(tw.render_text(board, sight))
    print(f"You see: {', '.join(in_view) or 'no one'}.\n")


if __name__ == "__main__":
    level = dungeon()
    monsters = tw.Router(level, BEAST)
    move_monsters(level, monsters)  # they have no way to the player yet
    show(level)
    open_door(level, (3, 6))
    for _ in range(3):
        move_monsters(level, monsters)
    show(level)
