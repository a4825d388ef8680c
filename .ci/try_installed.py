"""Uses an installed Tilewright as a newcomer would, in an empty folder. It needs nothing else."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from websockets.sync.client import connect

import tilewright as tw

COMMAND = shutil.which("tilewright", path=Path(sys.executable).parent)
JOBS = (
    "generate world --seed 10 --rows 12 --cols 16 -o world.png -o world.twmap",
    "route world.twmap -o trip.tmx",
    "generate crypt --seed 5 -o crypt.pdf -o crypt.xlsx",
    "generate maze --seed 1 --rows 7 --cols 9 -o maze.xlsx",
    "wave maze.xlsx -o solved.xlsx -o wave.gif -o lesson.html",
    "survey maze --seeds 0:8 -o mazes.csv",
)
PATIENCE = 60


def try_commands() -> None:
    for job in JOBS:
        subprocess.run([COMMAND, *job.split()], check=True, stdout=subprocess.DEVNULL)
    with Image.open("world.png") as picture:
        assert len(picture.getcolors(2**24)) > 1000
    assert tw.load("crypt.xlsx") == tw.generate("crypt", seed=5)


def try_studio() -> None:
    command = [sys.executable, "-m", "tilewright", "studio", "world.twmap", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            origin, token = re.search(r"(http\S+)/#(\S+)", studio.stdout.readline()).groups()
            for page in ("", "main.js", "style.css"):
                with urllib.request.urlopen(f"{origin}/{page}", timeout=PATIENCE) as reply:
                    assert reply.read()
            address = f"{origin.replace('http', 'ws')}/api/socket?token={token}"
            with connect(address, origin=origin, max_size=None) as socket:
                socket.send(json.dumps({"type": "view", "box": [0, 0, 500, 500], "zoom": 1}))
                while b'"pixels"' not in os.fsencode(socket.recv(PATIENCE))[:200]:
                    pass
        finally:
            studio.terminate()


if __name__ == "__main__":
    assert "site-packages" in Path(tw.__file__).parts, tw.__file__
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ |= {"TILEWRIGHT_CACHE": f"{folder}/cache", "no_proxy": "127.0.0.1"}
        os.chdir(folder)
        try_commands()
        try_studio()
        os.chdir(Path.home())
    print(f"Works on Python {sys.version.split()[0]}, with NumPy {version('numpy')}.")
