"""A real studio in its own process, and two ways to talk to it."""

import json
import os
import re
import signal
import struct
import subprocess
import sys
import time

from playwright.sync_api import expect
from websockets.sync.client import connect

from tilewright.cli.flags import as_flag
from tilewright.editor.folder import Folder
from tilewright.io.format import ReadOptions
from tilewright.studio.studio import Studio

TIMEOUT = 60
os.environ["no_proxy"] = "127.0.0.1"
expect.set_options(timeout=TIMEOUT * 1000)


def studio_on(path):
    """A studio in this process, with no server."""
    return Studio(Folder(path.parent, path), ReadOptions(), as_flag)


class Server:
    def __init__(self, folder, *arguments):
        command = [sys.executable, "-m", "tilewright", "studio", "--no-browser", *arguments]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.address = re.search(r"http\S+", self.process.stdout.readline())[0]
        self.origin, self.token = self.address.split("/#")
        self.port = self.origin.rpartition(":")[2]

    def socket(self, token=None, origin=None):
        address = f"ws://127.0.0.1:{self.port}/api/socket?token={token or self.token}"
        return connect(address, origin=origin or self.origin, max_size=None)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=TIMEOUT)


class SocketClient:
    """Sends and receives messages, as the page does."""

    def __init__(self, socket):
        self.socket = socket
        self.hello, self.board = self.next("hello"), self.next("board")

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def next(self, *kinds, **wanted):
        """An error that was not asked for fails the test."""
        deadline = time.monotonic() + TIMEOUT
        while True:
            data = self.socket.recv(deadline - time.monotonic())
            if isinstance(data, bytes):
                data = data[4 : 4 + struct.unpack_from("<I", data)[0]]
            message = json.loads(data)
            if message["type"] in kinds and wanted.items() <= message.items():
                return message
            assert message["type"] != "error", message

    def save(self, name):
        self.send("save", name=name, is_sure=True)
        self.next("done")


class BrowserUser:
    """Works the page with the mouse, as a person does."""

    def __init__(self, page, address):
        self.page, self.faults = page, []
        page.on("pageerror", self.faults.append)
        page.goto(address)
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
        expect(self.page.locator("#map")).to_have_attribute("aria-busy", "false")

    def on_screen(self, point):
        return self.page.evaluate(
            """async ([x, y]) => {
              const { camera } = await import("./camera.js");
              const { left, top } = document.getElementById("map").getBoundingClientRect();
              const [fromX, fromY] = camera.box;
              return [left + (x - fromX) * camera.zoom, top + (y - fromY) * camera.zoom];
            }""",
            list(point),
        )

    def drag(self, *points):
        self.page.mouse.move(*self.on_screen(points[0]))
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*self.on_screen(point), steps=3)
        self.page.mouse.up()

    def paint(self, terrain, *points):
        self.page.get_by_role("tab", name="Paint").click()
        self.page.click(f".swatches [value={terrain}]")
        self.drag(*points)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def points_at(self, point, text):
        self.page.mouse.move(*self.on_screen(point))
        self.sees("footer", text)
