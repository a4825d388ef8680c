import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from


def is_unit_at(visitor, point):
    """Whether the page's canvas has the first unit's blue just beside a point of the plan."""
    visitor.settle()
    red, _, blue, _ = visitor.page.evaluate(
        """([x, y]) => {
          const map = document.getElementById("map");
          const { left, top } = map.getBoundingClientRect();
          return [...map.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        visitor.on_screen((point[0] - 10, point[1])),
    )
    return blue > 2 * red


@pytest.mark.long
def test_a_saved_plan_plays_and_follows_edits(folder, launch, visit):
    board = tw.Board(tw.Grid(3, 7))
    tw.save(
        board,
        folder / "plan.json",
        tw.plan(board, [(1, 0), (0, 6)], [(1, 6), (0, 6)], movement=FOUR_WAY),
    )
    at = tw.lay_out(board, frame=False).center
    page = (visitor := visit(launch("plan.json"))).page
    visitor.sees("#trip-words", "Plan: 2 units home in 6 ticks")
    visitor.sees("#player-moment", "Tick 0 of 6: 1 home")
    assert (page.input_value("#units"), page.input_value("#diagonals")) == ("2", "never")
    assert is_unit_at(visitor, at((1, 0)))
    page.click("#player-next")
    visitor.sees("#player-moment", "Tick 1 of 6")
    assert is_unit_at(visitor, at((1, 1)))
    assert not is_unit_at(visitor, at((1, 0)))
    page.click("#player-play")
    visitor.sees("#player-moment", "Tick 6 of 6: 2 home")
    visitor.paint("wall", at((0, 3)), at((2, 3)))
    visitor.sees("#trip-words", "unit 0 at (1, 0) is walled off")


def test_a_gathering_is_worked_out_and_exported(folder, launch, call):
    tw.save(board_from("U..R/...B", U="U", R="Res", B="B"), folder / "camp.twmap")
    caller = call(launch("camp.twmap"))
    caller.send("trip", shown="gathering", movement="king", diagonals="")
    assert caller.next("moves", units=1)["doneAt"] == [4, 6, 8]
    caller.send("save", name="camp.json", with_results=True)
    caller.next("done")
    assert tw.load(folder / "camp.json").source.moves.deliveries == (3,)
    caller.send("trip", shown="plan", movement="king", diagonals="", units=5)
    assert caller.next("moves", kind="plan")["units"] == 5
