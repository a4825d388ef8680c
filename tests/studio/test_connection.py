"""A connection that dies in silence, as after a laptop's sleep."""

import pytest
from playwright.sync_api import expect

import tilewright as tw
from tests.support.studio import BrowserUser


class Wire:
    """It lies between the page's sockets and the server's, and closes neither when it is cut."""

    def __init__(self, page):
        self.ways = []
        page.route_web_socket("**/api/socket*", self._connect)

    def _connect(self, socket):
        server, is_open = socket.connect_to_server(), {"up": True, "down": True}
        self.ways.append(is_open)
        socket.on_message(lambda message: is_open["up"] and server.send(message))
        server.on_message(lambda message: is_open["down"] and socket.send(message))
        socket.on_close(lambda code, reason: None)

    def cut(self, *ways):
        self.ways[-1].update(dict.fromkeys(ways, False))


@pytest.mark.long
@pytest.mark.parametrize("ways", [("up", "down"), ("down",)])
def test_edits_through_a_half_open_connection_are_made_once(launch, browser, visit, folder, ways):
    """If only the answers are lost, a marker that was placed again would go again."""
    server, page = launch(), browser.new_page(reduced_motion="reduce")
    wire = Wire(page)
    user = BrowserUser(page, server.address)
    page.keyboard.press("5")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    user.sees("#token-facts", "Steps: 2")
    page.keyboard.press("2")
    wire.cut(*ways)
    user.use("brush", (1, 1), (1, 3), choice="water")
    user.use("marker", (7, 7))
    user.sees("#name", "Not saved")
    assert len(wire.ways) == 2
    page.keyboard.press("5")
    page.keyboard.press("ArrowRight")
    user.sees("#token-facts", "Steps: 3")
    user.save()
    expect(page.locator("#offline")).to_be_hidden()
    page.close()
    server.stop()
    again = visit(launch())
    again.points_at(again.center((1, 2)), "water")
    board = tw.load(folder / "field.twmap")
    assert (board.cell("start"), board.masks("water").astype(bool).sum(), user.faults) == (
        (7, 7),
        3,
        [],
    )
