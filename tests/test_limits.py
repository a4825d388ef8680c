"""Just past each limit, and when a save is cut short. These run whole commands under real caps."""

import json
import os
import signal
import struct
import subprocess
import sys
import time
import zipfile
import zlib

import pytest

import tilewright as tw
from tilewright.api.formats import FORMATS

resource = pytest.importorskip("resource")

pytestmark = pytest.mark.long

MAX_BYTES, MAX_CPU_SECONDS = 2**30, 10
TILEWRIGHT = [sys.executable, "-m", "tilewright"]


def capped(folder, arguments, **limits):
    def set_limits():
        for name, most in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

    # Each thread of NumPy's linear algebra would reserve address space of its own.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        arguments,
        cwd=folder,
        env=environment,
        preexec_fn=set_limits,
        capture_output=True,
        text=True,
    )


def with_member(source, target, name, chunks):
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for other in set(old.namelist()) - {name}:
            new.writestr(other, old.read(other))
        with new.open(name, "w") as member:
            for chunk in chunks:
                member.write(chunk)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    small = tw.generate("maze", seed=1, rows=7, cols=9)
    for name in ("small.twmap", "small.xlsx", "small.ods", "small.json", "small.png"):
        tw.save(small, folder / name)
    for name, shape in {"wide": (2048, 2049), "live": (50, 51)}.items():
        board = tw.Board(tw.Grid(*shape))
        with board.edit() as edit:
            edit.mark("start", (0, 0))
            edit.mark("goal", (1, 1))
        tw.save(board, folder / f"{name}.twmap")
    (folder / "huge.map").write_text("type octile\nheight 8192\nwidth 8193\nmap\n.\n")
    (folder / "huge.tmx").write_text(
        '<map orientation="orthogonal" width="8193" height="8192" tilewidth="8" tileheight="8">'
        '<layer name="a" width="8193" height="8192"><data encoding="csv">0</data></layer></map>'
    )
    size = {
        "map_origin": {"x": 0, "y": 0},
        "map_size": {"x": 8193, "y": 8192},
        "pixels_per_grid": 8,
    }
    (folder / "huge.uvtt").write_text(json.dumps({"resolution": size, "line_of_sight": []}))
    document = json.loads((folder / "small.json").read_text())
    document["grid"] |= {"rows": 8192, "cols": 8193}
    (folder / "huge.json").write_text(json.dumps(document))
    with zipfile.ZipFile(folder / "small.twmap") as archive:
        document = json.loads(archive.read("board.json")) | {"grid": document["grid"]}
    with_member(
        folder / "small.twmap", folder / "huge.twmap", "board.json", [json.dumps(document).encode()]
    )
    header = b"IHDR" + struct.pack(">IIBB3x", 8193, 8192, 8, 2)
    picture = (folder / "small.png").read_bytes()
    (folder / "huge.png").write_bytes(
        picture[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture[33:]
    )
    padding = [*[b" " * 2**20] * 256, b" "]
    with_member(folder / "small.twmap", folder / "packed.twmap", "board.json", padding)
    with_member(folder / "small.xlsx", folder / "packed.xlsx", "xl/worksheets/sheet1.xml", padding)
    with_member(folder / "small.ods", folder / "packed.ods", "content.xml", padding)
    (folder / "long.csv").touch()
    os.truncate(folder / "long.csv", 2**30 + 1)
    (folder / "giant.toml").write_text("size = 17\n")
    (folder / "camp.txt").write_text("U.RB\n")
    return folder


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        *((f"info huge.{kind}", 2**26) for kind in ("map", "tmx", "uvtt", "json", "twmap", "png")),
        *((f"info packed.{kind}", 2**28) for kind in ("twmap", "xlsx", "ods")),
        ("info long.csv", 2**30),
        ("generate scatter --rows 8192 --cols 8193", 2**26),
        *((f"generate {name} --rows 2048 --cols 2049", 2**22) for name in ("world", "crypt")),
        ("generate crypt --levels 101", 100),
        ("generate world --players 17", 16),
        ("convert small.twmap a.png --scale 100.1", 100),
        ("convert small.twmap a.png --window 0,0,32768,32769", 2**30),
        ("convert wide.twmap a.json", 2**22),
        ("wave small.twmap --scale 6 -o a.gif", 2**22),
        ("wave live.twmap --live -o a.xlsx", 2500),
        ("route small.twmap --movement giant.toml", 16),
        ("gather camp.txt --ticks 67108865", 2**26),
        ("survey maze --seeds 0:4294967297", 2**32),
        ("survey maze --seeds 0:9 --best 401", 400),
        ("survey maze --seeds 0:9 --workers 1025", 1024),
    ],
)
def test_just_past_a_limit_is_a_quick_refusal_that_names_it(folder, line, limit):
    ended = capped(folder, [*TILEWRIGHT, *line.split()], AS=MAX_BYTES, CPU=MAX_CPU_SECONDS)
    assert ended.returncode == 2, ended.stderr
    assert f"{limit:,}" in ended.stderr.splitlines()[-1]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_save_leaves_the_old_file(tmp_path, how):
    path = tmp_path / "map.png"
    path.write_text("the old map")
    command = [*TILEWRIGHT, "generate", "maze", "--style", "plain", "--scale", "12", "-o", path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as saving:
        while not any(draft.stat().st_size for draft in tmp_path.glob(".tilewright-*")):
            assert saving.poll() is None
            time.sleep(0.01)
        saving.send_signal(how)
    assert path.read_text() == "the old map"
    assert how == signal.SIGKILL or list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("extension", [each.extensions[0] for each in FORMATS if each.write])
def test_a_disk_that_fills_during_a_save_leaves_the_old_file(folder, tmp_path, extension):
    """Past the cap on a file's size, the system refuses a write as it does on a full disk."""
    path = tmp_path / f"map{extension}"
    path.write_text("the old map")
    ended = capped(folder, [*TILEWRIGHT, "wave", "small.twmap", "-o", path], FSIZE=40)
    assert (ended.returncode, "Cannot write" in ended.stderr) == (2, True), ended.stderr
    assert path.read_text() == "the old map"
    assert list(tmp_path.iterdir()) == [path]
