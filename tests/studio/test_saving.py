"""The studio loses no work, and shows players no secret."""

import io
import json
import shutil
import signal
import urllib.request

import numpy as np
import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

import tilewright as tw
from tests.support.workbooks import drawn

STROKE = {"stroke": "a", "tool": "brush", "terrain": "water", "size": 1, "points": [[80, 80]]}
UNTIL_EXPLORED = """async () => {
  const { scene } = await import("./stage.js");
  while (!(scene.isExplored && scene.overlay?.window)) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture
def vault(folder):
    """Two rooms with a secret door between, and a trap beside the start."""
    board = tw.Board(tw.Grid(5, 9))
    with board.edit() as edit:
        edit.paint("wall", np.ones(board.shape, bool))
        edit.paint("open", [(row, col) for row in (1, 2, 3) for col in (1, 2, 3, 5, 6, 7)])
        edit.paint("open", (2, 4))
        edit.paint("secret_door", (2, 4))
        edit.paint("trap", (1, 3))
        edit.paint("stairs_up", (3, 1))
        edit.mark("start", (2, 2))
        edit.mark("goal", (1, 1))
    tw.save(board, folder / "vault.twmap")
    return board


def export(visitor, extension, *, for_players):
    page = visitor.page
    page.click("#export")
    page.set_checked("#for-players", for_players)
    page.select_option("#save-format", extension)
    page.click("#save-now")


@pytest.mark.long
def test_a_players_export_has_no_secret_or_route_and_the_open_map_keeps_its_name(
    launch, visit, folder, vault
):
    visitor = visit(launch("vault.twmap"))
    visitor.page.get_by_role("tab", name="Route").click()
    visitor.sees("#trip-words", "Cost")
    for extension in (".twmap", ".json"):
        export(visitor, extension, for_players=True)
        visitor.sees("#notices", f"Saved vault-players{extension}")
        assert tw.load(folder / f"vault-players{extension}") == tw.players_version(vault)
    assert json.loads((folder / "vault-players.json").read_text())["routes"] == []
    expect(visitor.page.locator("#name")).to_have_text("vault.twmap")
    export(visitor, ".json", for_players=False)
    visitor.sees("#notices", "Saved vault.json")
    assert len(json.loads((folder / "vault.json").read_text())["routes"]) == 1


def test_the_players_version_never_replaces_the_open_maps_file(launch, call, folder, vault):
    caller = call(launch("vault.twmap"))
    caller.send("save", name="vault.twmap", for_players=True, is_sure=True)
    assert "destroy its secrets" in caller.next("error", "done")["words"]
    assert tw.load(folder / "vault.twmap") == vault


@pytest.mark.long
def test_exploring_looks_as_it_would_without_the_secrets(launch, visit, folder, vault):
    tw.save(vault, folder / "plain.twmap", for_players=True)
    pictures = []
    for name in ("vault.twmap", "plain.twmap"):
        visitor = visit(launch(name))
        visitor.page.get_by_role("tab", name="Explore").click()
        visitor.sees("#token-facts", "Steps: 0")
        visitor.page.evaluate(UNTIL_EXPLORED)
        visitor.settle()
        pictures.append(Image.open(io.BytesIO(visitor.page.locator("#map").screenshot())))
    assert len(pictures[0].getcolors(2**24)) > 20
    assert pictures[0].tobytes() == pictures[1].tobytes()


@pytest.mark.long
def test_saving_from_within_a_field_saves_what_was_typed(launch, visit, folder):
    visitor = visit(launch())
    page = visitor.page
    page.get_by_role("tab", name="Inspect").click()
    page.mouse.click(*visitor.on_screen((80, 48)))
    page.fill("#attribute-name", "name")
    page.fill("#attribute-value", "Ash")
    page.keyboard.press("Control+s")
    visitor.sees("#notices", "Saved")
    assert tw.load(folder / "field.twmap").cell("Ash") == (1, 2)
    page.get_by_label("Dismiss").click()
    page.locator("#attributes input").click()
    page.keyboard.press("End")
    page.keyboard.type("ford")
    page.keyboard.press("Control+s")
    visitor.sees("#notices", "Saved")
    assert tw.load(folder / "field.twmap").cell("Ashford") == (1, 2)


def test_work_that_was_undone_does_not_hide_a_newer_file(launch, call, folder):
    caller = call(server := launch())
    caller.save("field.twmap")
    caller.send("stroke", **STROKE)
    caller.next("state", isUnsaved=True)
    caller.send("undo")
    caller.next("state", isUnsaved=False, canRedo=True)
    server.stop(signal.SIGKILL)
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "field.twmap")
    caller = call(launch())
    assert (caller.hello["greeting"], caller.board["rows"]) == ("", 2)


def test_real_work_over_a_changed_file_asks(launch, call, folder):
    caller = call(server := launch())
    caller.send("stroke", **STROKE)
    caller.next("state", isUnsaved=True)
    server.stop(signal.SIGKILL)
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "field.twmap")
    with launch().socket() as socket:
        hello, question, board = (json.loads(socket.recv(60)) for _ in range(3))
        assert ("recovered" in hello["greeting"], board["rows"]) == (True, 9)
        assert "changed by another program" in question["words"]
        socket.send(json.dumps(question["order"]))
        while (message := json.loads(socket.recv(60)))["type"] != "board":
            pass
    assert message["rows"] == 2


def test_a_recovered_workbook_keeps_its_sheets(launch, call, folder):
    book = drawn().parent
    book.create_sheet("Notes")["A1"] = "Due on Friday"
    book.save(folder / "maze.xlsx")
    caller = call(server := launch("maze.xlsx"))
    caller.send("stroke", **STROKE | {"points": [[48, 80]]})
    caller.next("state", isUnsaved=True)
    server.stop(signal.SIGKILL)
    caller = call(launch("maze.xlsx"))
    caller.send("save", name="maze.xlsx", is_sure=True)
    caller.next("state", isUnsaved=False)
    assert openpyxl.load_workbook(folder / "maze.xlsx")["Notes"]["A1"].value == "Due on Friday"
    assert "water" in tw.load(folder / "maze.xlsx").layers()


def test_a_dropped_tiled_map_is_recovered_and_exported_with_its_tiles(launch, call, folder, corpus):
    caller = call(server := launch())
    (desert,) = corpus.glob("tiled/**/desert.tmx")
    for name in ("desert.tsx", "tmw_desert_spacing.png", "desert.tmx"):
        address = f"{server.origin}/api/upload?name={name}&token={server.token}"
        content, origin = (desert.parent / name).read_bytes(), {"Origin": server.origin}
        with urllib.request.urlopen(urllib.request.Request(address, content, origin)) as reply:
            kept = reply.read().decode()
    caller.send("open", name=kept)
    caller.next("done")
    caller.save("first.tmx")
    server.stop()
    caller = call(server := launch())
    assert "tiles" in caller.board["styles"]
    caller.save("second.tmx")
    server.stop()
    shutil.rmtree(folder / ".tilewright-studio")
    for name in ("first.tmx", "second.tmx"):
        assert tw.render(tw.load(folder / name)) == tw.render(tw.load(desert))
