"""A real studio in its own process, and two ways to talk to it."""

import base64
import io
import json
import os
import re
import secrets
import signal
import struct
import subprocess
import sys
import time

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from websockets.sync.client import connect

import tilewright as tw
from tilewright.cli.flags import as_flag
from tilewright.editor.folder import Folder
from tilewright.io.format import ReadOptions
from tilewright.studio.messages import parse_message
from tilewright.studio.studio import Studio
from tilewright.studio.tiles import base_shape

TIMEOUT = 60
os.environ["no_proxy"] = "127.0.0.1"
expect.set_options(timeout=TIMEOUT * 1000)


def studio_on(path):
    """A studio in this process, with no server."""
    return Studio(Folder(path.parent, path), ReadOptions(), as_flag)


def blank(rows, cols, layout="square", fill="open"):
    board = tw.Board(tw.Grid(rows, cols, layout), edges="continue")
    with board.edit() as edit:
        edit.paint(fill, np.ones(board.shape, bool))
    return board


class Session:
    """A tab without a browser. Its tools take cells, and `stroke` takes points."""

    def __init__(self, folder, board=None, name="map.twmap"):
        if board is not None:
            tw.save(board, folder / name)
        self.studio, self.latest = studio_on(folder / name), {}
        self.document, self.client = self.studio.document, self.studio.client_for()
        self.geometry = base_shape(self.board.grid).geometry

    @property
    def board(self):
        return self.document.board

    def send(self, kind, **fields):
        self.client.handle(parse_message(json.dumps({"type": kind, **fields})))

    def stroke(self, *points, tool="brush", size=1, **fields):
        self._stroke = secrets.token_hex()
        self.send("stroke", stroke=self._stroke, tool=tool, size=size, points=points, **fields)

    def drag(self, points, tool="brush", **fields):
        """A point at a time, as the page sends it."""
        self._stroke = secrets.token_hex()
        for number, point in enumerate(points, start=1):
            piece = {"points": [list(point)], "is_last": number == len(points)}
            self.send("stroke", stroke=self._stroke, tool=tool, **piece, **fields)

    def use(self, tool, *cells, **fields):
        self.stroke(*map(self.geometry.center, cells), tool=tool, **fields)

    def select(self, *cells):
        self.send("choose", points=list(map(self.geometry.center, cells)))

    def move(self, *cells, walls=()):
        self.send("move", points=list(map(self.geometry.center, cells)), walls=walls)

    def act(self, action, cell=(0, 0)):
        self.send("act", action=action, point=self.geometry.center(cell))

    def describe(self, **fields):
        self.send("describe", id=self.frame("selection")["id"], **fields)

    def frames(self):
        for frame in iter(self.client.next_frame, None):
            assert frame.header["type"] != "error", frame.header
            self.latest[frame.header["type"]] = frame.header
            yield frame

    def frame(self, kind):
        """The latest of a kind."""
        list(self.frames())
        return self.latest[kind]

    def pixels(self, sheet):
        for frame in self.frames():
            if frame.header["type"] == "pixels":
                left, top, right, bottom = frame.header["box"]
                part = np.frombuffer(frame.payload, np.uint8).reshape(bottom - top, right - left, 4)
                sheet[top:bottom, left:right] = part
        return sheet

    def text(self):
        return tw.render_text(self.board).replace(" ", "").splitlines()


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

    def save(self, name, **fields):
        self.send("save", name=name, is_sure=True, **fields)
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
            list(map(float, point)),
        )

    def drag(self, *points):
        self.page.mouse.move(*self.on_screen(points[0]))
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*self.on_screen(point), steps=3)
        self.page.mouse.up()

    def use(self, tool, *cells, choice=None):
        """It takes cells, where `drag` takes points."""
        self.page.click(f"[data-tool={tool}]")
        if choice:
            self.page.click(f".swatches [value={choice}]:visible")
        self.drag(*map(self.center, cells))

    def center(self, cell):
        return self.page.evaluate(
            """async (cell) => {
              const { scene } = await import("./stage.js");
              const { centerOf } = await import("./shapes.js");
              return centerOf(scene.board, ...cell);
            }""",
            list(cell),
        )

    def fill_in(self, form, **values):
        for name, value in values.items():
            field = self.page.locator(f"#{form} [name={name}]")
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("(it) => it.localName") == "select":
                field.select_option(value)
            else:
                field.fill(str(value))

    def new_map(self, preset, **values):
        self.page.click("#new")
        self.page.get_by_role("button", name=preset, exact=True).click()
        self.fill_in("new-map", **values)
        self.page.get_by_role("button", name="Create").click()
        expect(self.page.locator("#paint-panel")).to_be_visible()
        self.sees("#map-words", f"{values['rows']} rows × {values['cols']} cols")
        self.settle()

    def save(self, name=None):
        self.page.keyboard.press("Control+s")
        if name:
            self.page.fill("#save-name", name)
            self.page.keyboard.press("Enter")
        self.sees("#notices", "Saved")
        expect(self.page.locator("#name")).not_to_contain_text("Not saved")

    def picture(self):
        """The map's canvas, with the pointer off it."""
        self.page.mouse.move(2, 2)
        expect(self.page.locator("#at-cell")).to_be_empty()
        self.settle()
        address = self.page.evaluate("document.getElementById('map').toDataURL()")
        content = base64.b64decode(address.partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))

    def paint(self, terrain, *points):
        self.page.get_by_role("tab", name="Paint").click()
        self.page.click(f"#palette [value={terrain}]")
        self.drag(*points)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def points_at(self, point, text):
        self.page.mouse.move(*self.on_screen(point))
        self.sees("footer", text)
