"""The studio loses no work, and shows players no secret."""

import io
import json
import shutil
import signal
import urllib.request
from itertools import count, islice

import numpy as np
import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

import tilewright as tw
from tests.support.tiled import layer, tmx
from tests.support.workbooks import drawn

STROKE = {"stroke": "a", "tool": "brush", "terrain": "water", "size": 1, "points": [[80, 80]]}
UNTIL_EXPLORED = """async () => {
  const { scene } = await import("./stage.js");
  while (!(scene.isPrivate && scene.overlay?.window)) await new Promise(requestAnimationFrame);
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


def export(user, extension, *, for_players):
    page = user.page
    page.click("#export")
    page.set_checked("#for-players", for_players)
    page.select_option("#save-format", extension)
    page.click("#save-now")


@pytest.mark.long
def test_a_players_export_has_no_secret_or_route_and_the_open_map_keeps_its_name(
    launch, visit, folder, vault
):
    user = visit(launch("vault.twmap"))
    user.page.get_by_role("tab", name="Route").click()
    user.sees("#trip-words", "Cost")
    for extension in (".twmap", ".json"):
        export(user, extension, for_players=True)
        user.sees("#notices", f"Saved vault-players{extension}")
        assert tw.load(folder / f"vault-players{extension}") == tw.players_version(vault)
    assert json.loads((folder / "vault-players.json").read_text())["routes"] == []
    expect(user.page.locator("#name")).to_have_text("vault.twmap")
    export(user, ".json", for_players=False)
    user.sees("#notices", "Saved vault.json")
    assert len(json.loads((folder / "vault.json").read_text())["routes"]) == 1


def test_the_players_version_never_replaces_the_open_maps_file(launch, call, folder, vault):
    client = call(launch("vault.twmap"))
    client.send("save", name="vault.twmap", for_players=True, is_sure=True)
    assert "destroy its secrets" in client.next("error", "done")["words"]
    assert tw.load(folder / "vault.twmap") == vault


@pytest.mark.long
def test_exploring_looks_as_it_would_without_the_secrets(launch, visit, folder, vault):
    tw.save(vault, folder / "plain.twmap", for_players=True)
    pictures = []
    for name in ("vault.twmap", "plain.twmap"):
        user = visit(launch(name))
        user.page.get_by_role("tab", name="Explore").click()
        user.sees("#token-facts", "Steps: 0")
        user.page.evaluate(UNTIL_EXPLORED)
        user.settle()
        pictures.append(Image.open(io.BytesIO(user.page.locator("#map").screenshot())))
    assert len(pictures[0].getcolors(2**24)) > 20
    assert pictures[0].tobytes() == pictures[1].tobytes()


@pytest.mark.long
def test_saving_from_within_a_field_saves_what_was_typed(launch, visit, folder):
    user = visit(launch())
    page = user.page
    page.get_by_role("tab", name="Inspect").click()
    page.mouse.click(*user.on_screen((80, 48)))
    page.fill("#attribute-name", "name")
    page.fill("#attribute-value", "Ash")
    page.keyboard.press("Control+s")
    user.sees("#notices", "Saved")
    assert tw.load(folder / "field.twmap").cell("Ash") == (1, 2)
    page.get_by_label("Dismiss").click()
    page.locator("#attributes input").click()
    page.keyboard.press("End")
    page.keyboard.type("ford")
    page.keyboard.press("Control+s")
    user.sees("#notices", "Saved")
    assert tw.load(folder / "field.twmap").cell("Ashford") == (1, 2)


@pytest.mark.long
def test_work_that_was_undone_does_not_hide_a_newer_file(launch, call, folder):
    client = call(server := launch())
    client.save("field.twmap")
    client.send("stroke", **STROKE)
    client.next("state", isUnsaved=True)
    client.send("undo")
    client.next("state", isUnsaved=False, canRedo=True)
    server.stop(signal.SIGKILL)
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "field.twmap")
    client = call(launch())
    assert (client.hello["greeting"], client.board["rows"]) == ("", 2)


@pytest.mark.long
def test_real_work_over_a_changed_file_asks(launch, call, folder):
    client = call(server := launch())
    client.send("stroke", **STROKE)
    client.next("state", isUnsaved=True)
    server.stop(signal.SIGKILL)
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "field.twmap")
    with launch().socket() as socket:
        received = (json.loads(socket.recv(60)) for _ in count())
        hello, question, board = islice((it for it in received if it["type"] != "heartbeat"), 3)
        assert ("recovered" in hello["greeting"], board["rows"]) == (True, 9)
        assert "changed by another program" in question["words"]
        socket.send(json.dumps(question["request"]))
        while (message := json.loads(socket.recv(60)))["type"] != "board":
            pass
    assert message["rows"] == 2


@pytest.mark.long
def test_a_recovered_workbook_keeps_its_sheets(launch, call, folder):
    book = drawn().parent
    book.create_sheet("Notes")["A1"] = "Due on Friday"
    book.save(folder / "maze.xlsx")
    client = call(server := launch("maze.xlsx"))
    client.send("stroke", **STROKE | {"points": [[48, 80]]})
    client.next("state", isUnsaved=True)
    server.stop(signal.SIGKILL)
    client = call(launch("maze.xlsx"))
    client.send("save", name="maze.xlsx", is_sure=True)
    client.next("state", isUnsaved=False)
    assert openpyxl.load_workbook(folder / "maze.xlsx")["Notes"]["A1"].value == "Due on Friday"
    assert "water" in tw.load(folder / "maze.xlsx").layers()


@pytest.mark.long
def test_a_dropped_tiled_map_is_recovered_and_exported_with_its_tiles(launch, call, folder, corpus):
    client = call(server := launch())
    (desert,) = corpus.glob("tiled/**/desert.tmx")
    for name in ("desert.tsx", "tmw_desert_spacing.png", "desert.tmx"):
        address = f"{server.origin}/api/upload?name={name}&token={server.token}"
        content, origin = (desert.parent / name).read_bytes(), {"Origin": server.origin}
        with urllib.request.urlopen(urllib.request.Request(address, content, origin)) as reply:
            kept = reply.read().decode()
    client.send("open", name=kept)
    client.next("done")
    client.save("first.tmx", is_export=True)
    server.stop()
    client = call(server := launch())
    assert "tiles" in client.board["styles"]
    client.save("second.tmx", is_export=True)
    server.stop()
    shutil.rmtree(folder / ".tilewright-studio")
    for name in ("first.tmx", "second.tmx"):
        assert tw.render(tw.load(folder / name)) == tw.render(tw.load(desert))


def test_a_tiled_map_is_saved_in_place_after_a_resize_is_undone(launch, call, folder):
    (folder / "own.tmx").write_text(text := tmx(layer("1,1,1,1,1,1")))
    client = call(launch("own.tmx"))
    client.send("crop", window=[0, 0, 2, 5])
    client.next("board", cols=5)
    client.send("save", name="own.tmx")
    client.next("done")
    assert tw.load(folder / "own.tmx").shape == (2, 5)
    client.send("undo")
    client.send("save", name="own.tmx")
    assert client.next("done", "confirm")["type"] == "done"
    assert (folder / "own.tmx").read_text() == text


@pytest.mark.long
def test_what_is_painted_while_a_map_is_generated_is_not_left_without_asking(launch, call):
    client = call(launch())
    client.send("generate", generator="world", seed=1)
    client.next("busy")
    client.send("stroke", **STROKE)
    assert client.next("confirm", "board")["type"] == "confirm"
