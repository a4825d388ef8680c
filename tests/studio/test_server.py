"""Who gets in, what they may touch, and what a wrong message does."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus

import tilewright as tw
from tests.support.studio import studio_on

STROKE = {"stroke": "a", "tool": "brush", "terrain": "water", "size": 1, "points": [[80, 80]]}


def status_of(server, method, path, **headers):
    connection = HTTPConnection("127.0.0.1", int(server.port))
    try:
        connection.request(method, path, b"#.#" if method == "POST" else None, headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_launched_page_gets_in(launch):
    server = launch()
    for method, route in [("GET", "swatch?terrain=sand&style=plain"), ("POST", "upload?name=a")]:
        path = f"/api/{route}&token={server.token}"
        assert status_of(server, method, path, Origin=server.origin) == 200
        assert status_of(server, method, path[:-1], Origin=server.origin) == 403
        assert status_of(server, method, path, Origin="http://other.invalid") == 403
        assert status_of(server, method, path, Host=f"other.invalid:{server.port}") == 403
    for wrong in ({"token": "é".encode().hex()}, {"origin": "http://other.invalid"}):
        with pytest.raises(InvalidStatus, match="403"):
            server.socket(**wrong)


@pytest.mark.long
def test_a_busy_port_is_named(launch, folder):
    port = launch().port
    command = [sys.executable, "-m", "tilewright", "studio", "--no-browser", "--port", port]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (run.returncode, f"Port {port} is busy" in run.stderr) == (2, True)


def test_a_malformed_or_oversized_message_gets_an_error_and_changes_nothing(launch, call, folder):
    client = call(launch())
    wrong_fields = [
        *({key: None} for key in STROKE),
        *({key: [[]]} for key in STROKE),
        {"points": [[80, 80], [float("nan"), 1]]},
        {"points": [[1e300, 1]]},
        {"size": 10**9},
        {"terrain": "cheese"},
        {"padding": "x" * 2**21},
    ]
    texts = [json.dumps({"type": "stroke", **STROKE, **wrong}) for wrong in wrong_fields]
    for text in ["", "[]", "{}", "[" * 50_000, b"\0", '{"type": "dance"}', *texts]:
        client.socket.send(text)
        assert "inside the studio" not in client.next("error")["words"], text[:80]
    client.save("after.twmap")
    assert tw.load(folder / "after.twmap") == tw.load(folder / "field.twmap")


def test_nothing_outside_the_folder_is_read_or_written(launch, call, folder):
    outside = folder.parent
    (outside / "set.tsx").write_text('<tileset name="s" tilewidth="8" tileheight="8"/>')
    (outside / "secret.txt").write_text("#.#\n...\n")
    (folder / "link").symlink_to(outside)
    (folder / "refers.tmx").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="../set.tsx"/>'
        '<layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>'
    )
    before = set(outside.iterdir())
    server = launch()
    client = call(server)
    for name in ("../secret.txt", str(outside / "secret.txt"), "link/secret.txt", "refers.tmx"):
        client.send("open", name=name)
        assert "outside" in client.next("error", "question", "done")["words"]
    for name in ("../new.png", "link/new.png", "a/../../new.png"):
        client.send("save", name=name)
        assert "outside" in client.next("error", "done")["words"]
    client.send("generate", generator="accretion", seed=1, options={"templates": "../secret.txt"})
    assert "outside" in client.next("error")["words"]
    path = f"/api/upload?name=../../../new.txt&token={server.token}"
    assert status_of(server, "POST", path, Origin=server.origin) == 400
    assert set(outside.iterdir()) == before


@pytest.mark.long
def test_it_exports_every_format_and_asks_before_replacing_a_file(launch, call, folder):
    client = call(launch())
    for item in client.hello["formats"]:
        client.send("save", name=f"out{item['extension']}", with_results=True, is_sure=True)
        client.next("done")
        assert (folder / f"out{item['extension']}").stat().st_size > 0
    client.send("save", name="out.png")
    assert client.next("confirm", "done")["type"] == "confirm"


def test_a_long_generation_blocks_nothing_and_can_be_cancelled(launch, call, folder):
    client = call(launch())
    client.send("generate", generator="world", seed=1, options={"rows": 2000, "cols": 2000})
    client.next("busy")
    client.send("stroke", **STROKE)
    client.next("state", isUnsaved=True)
    client.send("cancel")
    client.next("busy", words="")
    client.save("after.twmap")
    assert tw.load(folder / "after.twmap").shape == (9, 13)


def test_a_studio_that_ends_with_all_saved_leaves_nothing_behind(launch, call, folder):
    client = call(server := launch())
    client.send("stroke", **STROKE)
    client.save("field.twmap")
    server.stop(signal.SIGINT)
    assert [path.name for path in folder.iterdir()] == ["field.twmap"]


@pytest.mark.long
def test_it_asks_before_edits_or_a_changed_file_are_lost(launch, call, folder):
    client = call(launch())
    client.send("stroke", **STROKE)
    client.send("generate", generator="scatter", seed=1)
    leaving = client.next("confirm", "busy")["request"]
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "field.twmap")
    client.send("save", name="field.twmap")
    assert "changed by another program" in client.next("confirm", "done")["words"]
    client.socket.send(json.dumps(leaving))
    assert client.next("board")["rows"] == 10
    client.send("stroke", **STROKE, board_id=client.board["id"])
    assert "Another map" in client.next("error")["words"]


def test_a_second_studio_on_one_map_is_refused_and_another_points_to_its_work(launch, call, folder):
    client = call(launch())
    client.send("stroke", **STROKE)
    client.next("state", isUnsaved=True)
    with pytest.raises(tw.InputError, match=r"already running on field\.twmap"):
        studio_on(folder / "field.twmap")
    tw.save(tw.Board(tw.Grid(2, 2)), folder / "other.twmap")
    assert "studio field.twmap" in studio_on(folder / "other.twmap").greeting


@pytest.mark.long
def test_the_page_gets_the_command_that_makes_its_map(launch, call):
    client = call(launch())
    client.send("generate", generator="world", seed=3, options={"rows": 20, "shape": "islands"})
    code = client.next("board")["code"]
    assert code["command"] == "tilewright generate world --seed 3 --rows 20 --shape islands"
    assert code["python"] == "tw.generate('world', seed=3, rows=20, shape='islands')"
    client.send("generate", generator="scatter", seed=4)
    assert client.next("board")["code"]["command"] == "tilewright generate scatter --seed 4"
    client.send("undo")
    assert client.next("board")["code"] == code
    client.send("open", name="field.twmap")
    assert client.next("board")["code"] is None


@pytest.mark.long
def test_a_module_in_the_folder_is_not_imported_by_a_worker(launch, call, folder):
    client = call(launch())
    (folder / "signal.py").write_text("raise SystemExit")
    client.send("generate", generator="scatter", seed=1)
    assert client.next("board")["rows"] == 10
